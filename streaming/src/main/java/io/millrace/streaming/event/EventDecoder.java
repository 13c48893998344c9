package io.millrace.streaming.event;

import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.workspaces.DefinitionException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Turns messages into rows. A message is a JSON object, an array of objects, or several of those in a row. */
public final class EventDecoder {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int LONGEST_EXCERPT = 2000;

    private final List<Field> fields;
    private final Map<String, Integer> positions = new HashMap<>();
    private final boolean strict;

    /** What could not be read, and why. */
    public record Reject(String reason, String data) {}

    public record Decoded(List<Value[]> rows, List<Reject> rejects) {
        public Decoded() {
            this(new ArrayList<>(), new ArrayList<>());
        }
    }

    /** @param strict whether an undeclared field rejects its event, or is ignored */
    public EventDecoder(List<Field> fields, boolean strict) {
        this.fields = fields;
        this.strict = strict;
        fields.forEach(field -> positions.put(field.name(), positions.size()));
    }

    /** Adds each event of a message to the rows or to the rejects. */
    public void decode(byte[] message, Decoded into) {
        Reject whole = attempt(message, 0, message.length, into);
        if (whole == null) {
            return;
        }
        if (!looksLikeLines(message)) {
            into.rejects().add(whole);
            return;
        }
        // Each line is decoded by itself, so that a broken one does not reject the others.
        for (int start = 0, end; start < message.length; start = end + 1) {
            end = lineEnd(message, start);
            Reject line = attempt(message, start, end, into);
            if (line != null) {
                into.rejects().add(line);
            }
        }
    }

    /** Why a message that is meant as one JSON array is not one. */
    public static Optional<String> brokenArray(byte[] message) {
        return startsWithArray(message) ? syntaxError(message) : Optional.empty();
    }

    private static boolean startsWithArray(byte[] message) {
        int first = firstCharacter(message);
        return first < message.length && message[first] == '[';
    }

    /** Skips white space, and a byte-order mark, whose bytes are negative. */
    private static int firstCharacter(byte[] message) {
        int first = 0;
        while (first < message.length && message[first] <= ' ') {
            first++;
        }
        return first;
    }

    public static Optional<String> syntaxError(byte[] message) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), message)) {
            while (parser.nextToken() != null) {
                parser.skipChildren();
            }
            return Optional.empty();
        } catch (JacksonException e) {
            return Optional.of(notJson(e));
        }
    }

    /** The objects of a message as records, whatever their fields. What is not an object is left out. */
    public static List<RecordValue> records(byte[] message) {
        return objects(message, parser -> value(parser).asRecord());
    }

    static <T> List<T> objects(byte[] message, Function<JsonParser, T> read) {
        List<T> records = new ArrayList<>();
        if (!collect(message, 0, message.length, read, records) && looksLikeLines(message)) {
            records.clear();
            for (int start = 0, end; start < message.length; start = end + 1) {
                end = lineEnd(message, start);
                collect(message, start, end, read, records);
            }
        }
        return records;
    }

    private static <T> boolean collect(byte[] bytes, int from, int to, Function<JsonParser, T> read, List<T> records) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bytes, from, to - from)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    records.add(read.apply(parser));
                }
            }
            return true;
        } catch (JacksonException | MError broken) {
            return false;
        }
    }

    /**
     * Whether some line that is not indented holds a whole object. An array that goes on past its first line is one
     * document all the same.
     */
    public static boolean looksLikeLines(byte[] message) {
        if (startsWithArray(message)
                && syntaxError(Arrays.copyOf(message, lineEnd(message, firstCharacter(message))))
                        .isPresent()) {
            return false;
        }
        for (int start = 0, end; start < message.length; start = end + 1) {
            end = lineEnd(message, start);
            int last = end > start && message[end - 1] == '\r' ? end - 1 : end;
            if (last > start && message[start] == '{' && message[last - 1] == '}') {
                return true;
            }
        }
        return false;
    }

    private static int lineEnd(byte[] bytes, int start) {
        int end = start;
        while (end < bytes.length && bytes[end] != '\n') {
            end++;
        }
        return end;
    }

    /** Adds nothing if the bytes are not JSON, and says why. */
    private @Nullable Reject attempt(byte[] bytes, int from, int to, Decoded into) {
        int rows = into.rows().size();
        int rejects = into.rejects().size();
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bytes, from, to - from)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    event(parser, bytes, from, to, into);
                } else if (!token.isStructStart() && !token.isStructEnd()) {
                    into.rejects().add(new Reject("An event must be a JSON object.", parser.getString()));
                }
            }
            return null;
        } catch (JacksonException e) {
            into.rows().subList(rows, into.rows().size()).clear();
            into.rejects().subList(rejects, into.rejects().size()).clear();
            return new Reject(notJson(e), excerpt(bytes, from, to));
        }
    }

    private static String notJson(JacksonException failure) {
        return "This is not valid JSON: "
                + failure.getOriginalMessage().replaceAll(" \\((start marker|for \\w+ starting) at .*", "") + ".";
    }

    private void event(JsonParser parser, byte[] bytes, int from, int to, Decoded into) {
        long start = parser.currentTokenLocation().getByteOffset();
        Value[] row = new Value[fields.size()];
        Arrays.fill(row, Value.NULL);
        String problem = null;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken token = parser.nextToken();
            Integer position = positions.get(name);
            if (position == null) {
                parser.skipChildren();
                problem = strict
                        ? "There is no column '" + name + "'. "
                                + DefinitionException.hint("column", name, Field.names(fields))
                        : problem;
                continue;
            }
            Field field = fields.get(position);
            boolean digits = token.isNumeric() && (field.type() == FieldType.TEXT || field.type() == FieldType.DECIMAL);
            try {
                row[position] = Coercion.to(field, digits ? TextValue.of(parser.getString()) : value(parser));
            } catch (MError wrong) {
                problem = wrong.explanation();
            }
        }
        if (problem == null) {
            into.rows().add(row);
        } else {
            // Offsets are unknown in encodings other than UTF-8.
            int end =
                    start < 0 ? to : from + (int) parser.currentTokenLocation().getByteOffset() + 1;
            into.rejects().add(new Reject(problem, excerpt(bytes, from + (int) Math.max(0, start), Math.min(to, end))));
        }
    }

    private static Value value(JsonParser parser) {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> TextValue.of(parser.getString());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? NumberValue.of(new BigDecimal(parser.getBigIntegerValue()))
                        : NumberValue.of(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> NumberValue.of(parser.getDoubleValue());
            case VALUE_TRUE -> LogicalValue.TRUE;
            case VALUE_FALSE -> LogicalValue.FALSE;
            case START_ARRAY -> {
                List<Value> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(value(parser));
                }
                yield ListValue.of(items);
            }
            case START_OBJECT -> {
                Map<String, Value> members = new LinkedHashMap<>();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    parser.nextToken();
                    members.put(name, value(parser));
                }
                yield RecordValue.of(members);
            }
            default -> Value.NULL;
        };
    }

    private static String excerpt(byte[] bytes, int from, int to) {
        return new String(bytes, from, Math.min(to - from, LONGEST_EXCERPT), StandardCharsets.UTF_8).strip();
    }
}
