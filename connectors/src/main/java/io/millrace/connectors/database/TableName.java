package io.millrace.connectors.database;

import io.millrace.mashup.plugin.DatabaseKind;

/** A table or view. MySQL has no schemas, so there the schema is the database. */
public record TableName(String schema, String item) {
    String shown(DatabaseKind kind) {
        return kind.displayName(schema, item);
    }

    public String quoted(DatabaseKind kind) {
        return kind.quote(schema) + "." + kind.quote(item);
    }
}
