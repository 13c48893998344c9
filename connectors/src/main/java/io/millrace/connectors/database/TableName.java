package io.millrace.connectors.database;

/** A table or view. MySQL has no schemas, so there the schema is the database. */
public record TableName(String schema, String item) {
    public String quoted(DatabaseKind kind) {
        return kind.quote(schema) + "." + kind.quote(item);
    }
}
