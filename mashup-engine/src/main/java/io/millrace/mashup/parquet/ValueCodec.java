package io.millrace.mashup.parquet;

import static java.util.Objects.requireNonNull;

import io.millrace.mashup.json.JsonReader;
import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Any M value as ASCII JSON from which the same value is read again. docs/storage.md specifies the form. */
public final class ValueCodec {
    private static final int DEEPEST = 200;
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(?!00[0-9])(\\p{XDigit}{4})|.)");

    private final StringBuilder exact = new StringBuilder();
    private final long mostCharacters;
    private StringBuilder plain = new StringBuilder();
    private int depth;

    /** @param plain ordinary JSON, with null for what JSON cannot hold */
    public record Json(String exact, String plain) {}

    private ValueCodec(long mostCharacters) {
        this.mostCharacters = mostCharacters;
    }

    public static String write(Value value) {
        return write(value, Integer.MAX_VALUE).exact();
    }

    /** Evaluates the whole value. An error within it is kept, and links to other data are left out. */
    public static Json write(Value value, long mostCharacters) {
        ValueCodec codec = new ValueCodec(mostCharacters);
        codec.cell(value);
        return new Json(codec.exact.toString(), withLetters(codec.plain));
    }

    /** Json.FromValue escapes every letter beyond ASCII, which a search in SQL would then miss. */
    private static String withLetters(CharSequence json) {
        return ESCAPE.matcher(json)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group()
                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    /** The value without annotations that say nothing of it. A parameter's metadata is there for the editor. */
    public static Value bare(Value value) {
        boolean idle = value.isAnnotated()
                && linksIn(value.type()).isEmpty()
                && (value.metadata().size() == 0 || value.metadata().names().contains("IsParameterQuery"))
                && !hasAscribedType(value);
        return idle ? value.withoutAnnotations() : value;
    }

    private static boolean hasAscribedType(Value value) {
        return value.isAnnotated()
                && !value.type().sameAs(value.withoutAnnotations().type());
    }

    private void cell(Lazy cell) {
        Evaluation.checkpoint();
        if (++depth > DEEPEST) {
            throw new Fault(
                    Fault.Reason.LIMIT,
                    "A cell is nested more than " + DEEPEST
                            + " deep, which is the limit for a stored cell. Look for a value that contains itself, or remove the column.");
        } else if (exact.length() > mostCharacters) {
            throw new Fault(
                    Fault.Reason.LIMIT,
                    "A nested cell takes more than " + (mostCharacters >> 20)
                            + " MB, which is the limit for a stored cell. Expand the column, or remove it.");
        }
        int exactMark = exact.length();
        int plainMark = plain.length();
        int ownDepth = depth;
        try {
            annotated(bare(cell.force()));
        } catch (MError error) {
            depth = ownDepth;
            exact.setLength(exactMark);
            plain.setLength(plainMark);
            plain.append("null");
            tagged("error", error.record());
        }
        depth--;
    }

    private void annotated(Value value) {
        if (!value.isAnnotated()) {
            value(value);
            return;
        }
        exact.append("[\"meta\",");
        value(value);
        hidden(value.metadata());
        hidden(hasAscribedType(value) ? value.type() : Value.NULL);
        exact.append(']');
    }

    private void value(Value value) {
        switch (value.kind()) {
            case NULL, LOGICAL, TEXT -> {
                JsonWriter.write(value, exact);
                JsonWriter.write(value, plain);
            }
            case LIST -> {
                exact.append("[\"list\"");
                items(value.asList().cursor(), this::cell);
            }
            case RECORD -> {
                exact.append("[\"record\"");
                RecordValue record = value.asRecord();
                Set<String> links = record.isAnnotated() ? linksIn(record.type()) : Set.of();
                fields(record, links, true);
            }
            case TABLE -> table(value.asTable());
            case TYPE -> {
                plain.append("null");
                tagged("type", partsOf(value.asType()));
            }
            case FUNCTION -> {
                plain.append("null");
                tagged("function", value.type().withoutAnnotations());
            }
            default -> scalar(value instanceof BinaryValue binary ? BinaryValue.of(binary.bytes()) : value);
        }
    }

    private void scalar(Value value) {
        JsonWriter.write(value, plain);
        String tag = value.kind().keyword();
        String text;
        if (value instanceof NumberValue number) {
            BigDecimal digits = number.exact();
            tag = digits == null ? tag : "decimal";
            text = '"' + (digits == null ? Double.toString(number.doubleValue()) : digits.toPlainString()) + '"';
        } else {
            text = value instanceof DurationValue duration ? "\"" + duration.ticks() + '"' : JsonWriter.toJson(value);
        }
        exact.append("[\"").append(tag).append("\",").append(text).append(']');
    }

    private <T> void items(Cursor<T> items, Consumer<T> write) {
        int start = plain.append('[').length();
        items.forEach(item -> {
            exact.append(',');
            plain.append(plain.length() == start ? "" : ",");
            write.accept(item);
        });
        plain.append(']');
        exact.append(']');
    }

    private void fields(RecordValue record, Set<String> leftOut, boolean withNames) {
        int start = plain.append('{').length();
        for (int i = 0; i < record.size(); i++) {
            if (!leftOut.contains(record.names().get(i))) {
                String name = JsonWriter.toJson(TextValue.of(record.names().get(i)));
                plain.append(plain.length() == start ? "" : ",").append(name).append(':');
                exact.append(',').append(withNames ? name + "," : "");
                cell(record.field(i));
            }
        }
        plain.append('}');
        exact.append(']');
    }

    private void table(TableValue table) {
        TypeValue type = table.columns().tableType();
        Set<String> links = linksIn(type);
        exact.append("[\"table\"");
        hidden(type);
        items(table.records(), row -> {
            exact.append("[\"list\"");
            fields(row, links, false);
        });
    }

    private static Set<String> linksIn(TypeValue type) {
        return type.members().stream()
                .filter(member -> member.type().isLink())
                .map(TypeValue.Member::name)
                .collect(Collectors.toSet());
    }

    private void tagged(String tag, Value part) {
        exact.append("[\"").append(tag).append('"');
        hidden(part);
        exact.append(']');
    }

    /** A part that ordinary JSON does not show. */
    private void hidden(Value part) {
        StringBuilder shown = plain;
        plain = new StringBuilder();
        exact.append(',');
        try {
            cell(part);
        } finally {
            plain = shown;
        }
    }

    private static RecordValue partsOf(TypeValue type) {
        Map<String, Lazy> parts = new LinkedHashMap<>();
        parts.put("base", TextValue.of(type.base().keyword()));
        if (type.isNullable()) {
            parts.put("nullable", LogicalValue.TRUE);
        }
        if (type.name() != null) {
            parts.put("name", TextValue.of(type.name()));
        }
        if (type.facets().size() > 0) {
            parts.put("facets", type.facets());
        }
        if (type.hasParts()) {
            parts.put(
                    "members",
                    ListValue.of(type.members().stream()
                            .filter(member -> !member.type().isLink())
                            .map(member -> ListValue.of(
                                    TextValue.of(member.name()), member.type(), LogicalValue.of(member.optional())))
                            .toList()));
            parts.put("inner", type.inner());
            parts.put("open", LogicalValue.of(type.isOpen()));
            parts.put(
                    "keys",
                    ListValue.of(type.keys().stream()
                            .map(key -> ListValue.of(ListValue.ofTexts(key.columns()), LogicalValue.of(key.primary())))
                            .toList()));
        }
        return RecordValue.of(parts);
    }

    public static Lazy read(String exact) {
        return decoded(JsonReader.read(exact));
    }

    private static Lazy decoded(Value json) {
        if (!(json instanceof ListValue list)) {
            return json;
        }
        List<Value> all = list.values();
        List<Value> parts = all.subList(1, all.size());
        String tag = all.get(0).asText();
        IntFunction<Value> part = i -> decoded(parts.get(i)).force();
        Supplier<String> text = () -> parts.get(0).asText();
        return switch (tag) {
            case "number" -> NumberValue.of(Double.parseDouble(text.get()));
            case "decimal" -> NumberValue.of(new BigDecimal(text.get()));
            case "date" -> DateValue.of(LocalDate.parse(text.get()));
            case "time" -> TimeValue.of(LocalTime.parse(text.get()));
            case "datetime" -> DateTimeValue.of(LocalDateTime.parse(text.get()));
            case "datetimezone" -> DateTimeZoneValue.of(OffsetDateTime.parse(text.get()));
            case "duration" -> DurationValue.ofTicks(Long.parseLong(text.get()));
            case "binary" -> BinaryValue.of(Base64.getDecoder().decode(text.get()));
            case "list" -> ListValue.of(parts.stream().map(ValueCodec::decoded).toList());
            case "record" -> {
                Map<String, Lazy> fields = new LinkedHashMap<>();
                for (int i = 0; i < parts.size(); i += 2) {
                    fields.put(parts.get(i).asText(), decoded(parts.get(i + 1)));
                }
                yield RecordValue.of(fields);
            }
            case "table" ->
                TableValue.of(
                        Columns.of(part.apply(0).asType()),
                        IntStream.range(1, parts.size())
                                .mapToObj(i -> part.apply(i).asList().items().toArray(Lazy[]::new))
                                .toList());
            case "type" -> typeOf(part.apply(0).asRecord());
            case "function" ->
                FunctionValue.of(part.apply(0).asType(), arguments -> {
                    throw new Fault(
                            Fault.Reason.UNSUPPORTED,
                            "This function was read from a stored entity, which keeps its type but not its code. Set 'load: false' for the query that holds it.");
                });
            case "error" -> Lazy.failed(MError.raised(part.apply(0)));
            case "meta" -> {
                Value value = part.apply(0).withMetadata(part.apply(1).asRecord());
                yield part.apply(2) instanceof TypeValue ascribed ? value.withType(ascribed) : value;
            }
            default ->
                throw new Fault(
                        Fault.Reason.STORAGE, "A stored cell is of an unknown kind '" + tag + "'. Upgrade Millrace.");
        };
    }

    private static TypeValue typeOf(RecordValue parts) {
        Kind base = requireNonNull(Kind.ofKeyword(parts.get("base").asText()));
        TypeValue type = parts.names().contains("members") ? withParts(base, parts) : TypeValue.of(base);
        type = parts.getOrNull("name") instanceof TextValue name ? type.named(name.text()) : type;
        type = parts.getOrNull("facets") instanceof RecordValue facets ? type.withFacets(facets) : type;
        return parts.getOrNull("nullable").holds() ? type.nullable() : type;
    }

    private static TypeValue withParts(Kind base, RecordValue parts) {
        List<TypeValue.Member> members = tuples(parts.get("members"))
                .map(member -> new TypeValue.Member(
                        member.get(0).asText(),
                        member.get(1).asType(),
                        member.get(2).asLogical()))
                .toList();
        return switch (base) {
            case LIST -> TypeValue.listOf(parts.get("inner").asType());
            case RECORD -> TypeValue.recordOf(members, parts.get("open").asLogical());
            case FUNCTION -> TypeValue.functionOf(members, parts.get("inner").asType());
            default ->
                TypeValue.tableOf(
                        members,
                        tuples(parts.get("keys"))
                                .map(key -> new TypeValue.Key(
                                        key.get(0).asList().texts(), key.get(1).asLogical()))
                                .toList());
        };
    }

    private static Stream<List<Value>> tuples(Value list) {
        return list.asList().values().stream().map(tuple -> tuple.asList().values());
    }
}
