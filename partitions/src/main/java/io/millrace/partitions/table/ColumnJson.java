package io.millrace.partitions.table;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.TypeValue;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;

/** A stored column in a manifest or a stream's commit. Storage format 1 had only its name and its type. */
public final class ColumnJson {
    private ColumnJson() {}

    /** Gives columns this form in records that Jackson maps. */
    public static JacksonModule module() {
        return new SimpleModule()
                .addSerializer(StoredColumn.class, new ValueSerializer<>() {
                    @Override
                    public void serialize(StoredColumn column, JsonGenerator out, SerializationContext context) {
                        write(out, column);
                    }
                })
                .addDeserializer(StoredColumn.class, new ValueDeserializer<>() {
                    @Override
                    public StoredColumn deserialize(JsonParser in, DeserializationContext context) {
                        return read(context.readTree(in));
                    }
                });
    }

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
