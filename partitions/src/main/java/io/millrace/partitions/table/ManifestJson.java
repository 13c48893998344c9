package io.millrace.partitions.table;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Policy;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.CheckedJson;
import io.millrace.partitions.storage.Checksum;
import io.millrace.partitions.storage.DataFile;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.settings.Grain;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;

/** The storage format of manifests, as docs/storage.md specifies it. */
final class ManifestJson {
    /** Rises when an older Millrace would misread the files. */
    static final int FORMAT = 2;

    private static final JsonFactory JSON = new JsonFactory();

    private ManifestJson() {}

    static byte[] write(Manifest manifest) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
            out.writeStartObject()
                    .writeNumberProperty("format", FORMAT)
                    .writeNumberProperty("version", manifest.version())
                    .writeStringProperty("run", manifest.run())
                    .writeStringProperty("publishedAt", manifest.publishedAt().toString());
            writeKeys(out, "changed", manifest.changed());
            out.writeArrayPropertyStart("entities");
            manifest.entities().values().forEach(entity -> write(out, entity));
            out.writeEndArray().writeEndObject();
        }
        return CheckedJson.withChecksum(bytes.toByteArray());
    }

    private static void write(JsonGenerator out, StoredEntity entity) {
        startKeyed(out, entity.key()).writeStringProperty("run", entity.run());
        writeOptional(out, "dataflowId", entity.dataflowId());
        writeKeys(out, "reads", entity.reads());
        out.writeArrayPropertyStart("columns");
        entity.columns().forEach(column -> ColumnJson.write(out, column));
        out.writeEndArray().writeArrayPropertyStart("partitions");
        entity.partitions().forEach(partition -> write(out, partition));
        out.writeEndArray();
        Fingerprint fingerprint = entity.fingerprint();
        out.writeObjectPropertyStart("fingerprint")
                .writeStringProperty("definition", fingerprint.definition())
                .writeStringProperty("millrace", fingerprint.version())
                .writeStringProperty("inputs", fingerprint.inputs())
                .writeArrayPropertyStart("observations");
        fingerprint.observations().forEach(out::writeString);
        out.writeEndArray()
                .writeBooleanProperty("anyOrder", fingerprint.anyOrder())
                .writeBooleanProperty("sorted", fingerprint.sorted());
        if (fingerprint.sort() != null) {
            write(out, fingerprint.sort());
        }
        out.writeEndObject();
        write(out, entity.traits());
        if (entity.window() != null) {
            Policy policy = entity.window().policy();
            out.writeObjectPropertyStart("policy")
                    .writeStringProperty("column", policy.column())
                    .writeNumberProperty("storeCount", policy.storeCount())
                    .writeStringProperty("storeGrain", policy.storeGrain().name())
                    .writeNumberProperty("refreshCount", policy.refreshCount())
                    .writeStringProperty("refreshGrain", policy.refreshGrain().name())
                    .writeBooleanProperty("completeOnly", policy.completeOnly())
                    .writeBooleanProperty("fromSettings", policy.fromSettings())
                    .writeStringProperty("loadedOn", entity.window().loadedOn().toString())
                    .writeEndObject();
        }
        out.writeEndObject();
    }

    private static void write(JsonGenerator out, StoredSort sort) {
        out.writeObjectPropertyStart("sort").writeArrayPropertyStart("keys");
        sort.keys()
                .forEach(key -> out.writeStartObject()
                        .writeStringProperty("column", key.column())
                        .writeBooleanProperty("descending", key.descending())
                        .writeBooleanProperty("partitions", key.partitions())
                        .writeEndObject());
        out.writeEndArray()
                .writeBooleanProperty("partial", sort.partial())
                .writeBooleanProperty("scattered", sort.scattered())
                .writeStringProperty("ties", sort.ties().name())
                .writeEndObject();
    }

    private static void write(JsonGenerator out, Traits traits) {
        writeUnlessEmpty(out, "key", traits.declaredKey());
        writeUnlessEmpty(out, "ownKey", traits.ownKey());
        writeUnlessEmpty(out, "passed", traits.passed());
        DaySet imported = traits.imported();
        if (imported != null) {
            out.writeArrayPropertyStart("imported");
            imported.ranges()
                    .forEach(days -> out.writeStartObject()
                            .writeStringProperty("start", days.start().toString())
                            .writeStringProperty("end", days.end().toString())
                            .writeEndObject());
            out.writeEndArray();
        }
    }

    private static void writeUnlessEmpty(JsonGenerator out, String name, List<String> texts) {
        if (!texts.isEmpty()) {
            out.writeArrayPropertyStart(name);
            texts.forEach(out::writeString);
            out.writeEndArray();
        }
    }

    private static void write(JsonGenerator out, Partition partition) {
        out.writeStartObject().writeStringProperty("name", partition.name());
        Range range = partition.range();
        if (Range.UNDATED.equals(range)) {
            out.writeBooleanProperty("undated", true);
        } else if (range != null) {
            out.writeStringProperty("start", range.start().toString());
            writeOptional(out, "end", range.isBounded() ? range.end().toString() : null);
        }
        out.writeNumberProperty("rows", partition.rows()).writeArrayPropertyStart("files");
        partition.files().forEach(file -> write(out, file));
        out.writeEndArray();
        writeOptional(out, "bookmark", partition.bookmark());
        writeOptional(out, "inputs", partition.inputs());
        writeOptional(out, "surveyed", partition.surveyed());
        if (partition.closed()) {
            out.writeBooleanProperty("closed", true);
        }
        out.writeEndObject();
    }

    private static void write(JsonGenerator out, DataFile file) {
        out.writeStartObject().writeStringProperty("key", file.key());
        if (file.checksum() != null) {
            out.writeNumberProperty("bytes", file.checksum().bytes())
                    .writeStringProperty("crc32c", file.checksum().crc32c());
        }
        out.writeEndObject();
    }

    private static void writeKeys(JsonGenerator out, String name, List<EntityName> keys) {
        out.writeArrayPropertyStart(name);
        keys.forEach(key -> startKeyed(out, key).writeEndObject());
        out.writeEndArray();
    }

    private static JsonGenerator startKeyed(JsonGenerator out, EntityName key) {
        return out.writeStartObject()
                .writeStringProperty("dataflow", key.dataflow())
                .writeStringProperty("entity", key.entity());
    }

    private static void writeOptional(JsonGenerator out, String name, @Nullable String text) {
        if (text != null) {
            out.writeStringProperty(name, text);
        }
    }

    /** @param place where the bytes came from, for messages */
    static Manifest read(byte[] bytes, String place) {
        try {
            JsonNode root = JsonTrees.read(JSON, bytes);
            int format = root.required("format").intValue();
            if (format > FORMAT) {
                throw new Fault(
                        Fault.Reason.STORAGE,
                        place + " is in storage format " + format + ", and this Millrace reads formats up to " + FORMAT
                                + ". Upgrade Millrace, or use another home.");
            }
            if ((format != 1 || root.has(CheckedJson.PROPERTY)) && !CheckedJson.isIntact(bytes)) {
                throw new IllegalArgumentException("its checksum does not match");
            }
            Map<EntityName, StoredEntity> entities = new LinkedHashMap<>();
            each(root, "entities", ManifestJson::entity).forEach(entity -> entities.put(entity.key(), entity));
            return new Manifest(
                    root.required("version").longValue(),
                    text(root, "run"),
                    Instant.parse(text(root, "publishedAt")),
                    each(root, "changed", ManifestJson::key),
                    entities);
        } catch (JacksonException | IllegalArgumentException | DateTimeParseException e) {
            throw new Fault(
                    Fault.Reason.STORAGE,
                    place + " is damaged. Restore it from a backup, or delete it to go back to the version before.",
                    e);
        }
    }

    private static StoredEntity entity(JsonNode node) {
        JsonNode fingerprint = node.required("fingerprint");
        return new StoredEntity(
                key(node),
                optional(node, "dataflowId"),
                text(node, "run"),
                each(node, "reads", ManifestJson::key),
                each(node, "columns", ColumnJson::read),
                each(node, "partitions", ManifestJson::partition),
                new Fingerprint(
                        text(fingerprint, "definition"),
                        text(fingerprint, "millrace"),
                        text(fingerprint, "inputs"),
                        each(fingerprint, "observations", JsonNode::stringValue),
                        fingerprint.path("anyOrder").asBoolean(false),
                        fingerprint.path("sorted").asBoolean(false),
                        fingerprint.has("sort") ? sort(fingerprint.required("sort")) : null),
                node.has("policy") ? window(node.required("policy")) : null,
                new Traits(
                        texts(node, "key"),
                        texts(node, "ownKey"),
                        texts(node, "passed"),
                        node.has("imported")
                                ? new DaySet(each(node, "imported", days -> Objects.requireNonNull(range(days))))
                                : null));
    }

    private static StoredSort sort(JsonNode node) {
        return new StoredSort(
                each(
                        node,
                        "keys",
                        key -> new StoredSort.Key(
                                text(key, "column"),
                                key.required("descending").booleanValue(),
                                key.required("partitions").booleanValue())),
                node.required("partial").booleanValue(),
                node.required("scattered").booleanValue(),
                StoredSort.Ties.valueOf(node.path("ties").asString(StoredSort.Ties.FREE.name())));
    }

    private static List<String> texts(JsonNode node, String name) {
        return node.has(name) ? each(node, name, JsonNode::stringValue) : List.of();
    }

    private static StoredEntity.Window window(JsonNode node) {
        return new StoredEntity.Window(
                new Policy(
                        text(node, "column"),
                        node.required("storeCount").intValue(),
                        Grain.valueOf(text(node, "storeGrain")),
                        node.required("refreshCount").intValue(),
                        Grain.valueOf(text(node, "refreshGrain")),
                        node.required("completeOnly").booleanValue(),
                        node.path("fromSettings").asBoolean(false)),
                LocalDate.parse(text(node, "loadedOn")));
    }

    private static Partition partition(JsonNode node) {
        return new Partition(
                range(node),
                node.required("rows").longValue(),
                each(node, "files", ManifestJson::file),
                optional(node, "bookmark"),
                optional(node, "inputs"),
                optional(node, "surveyed"),
                node.path("closed").asBoolean(false));
    }

    private static @Nullable Range range(JsonNode partition) {
        if (!partition.has("start")) {
            return partition.has("undated") ? Range.UNDATED : null;
        }
        LocalDate start = LocalDate.parse(text(partition, "start"));
        return partition.has("end") ? new Range(start, LocalDate.parse(text(partition, "end"))) : Range.from(start);
    }

    /** Format 1 lists only the key. */
    private static DataFile file(JsonNode node) {
        if (node.isString()) {
            return new DataFile(node.stringValue(), null);
        }
        return new DataFile(
                text(node, "key"),
                node.has("bytes") ? new Checksum(node.required("bytes").longValue(), text(node, "crc32c")) : null);
    }

    private static EntityName key(JsonNode node) {
        return new EntityName(text(node, "dataflow"), text(node, "entity"));
    }

    private static <T> List<T> each(JsonNode node, String name, Function<JsonNode, T> read) {
        return node.required(name).valueStream().map(read).toList();
    }

    private static String text(JsonNode node, String name) {
        return node.required(name).stringValue();
    }

    private static @Nullable String optional(JsonNode node, String name) {
        return node.has(name) ? text(node, name) : null;
    }
}
