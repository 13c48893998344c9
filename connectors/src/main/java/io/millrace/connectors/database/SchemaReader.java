package io.millrace.connectors.database;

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

    /** Collations that are not deterministic came with PostgreSQL 12, so their column is read in a way that does without it. */
    private static final String POSTGRESQL_COLLATIONS = """
            SELECT a.attname, quote_ident(s.nspname) || '.' || quote_ident(o.collname),
                   coalesce(row_to_json(o) ->> 'collisdeterministic', 'true') = 'true'
                   AND a.atttypid IN ('text'::regtype, 'varchar'::regtype)
            FROM pg_catalog.pg_attribute a
            JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_collation o ON o.oid = a.attcollation
            JOIN pg_catalog.pg_namespace s ON s.oid = o.collnamespace
            WHERE n.nspname = ? AND c.relname = ?""";

    private static final String STANDARD_COLLATIONS = """
            SELECT COLUMN_NAME, COLLATION_NAME FROM INFORMATION_SCHEMA.COLUMNS
            WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COLLATION_NAME IS NOT NULL""";

    record Entry(TableName name, boolean isView) {}

    /** @param toMany whether the other table refers to this one, so that a row can have many partners */
    record Relationship(TableName other, List<String> columns, List<String> otherColumns, boolean toMany) {}

    record Shape(List<SqlColumn> columns, List<String> primaryKey, List<Relationship> relationships) {}

    private SchemaReader() {}

    static List<Entry> tables(Database database) {
        boolean everyDatabase = database.kind() == DatabaseKind.MYSQL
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
            entries.sort(Comparator.comparing(entry -> database.kind().displayName(entry.name())));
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
            boolean hasSchemas = database.kind() != DatabaseKind.MYSQL;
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
        try (PreparedStatement statement = connection.prepareStatement(
                kind == DatabaseKind.POSTGRESQL ? POSTGRESQL_COLLATIONS : STANDARD_COLLATIONS)) {
            statement.setString(1, table.schema());
            statement.setString(2, table.item());
            try (ResultSet found = statement.executeQuery()) {
                while (found.next()) {
                    String name = found.getString(2);
                    boolean exact = kind == DatabaseKind.POSTGRESQL
                            ? found.getBoolean(3)
                            : name.endsWith("_nopad_bin") || name.endsWith("_0900_bin");
                    collations.put(found.getString(1), new ColumnCollation(name, exact));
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
