package io.millrace.streaming.definition;

import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldDetection;
import io.millrace.streaming.event.FieldType;
import io.millrace.workspaces.settings.Setting;
import io.millrace.workspaces.settings.YamlJson;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * @param settings the input as it is written, checked as far as that can be done without its source
 * @param beganOverKafka whether an event hub's stored positions are those of its Kafka endpoint
 */
public record InputSpec(
        String name, InputKind kind, Setting settings, List<Field> fields, TimePolicy time, boolean beganOverKafka) {
    private static final String TIMING = " timestamp outOfOrder late onLate early idle";
    private static final Map<String, FieldType> METADATA =
            Map.of("EventEnqueuedUtcTime", FieldType.DATETIME, "EventProcessedUtcTime", FieldType.DATETIME);

    /** An input without its fields, which is enough to find them. */
    static InputSpec unshaped(Setting input) {

        InputKind kind = InputKind.of(input.get("type"));
        input.allowing(("type fields sample description " + kind.required + " " + kind.optional
                        + (kind == InputKind.ENTITY ? "" : TIMING))
                .split(" +"));
        Stream.of(kind.required.split(" "))
                .filter(key -> !key.isEmpty())
                .forEach(key -> input.get(key).nonBlank());
        Stream.of(kind.optional.split(" ")).forEach(key -> input.get(key).or("", Setting::nonBlank));
        InputSpec spec = new InputSpec(
                input.name(), kind, input, List.of(), new TimePolicy(-1, 0, 0, 0, 0, TimePolicy.OnLate.ERROR), false);
        spec.checkChoices();
        return spec;
    }

    /**
     * @param byValue how a sample's numbers are typed: see {@link FieldDetection}
     * @return empty if the fields are those of a table that has no data yet
     */
    Optional<InputSpec> shaped(Function<InputSpec, Optional<List<Field>>> undeclared, boolean byValue) {
        // A table is asked for even if its fields are declared, so that a wrong name is reported.
        boolean ofTable = kind == InputKind.ENTITY || kind == InputKind.PUSH;
        Optional<List<Field>> stored = ofTable ? undeclared.apply(this) : Optional.empty();
        Optional<List<Field>> fields = written(settings, byValue).or(() -> ofTable ? stored : undeclared.apply(this));
        if (fields.isEmpty() && kind == InputKind.ENTITY) {
            return Optional.empty();
        }
        if (fields.orElse(List.of()).isEmpty()) {
            throw settings.error(
                    "It has no fields. Declare them as 'fields: {at: datetime, plate: text}', or give an event as 'sample'.");
        }
        for (Field field : fields.get()) {
            if (METADATA.getOrDefault(field.name(), field.type()) != field.type()) {
                throw settings.get("fields").get(field.name()).mustBe("datetime");
            }
        }
        return Optional.of(new InputSpec(
                name, kind, settings, fields.get(), TimePolicy.of(settings, kind, fields.get()), beganOverKafka));
    }

    /** Whether its sample has a number such as 5.00, in a field that it does not declare. */
    boolean samplesWholeFloat() {
        return settings.get("sample").isSet() && !written(settings, true).equals(written(settings, false));
    }

    private static Optional<List<Field>> written(Setting input, boolean byValue) {
        if (!input.get("sample").isSet() && input.get("fields").values().isEmpty()) {
            return Optional.empty();
        }
        JsonNode sample = YamlJson.toJson(input.get("sample"));
        byte[] json = (sample.isString() ? sample.asString() : sample.toString()).getBytes(StandardCharsets.UTF_8);
        Map<String, Field> fields = new LinkedHashMap<>();
        FieldDetection.of(List.of(json), byValue).forEach(field -> fields.put(field.name(), field));
        declared(input.get("fields")).forEach(field -> fields.put(field.name(), field));
        return Optional.of(List.copyOf(fields.values()));
    }

    public static List<Field> declared(Setting fields) {
        return fields.values().stream()
                .map(field -> field.isMapping()
                        ? new Field(field.name(), FieldType.RECORD, declared(field))
                        : new Field(field.name(), FieldNames.type(field)))
                .toList();
    }

    private void checkChoices() {
        startsAtLatest();
        usesAmqp();
        usesTls();
        mechanism();
        backlogBytes();
        pattern();
        if (settings.get("user").isSet() != settings.get("password").isSet()) {
            throw settings.error("Give both 'user' and 'password', or neither.");
        }
    }

    public static boolean isOfHttp(String identity) {
        return identity.endsWith(": " + InputKind.HTTP.label() + " ");
    }

    public boolean isTable() {
        return kind == InputKind.ENTITY;
    }

    /** A setting as it is written; empty if it is not. */
    public String text(String key) {
        return settings.get(key).or("", Setting::nonBlank);
    }

    public boolean startsAtLatest() {
        return settings.get("start")
                .or("", start -> start.choice("earliest", "latest"))
                .equals("latest");
    }

    public boolean usesAmqp() {
        // Only the Kafka client can be given a certificate to trust.
        String usual = beganOverKafka || settings.get("certificate").isSet() ? "kafka" : "amqp";
        return kind == InputKind.IOT_HUB
                || (kind == InputKind.EVENT_HUB
                        && settings.get("protocol")
                                .or(usual, protocol -> protocol.choice("kafka", "amqp"))
                                .equals("amqp"));
    }

    /** An event hub that names no protocol keeps using the one for which it has stored positions. */
    InputSpec resumed(Predicate<String> hasPositions) {
        InputSpec overKafka = new InputSpec(name, kind, settings, fields, time, true);
        return usesAmqp()
                        && !overKafka.usesAmqp()
                        && hasPositions.test(overKafka.identity())
                        && !hasPositions.test(identity())
                ? overKafka
                : this;
    }

    public boolean usesTls() {
        return settings.get("tls").or(settings.get("certificate").isSet(), Setting::flag);
    }

    public String mechanism() {
        return settings.get("mechanism")
                .or("PLAIN", mechanism -> mechanism.choice("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"));
    }

    public long backlogBytes() {
        return (long) settings.get("backlog").or(256, megabytes -> megabytes.number(1, 1_000_000)) << 20;
    }

    /** Which files to read, by their path below the folder. */
    public java.nio.file.PathMatcher pattern() {
        try {
            return java.nio.file.FileSystems.getDefault()
                    .getPathMatcher("glob:" + settings.get("pattern").or("**.{json,jsonl,ndjson}", Setting::nonBlank));
        } catch (IllegalArgumentException e) {
            throw settings.get("pattern").mustBe("a pattern such as **.json");
        }
    }

    /** The key under which its positions are stored. It leaves out passwords and addresses, so those can change. */
    public String identity() {
        return name + ": " + kind.label() + " "
                + Stream.of(kind.identifying.split(" "))
                        .map(key -> key.equals("protocol") ? String.valueOf(usesAmqp()) : text(key))
                        .collect(Collectors.joining(" "));
    }
}
