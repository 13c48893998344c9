package io.millrace.streaming.event;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.Micros;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a value a field's type, where that loses nothing. Anything else is an M error that names the field. */
public final class Coercion {
    static final Culture INVARIANT = Culture.of("en-US");

    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})([eE][-+]?\\d{1,3})?");
    private static final double MOST_EPOCH_MILLIS = 253_402_300_799_999d;
    private static final BigDecimal DECIMAL_LIMIT = new BigDecimal("1e15");
    private static final int DEEPEST = 100;

    private Coercion() {}

    public static Value to(Field field, Value value) {
        if (value.isNull()) {
            return Value.NULL;
        }
        Value result = convert(field, value);
        if (result == null) {
            throw MError.dataFormat(
                    "The field '" + field.name() + "' has the type "
                            + field.type().label() + ", so it cannot hold " + Literals.brief(value) + ".",
                    Value.NULL);
        }
        return result;
    }

    private static @Nullable Value convert(Field field, Value value) {
        return switch (field.type()) {
            case TEXT -> value instanceof TextValue text ? wellFormed(text) : text(value);
            case INT -> number(value) instanceof NumberValue number && number.isLong() ? number : null;
            case FLOAT -> number(value) instanceof NumberValue number ? NumberValue.of(number.doubleValue()) : null;
            case DECIMAL -> number(value) instanceof NumberValue number ? decimal(number) : null;
            case BOOL -> logical(value);
            case DATETIME -> dateTime(value);
            case DATE -> value instanceof DateValue ? value : date(value);
            case TIME, DURATION -> value.kind() == field.type().kind() ? value : parsed(field.type(), value);
            case LIST -> value instanceof ListValue ? settled(value, 0) : null;
            case RECORD -> value instanceof RecordValue record ? record(field.fields(), record) : null;
        };
    }

    /** UTF-8 cannot hold half a character, and a key must be the same after a checkpoint as before it. */
    private static Value wellFormed(TextValue value) {
        String text = value.text();
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return TextValue.of(text.replaceAll("\\p{Cs}", "\uFFFD"));
            }
        }
        return value;
    }

    private static @Nullable Value text(Value value) {
        return switch (value.kind()) {
            case LIST, RECORD -> TextValue.of(JsonWriter.toJson(value));
            case TABLE, FUNCTION, TYPE -> null;
            default -> TextValue.of(JsonWriter.toJson(value).replace("\"", ""));
        };
    }

    private static Value number(Value value) {
        if (value instanceof TextValue text
                && NUMBER.matcher(text.text().strip()).matches()) {
            NumberValue number = NumberValue.parse(text.text().strip());
            return Double.isFinite(number.doubleValue()) ? number : value;
        }
        return value;
    }

    private static @Nullable Value decimal(NumberValue number) {
        BigDecimal rounded = number.decimalValue().setScale(4, RoundingMode.HALF_EVEN);
        return rounded.abs().compareTo(DECIMAL_LIMIT) < 0 ? NumberValue.of(rounded) : null;
    }

    private static @Nullable Value logical(Value value) {
        if (value instanceof LogicalValue) {
            return value;
        }
        return switch ((value instanceof TextValue text ? text.text() : value.toString()).toLowerCase(Locale.ROOT)) {
            case "true", "1" -> LogicalValue.TRUE;
            case "false", "0" -> LogicalValue.FALSE;
            default -> null;
        };
    }

    private static @Nullable Value dateTime(Value value) {
        if (value instanceof TextValue text) {
            LocalDateTime parsed = IsoTime.parse(text.text());
            return parsed == null ? null : DateTimeValue.of(parsed);
        }
        if (value instanceof NumberValue millis) {
            double size = millis.doubleValue();
            return Math.abs(size) <= MOST_EPOCH_MILLIS
                    ? Micros.value(millis.isLong() ? millis.longValue() * 1000 : Math.round(size * 1000))
                    : null;
        }
        if (value instanceof DateTimeZoneValue zoned) {
            return Micros.value(Micros.of(zoned.dateTime().toInstant()));
        }
        if (value instanceof DateValue date) {
            return DateTimeValue.of(date.date().atStartOfDay());
        }
        return value instanceof DateTimeValue ? Micros.value(Micros.of(value)) : null;
    }

    private static @Nullable Value date(Value value) {
        return dateTime(value) instanceof DateTimeValue at
                ? DateValue.of(at.dateTime().toLocalDate())
                : null;
    }

    private static @Nullable Value parsed(FieldType type, Value value) {
        try {
            return value instanceof TextValue
                    ? Conversions.to(TypeValue.of(type.kind()), INVARIANT, ZoneOffset.UTC)
                            .apply(value)
                    : null;
        } catch (MError wrong) {
            return null;
        }
    }

    private static Value record(List<Field> fields, RecordValue record) {
        if (fields.isEmpty()) {
            return settled(record, 0);
        }
        return RecordValue.of(
                Names.of(Field.names(fields)),
                fields.stream()
                        .map(field -> to(field, record.getOrNull(field.name())))
                        .toArray(Lazy[]::new));
    }

    /** A copy with nothing left to evaluate, so that no error can surface once the value is in a window or a file. */
    private static Value settled(Value value, int depth) {
        if (depth > DEEPEST) {
            throw MError.expression("A value is nested more than " + DEEPEST + " deep.");
        }
        if (value instanceof ListValue list) {
            return ListValue.of(
                    list.values().stream().map(item -> settled(item, depth + 1)).toList());
        }
        if (value instanceof RecordValue record) {
            return RecordValue.of(
                    record.names(),
                    IntStream.range(0, record.size())
                            .mapToObj(i -> settled(record.field(i).force(), depth + 1))
                            .toArray(Lazy[]::new));
        }
        return switch (value.kind()) {
            case TABLE, FUNCTION, TYPE, BINARY ->
                throw MError.expression("An event cannot hold a " + value.kind().keyword() + ".");
            case TEXT -> wellFormed((TextValue) value);
            case DATETIMEZONE -> Objects.requireNonNull(dateTime(value));
            default -> value;
        };
    }
}
