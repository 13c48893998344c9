package io.millrace.mashup.json;

import io.millrace.mashup.library.text.TextEncodings;
import io.millrace.mashup.parallel.Batches;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * Checks a large JSON file in one pass, and notes where its arrays lie and what they hold, so that they need not be kept in
 * memory. It takes only strict JSON in UTF-8. {@link JsonReader} reads any other, and has the words for what is wrong.
 */
final class JsonSurvey {
    static final int LEAST_BYTES = 1 << 14;
    /** A file up to this size is held as bytes, so its items outlast a change to it. */
    private static final int MOST_BYTES_HELD = 1 << 23;

    private static final int MOST_ARRAYS = 64;
    private static final int MOST_SHAPES = 10_000;
    private static final int MARK_BYTES = 3;
    private static final int ITEMS_BETWEEN_LOOKS = 64;
    private static final JsonFactory STRICT = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(JsonReader.DEEPEST)
                    .build())
            .build();

    private final BinaryValue binary;
    private final BinaryValue contents;
    private final JsonParser parser;
    private final JsonArray.Stamp stamp;
    private final int skipped;
    private int arrays;
    private int shapes;
    private long objects;

    private static final class Unsuited extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private JsonSurvey(
            BinaryValue binary, BinaryValue contents, JsonParser parser, JsonArray.Stamp stamp, int skipped) {
        this.contents = contents;
        this.binary = binary;
        this.parser = parser;
        this.stamp = stamp;
        this.skipped = skipped;
    }

    /** The document, with each of its large outer arrays as a {@link JsonArray}. Empty if it must be read whole. */
    static Optional<Value> read(BinaryValue binary, Value codePage) {
        boolean utf8 = TextEncodings.charset(codePage).equals(StandardCharsets.UTF_8);
        Optional<JsonArray.Stamp> stamp =
                binary.file().map(JsonArray.Stamp::of).filter(found -> found.bytes() >= LEAST_BYTES);
        if (stamp.isEmpty()) {
            return Optional.empty();
        }
        BinaryValue contents = stamp.get().bytes() <= MOST_BYTES_HELD ? BinaryValue.of(binary.bytes()) : binary;
        try (PushbackInputStream in = new PushbackInputStream(contents.open(), MARK_BYTES + 1)) {
            byte[] start = in.readNBytes(MARK_BYTES + 1);
            int skipped = StandardCharsets.UTF_8.equals(TextEncodings.marked(start)) ? MARK_BYTES : 0;
            // From any other start, Jackson would guess at an encoding.
            if ((skipped == 0 && !utf8)
                    || IntStream.range(skipped, start.length).anyMatch(i -> start[i] == 0)
                    || start[skipped] < 0) {
                return Optional.empty();
            }
            Optional<Value> inParts = inParts(binary, contents, stamp.get());
            if (inParts.isPresent()) {
                return inParts;
            }
            in.unread(start, skipped, start.length - skipped);
            try (JsonParser parser = STRICT.createParser(ObjectReadContext.empty(), in)) {
                JsonToken first = parser.nextToken();
                Value value = first == null
                        ? null
                        : new JsonSurvey(binary, contents, parser, stamp.get(), skipped).outer(first);
                return parser.nextToken() == null ? Optional.ofNullable(value) : Optional.empty();
            }
        } catch (IOException | JacksonException | Unsuited | IndexOutOfBoundsException notForASurvey) {
            return Optional.empty();
        }
    }

    /** Checks a file that is one array on every core. Empty if only one pass over all of it can tell. */
    private static Optional<Value> inParts(BinaryValue binary, BinaryValue contents, JsonArray.Stamp stamp)
            throws IOException {
        List<JsonArray.Part> parts = JsonCuts.of(contents, stamp.bytes());
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        JsonShape items = new JsonShape();
        int shapes = 0;
        try (Cursor<Optional<JsonShape>> surveys = Batches.of(Cursor.<JsonArray.Part>of(parts)
                .map(part -> () -> Cursor.single(itemsOf(part, binary, contents, stamp))))) {
            for (int i = 0; i < parts.size(); i++) {
                Optional<JsonShape> part = Objects.requireNonNull(surveys.next());
                shapes += part.map(items::include).orElse(0);
                if (part.isEmpty() || shapes >= MOST_SHAPES) {
                    return Optional.empty();
                }
            }
        }
        JsonArray.Part last = parts.get(parts.size() - 1);
        return Optional.of(new JsonArray(
                binary, contents, stamp, new JsonArray.Span(0, last.start() + last.bytes() + 1, true, parts), items));
    }

    private static Optional<JsonShape> itemsOf(
            JsonArray.Part part, BinaryValue binary, BinaryValue contents, JsonArray.Stamp stamp) {
        try (JsonParser parser = STRICT.createParser(ObjectReadContext.empty(), JsonCuts.read(contents, part))) {
            JsonShape array = new JsonShape();
            new JsonSurvey(binary, contents, parser, stamp, 0).note(parser.nextToken(), array);
            return parser.nextToken() == null && array.items().count > 0
                    ? Optional.of(array.items())
                    : Optional.empty();
        } catch (IOException | JacksonException | Unsuited wrongGuess) {
            return Optional.empty();
        }
    }

    /** A value that lies in no array. */
    private Value outer(JsonToken token) throws Unsuited {
        if (token == JsonToken.START_OBJECT) {
            Map<String, Lazy> fields = new LinkedHashMap<>();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                if (++shapes > MOST_SHAPES || fields.put(name, outer(parser.nextToken())) != null) {
                    throw new Unsuited();
                }
            }
            return RecordValue.of(fields);
        } else if (token != JsonToken.START_ARRAY) {
            return JsonReader.scalar(parser, token);
        } else if (++arrays > MOST_ARRAYS) {
            throw new Unsuited();
        }
        boolean alone = shapes == 0 && skipped == 0;
        long start = offset();
        JsonShape items = new JsonShape();
        List<JsonArray.Part> parts = noteInParts(items);
        long bytes = offset() + 1 - start;
        JsonArray array = new JsonArray(binary, contents, stamp, new JsonArray.Span(start, bytes, alone, parts), items);
        return bytes < LEAST_BYTES ? ListValue.of(array.items()) : array;
    }

    private long offset() {
        return skipped + parser.currentTokenLocation().getByteOffset();
    }

    /** Notes the items of an outer array, and cuts it after an object now and then. */
    private List<JsonArray.Part> noteInParts(JsonShape items) throws Unsuited {
        List<JsonArray.Part> parts = new ArrayList<>();
        long start = offset() + 1;
        long end = start;
        for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
            if (end - start >= JsonCuts.PART_BYTES) {
                parts.add(new JsonArray.Part(start, end - start));
                start = offset();
            }
            note(item, items);
            if (items.count % ITEMS_BETWEEN_LOOKS == 0) {
                Evaluation.checkpoint();
                end = item == JsonToken.START_OBJECT ? offset() + 1 : end;
            }
        }
        parts.add(new JsonArray.Part(start, offset() - start));
        return parts;
    }

    private void note(JsonToken token, JsonShape shape) throws Unsuited {
        switch (token) {
            case START_OBJECT -> noteObject(shape);
            case START_ARRAY -> {
                shape.observe(Kind.LIST);
                JsonShape items = shape.items();
                shape.items = items;
                for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                    if ((items.count & 0xFFF) == 0xFFF) {
                        Evaluation.checkpoint();
                    }
                    note(item, items);
                }
            }
            case VALUE_STRING -> shape.observe(Kind.TEXT);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
                shape.observe(Kind.NUMBER);
                shape.observeNumber(parser.getStringCharacters(), parser.getStringOffset(), parser.getStringLength());
            }
            case VALUE_TRUE, VALUE_FALSE -> shape.observe(Kind.LOGICAL);
            default -> shape.observe(Kind.NULL);
        }
    }

    private void noteObject(JsonShape shape) throws Unsuited {
        shape.observe(Kind.RECORD);
        long object = ++objects;
        Set<String> unnoted = null;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonShape field = shape.fields.get(name);
            boolean repeated = field != null && field.lastObject == object;
            if (field == null) {
                field = new JsonShape();
                if (shapes < MOST_SHAPES) {
                    shapes++;
                    shape.fields.put(name, field);
                } else {
                    shape.hasMoreFields = true;
                    unnoted = unnoted == null ? new HashSet<>() : unnoted;
                    repeated = !unnoted.add(name);
                }
            }
            if (repeated) {
                throw new Unsuited();
            }
            field.lastObject = object;
            note(parser.nextToken(), field);
        }
    }
}
