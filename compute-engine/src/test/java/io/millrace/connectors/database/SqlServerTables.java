package io.millrace.connectors.database;

import io.millrace.connectors.database.kinds.SqlServer;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.value.RecordValue;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Tables of a SQL Server that is never asked, since none can be had for the tests. SQL can be written for them. */
public final class SqlServerTables {
    private SqlServerTables() {}

    public static DatabaseTable like(StoredTable table) {
        SchemaReader.Shape shape = new SchemaReader.Shape(
                table.schema().stream().map(SqlServerTables::column).toList(), List.of(), List.of());
        Sources described = new Sources() {
            @Override
            @SuppressWarnings("unchecked")
            public <T> T remembered(Object key, Supplier<T> work) {
                return (T) shape;
            }
        };
        return new DatabaseTable(
                new Database(new SqlServer(), "sql.example", "shop", RecordValue.EMPTY, described),
                new TableName("dbo", table.name()));
    }

    /** The statement for a native query whose parameters are the fields of a record. */
    public static String nativeQuery(String text, RecordValue parameters) {
        return new SqlServer().withNamedParameters(text, parameters).sql();
    }

    private static SqlColumn column(StoredColumn column) {
        String type = switch (column.type()) {
            case TEXT -> column.name().length() % 2 == 0 ? "varchar" : "nvarchar";
            case INT64 -> "bigint";
            case DOUBLE -> "float";
            case DECIMAL -> "decimal";
            case BOOLEAN -> "bit";
            case DATETIMEZONE -> "datetimeoffset";
            default -> column.type().name().toLowerCase(Locale.ROOT);
        };
        return new SqlColumn(
                column.name(),
                type,
                0,
                18,
                2,
                column.type().mType(),
                column.type() == ColumnType.TEXT ? new ColumnCollation("SQL_Latin1_General_CP1_CI_AS", false) : null);
    }
}
