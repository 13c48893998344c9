package io.millrace.streaming.definition;

import io.millrace.partitions.live.Micros;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldType;
import io.millrace.workspaces.DefinitionException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One part of a definition, which knows its place. A wrong one throws {@link AuthoringError.Found}. */
public final class Clause {
    private static final Pattern LENGTH = Pattern.compile("(-?\\d{1,12}) *([a-z]+)");
    private static final Set<String> SECTIONS = Set.of("inputs", "steps", "outputs");
    private static final long DAY = 86_400 * Micros.SECOND;
    private static final long LONGEST = 36_500 * DAY;
    private static final long LONGEST_WINDOW = 7 * DAY;

    private final YamlDocument document;
    private final List<String> path;
    private final JsonNode node;

    Clause(YamlDocument document, List<String> path, JsonNode node) {
        this.document = document;
        this.path = path;
        this.node = node;
    }

    static List<String> extend(List<String> path, String key) {
        return Stream.concat(path.stream(), Stream.of(key)).toList();
    }

    public String name() {
        return path.isEmpty() ? "the file" : path.get(path.size() - 1);
    }

    public JsonNode tree() {
        return node;
    }

    public AuthoringError.Found error(String message) {
        boolean inPart = path.size() > 1 && SECTIONS.contains(path.get(0));
        return new AuthoringError.Found(new AuthoringError(
                inPart ? path.get(0) : "", inPart ? path.get(1) : "", document.lineOf(path), message));
    }

    public AuthoringError.Found mustBe(String wanted) {
        return error("'" + name() + "' must be " + wanted
                + (node.isValueNode() && isSet() ? ", not '" + node.asString() + "'." : "."));
    }

    public boolean isSet() {
        return !node.isNull() && !node.isMissingNode();
    }

    public Clause get(String key) {
        return new Clause(document, extend(path, key), node.path(key));
    }

    public <T> T or(T fallback, Function<Clause, T> read) {
        return isSet() ? read.apply(this) : fallback;
    }

    /** The entries of a mapping, in order. */
    public List<Clause> entries() {
        if (isSet() && !node.isObject()) {
            throw mustBe("entries of the form 'name: value'");
        }
        return node.propertyNames().stream().map(this::get).toList();
    }

    /** Refuses entries other than these, which are divided by spaces. */
    public Clause allowing(String names) {
        List<String> known = List.of(names.strip().split(" +"));
        for (Clause entry : entries()) {
            if (!known.contains(entry.name())) {
                throw entry.error("There is no setting '" + entry.name() + "' here. "
                        + DefinitionException.hint("setting", entry.name(), known));
            }
        }
        return this;
    }

    /** The items of a list. One value alone is a list of one. */
    public List<Clause> items() {
        return node.isArray()
                ? node.valueStream()
                        .map(item -> new Clause(document, path, item))
                        .toList()
                : isSet() ? List.of(this) : List.of();
    }

    public String text() {
        if (!isSet() || (node.isString() && node.asString().isBlank())) {
            throw error("'" + name() + "' needs a value.");
        }
        if (!node.isValueNode()) {
            throw mustBe("one value. If it is an M expression, put quotes around it");
        }
        return node.asString();
    }

    public boolean flag() {
        return Set.of("true", "yes", "on").contains(choice("true", "false", "yes", "no", "on", "off"));
    }

    public int number(int least, int most) {
        if (!node.isIntegralNumber() || node.asLong() < least || node.asLong() > most) {
            throw mustBe("a whole number from " + least + " to " + most);
        }
        return node.asInt();
    }

    /** One of some words, in any case. Gives it as it is spelled among them. */
    public String choice(String... words) {
        return Stream.of(words)
                .filter(text()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> mustBe("one of " + String.join(", ", words)));
    }

    /** A length of time in microseconds, which may be negative. */
    long signedLength() {
        Matcher parts = LENGTH.matcher(text().equals("0") ? "0s" : text().toLowerCase(Locale.ROOT));
        long unit = switch (parts.matches() ? parts.group(2) : "") {
            case "us", "microsecond", "microseconds" -> 1;
            case "ms", "millisecond", "milliseconds" -> 1000;
            case "s", "sec", "second", "seconds" -> Micros.SECOND;
            case "m", "min", "minute", "minutes" -> 60 * Micros.SECOND;
            case "h", "hour", "hours" -> 3600 * Micros.SECOND;
            case "d", "day", "days" -> DAY;
            default -> throw mustBe("a length of time such as 500ms, 10s, 5m, 2h or 1d");
        };
        long count = Long.parseLong(parts.group(1));
        if (Math.abs(count) > LONGEST / unit) {
            throw mustBe("less than 100 years");
        }
        return count * unit;
    }

    long length() {
        if (signedLength() < 0) {
            throw mustBe("zero or longer");
        }
        return signedLength();
    }

    long lengthOrNever() {
        return text().equalsIgnoreCase("never") ? TimePolicy.NEVER : length();
    }

    /** An offset or a bound, which may reach as far as a window does. */
    long reach() {
        if (Math.abs(signedLength()) > LONGEST_WINDOW) {
            throw mustBe("at most 7 days");
        }
        return signedLength();
    }

    long windowLength() {
        if (reach() <= 0) {
            throw mustBe("longer than zero");
        }
        return reach();
    }

    /** The position of the field that this names. */
    int fieldOf(List<Field> fields) {
        return positionOf(text(), fields);
    }

    int positionOf(String field, List<Field> fields) {
        int position = Field.names(fields).indexOf(field);
        if (position < 0) {
            throw error("There is no field '" + field + "'. "
                    + DefinitionException.hint("field", field, Field.names(fields)));
        }
        return position;
    }

    FieldType fieldType() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "string" -> FieldType.TEXT;
            case "integer" -> FieldType.INT;
            case "number", "double" -> FieldType.FLOAT;
            case "logical", "boolean" -> FieldType.BOOL;
            default ->
                FieldType.valueOf(choice(Stream.of(FieldType.values())
                                .map(FieldType::label)
                                .toArray(String[]::new))
                        .toUpperCase(Locale.ROOT));
        };
    }
}
