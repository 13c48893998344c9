package io.millrace.partitions;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.TypeValue;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/** A stored column in a manifest. Storage format 1 had only its name and its type. */
final class ColumnJson {
    private ColumnJson() {}

    static void write(JsonGenerator out, StoredColumn column) {
        out.writeStartObject()
                .writeStringProperty("name", column.name())
                .writeStringProperty("type", column.type().name());
        if (column.scale() != 0) {
            out.writeNumberProperty("scale", column.scale());
        }
        if (column.cells() != StoredColumn.Cells.EXACT) {
            out.writeStringProperty("cells", column.cells().name());
        }
        if (column.declared() != null) {
            out.writeStringProperty("declared", column.declared());
        }
        if (!column.keys().isEmpty()) {
            out.writeArrayPropertyStart("keys");
            for (TypeValue.Key key : column.keys()) {
                out.writeStartObject()
                        .writeBooleanProperty("primary", key.primary())
                        .writeArrayPropertyStart("columns");
                key.columns().forEach(out::writeString);
                out.writeEndArray().writeEndObject();
            }
            out.writeEndArray();
        }
        out.writeEndObject();
    }

    static StoredColumn read(JsonNode node) {
        return new StoredColumn(
                node.required("name").stringValue(),
                ColumnType.valueOf(node.required("type").stringValue()),
                node.path("scale").asInt(0),
                node.has("cells")
                        ? StoredColumn.Cells.valueOf(node.required("cells").stringValue())
                        : StoredColumn.Cells.EXACT,
                node.has("declared") ? node.required("declared").stringValue() : null,
                node.path("keys")
                        .valueStream()
                        .map(key -> new TypeValue.Key(
                                key.required("columns")
                                        .valueStream()
                                        .map(JsonNode::stringValue)
                                        .toList(),
                                key.required("primary").booleanValue()))
                        .toList());
    }
}
