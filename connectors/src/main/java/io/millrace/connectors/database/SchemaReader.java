package io.millrace.connectors.database;

import io.millrace.mashup.plugin.DatabaseKind;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads what a database says of its tables. */
final class SchemaReader {
    private static final Set<String> SYSTEM_SCHEMAS =
            Set.of("information_schema", "performance_schema", "pg_catalog", "sys");

    record Entry(TableName name, boolean isView) {}

    /** @param toMany whether the other table refers to this one, so that a row can have many partners */
    record Relationship(TableName other, List<String> columns, List<String> otherColumns, boolean toMany) {}

    record Shape(List<SqlColumn> columns, List<String> primaryKey, List<Relationship> relationships) {}

    private SchemaReader() {}

    static List<Entry> tables(Database database) {
        boolean everyDatabase = !database.kind().hasSchemas()
                && !database.options().getOrNull("ReturnSingleDatabase").holds();
        return database.remembered("tables", everyDatabase, connection -> {
            List<Entry> entries = new ArrayList<>();
            String[] types = {"TABLE", "PARTITIONED TABLE", "FOREIGN TABLE", "VIEW", "MATERIALIZED VIEW"};
            try (ResultSet found = connection
                    .getMetaData()
                    .getTables(everyDatabase ? null : connection.getCatalog(), null, "%", types)) {
                while (found.next()) {
                    TableName name = name(found, "TABLE_");
                    if (!SYSTEM_SCHEMAS.contains(name.schema().toLowerCase(Locale.ROOT))) {
                        entries.add(
                                new Entry(name, found.getString("TABLE_TYPE").endsWith("VIEW")));
                    }
                }
            }
            entries.sort(Comparator.comparing(entry -> entry.name().shown(database.kind())));
            return entries;
        });
    }

    static Shape shape(Database database, TableName table, boolean withRelationships) {
        return database.remembered(table, withRelationships, connection -> {
            Map<String, ColumnCollation> collations = collations(connection, database.kind(), table);
            List<SqlColumn> columns;
            try (Statement statement = connection.createStatement();
                    ResultSet none =
                            statement.executeQuery("SELECT * FROM " + table.quoted(database.kind()) + " WHERE 1 = 0")) {
                columns = SqlColumn.of(none.getMetaData(), collations);
            }
            DatabaseMetaData about = connection.getMetaData();
            boolean hasSchemas = database.kind().hasSchemas();
            String catalog = hasSchemas ? connection.getCatalog() : table.schema();
            String schema = hasSchemas ? table.schema() : null;
            Map<Integer, String> key = new TreeMap<>();
            try (ResultSet found = about.getPrimaryKeys(catalog, schema, table.item())) {
                while (found.next()) {
                    key.put(found.getInt("KEY_SEQ"), found.getString("COLUMN_NAME"));
                }
            }
            List<Relationship> relationships = new ArrayList<>();
            if (withRelationships) {
                relationships.addAll(relationships(about.getImportedKeys(catalog, schema, table.item()), false));
                relationships.addAll(relationships(about.getExportedKeys(catalog, schema, table.item()), true));
            }
            return new Shape(columns, List.copyOf(key.values()), relationships);
        });
    }

    private static Map<String, ColumnCollation> collations(Connection connection, DatabaseKind kind, TableName table)
            throws SQLException {
        Map<String, ColumnCollation> collations = new HashMap<>();
        if (kind.collationQuery().isEmpty()) {
            return collations;
        }
        try (PreparedStatement statement =
                connection.prepareStatement(kind.collationQuery().get())) {
            statement.setString(1, table.schema());
            statement.setString(2, table.item());
            try (ResultSet found = statement.executeQuery()) {
                while (found.next()) {
                    collations.put(found.getString(1), new ColumnCollation(found.getString(2), found.getBoolean(3)));
                }
            }
        }
        return collations;
    }

    private static Collection<Relationship> relationships(ResultSet keys, boolean toMany) throws SQLException {
        String own = toMany ? "PK" : "FK";
        String far = toMany ? "FK" : "PK";
        Map<String, Relationship> found = new TreeMap<>();
        try (keys) {
            while (keys.next()) {
                TableName other = name(keys, far + "TABLE_");
                Relationship relationship = found.computeIfAbsent(
                        other + keys.getString("FK_NAME"),
                        unused -> new Relationship(other, new ArrayList<>(), new ArrayList<>(), toMany));
                relationship.columns().add(keys.getString(own + "COLUMN_NAME"));
                relationship.otherColumns().add(keys.getString(far + "COLUMN_NAME"));
            }
        }
        return found.values();
    }

    private static TableName name(ResultSet row, String prefix) throws SQLException {
        String schema = row.getString(prefix + "SCHEM");
        return new TableName(schema == null ? row.getString(prefix + "CAT") : schema, row.getString(prefix + "NAME"));
    }
}
