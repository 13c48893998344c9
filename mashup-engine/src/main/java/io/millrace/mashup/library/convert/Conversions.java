package io.millrace.mashup.library.convert;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.culture.DurationText;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Base64;
import java.util.function.UnaryOperator;

/** The conversions behind Table.TransformColumnTypes and the From functions. Null converts to null. */
public final class Conversions {
    private Conversions() {}

    /** Converts values to a type. Raises an M error at once if nothing converts to that type. */
    public static UnaryOperator<Value> to(TypeValue type, Culture culture, ZoneId zone) {
        return to(type, culture, Clock.system(zone));
    }

    /** As above; the clock gives the local time zone, and the year of a date written without one. */
    public static UnaryOperator<Value> to(TypeValue type, Culture culture, Clock clock) {
        TemporalConversions temporal = new TemporalConversions(culture, clock);
        UnaryOperator<Value> conversion = switch (type.base()) {
            case ANY, ANYNONNULL -> value -> value;
            case NUMBER -> new NumberConversions(culture, clock.getZone()).to(type.name());
            case TEXT ->
                "Guid.Type".equals(type.name())
                        ? value -> TextValue.of(Guids.canonical(value.asText()))
                        : value -> value instanceof TextValue ? value : TextValue.of(toText(value, culture));
            case LOGICAL -> Conversions::toLogical;
            case DATE -> temporal::toDate;
            case TIME -> temporal::toTime;
            case DATETIME -> temporal::toDateTime;
            case DATETIMEZONE -> temporal::toDateTimeZone;
            case DURATION -> TemporalConversions::toDuration;
            case BINARY -> value -> BinaryText.toBinary(value, Value.NULL);
            default -> throw MError.expression("Values cannot be converted to type " + Literals.typeName(type) + ".");
        };
        return value -> value.isNull() ? value : conversion.apply(value);
    }

    /** What Text.From gives for a value that is not null. */
    public static String toText(Value value, Culture culture) {
        return switch (value.kind()) {
            case TEXT -> value.asText();
            case NUMBER -> NumberConversions.toText(value.asNumber(), culture);
            case LOGICAL -> Boolean.toString(value.asLogical());
            case DATE, TIME, DATETIME, DATETIMEZONE -> TemporalConversions.toText(value, null, culture);
            case DURATION -> DurationText.format(((DurationValue) value).duration());
            case BINARY -> Base64.getEncoder().encodeToString(value.asBinary().bytes());
            default -> throw MError.mismatch(value, "text");
        };
    }

    static Value toLogical(Value value) {
        if (value instanceof NumberValue number) {
            return LogicalValue.of(number.doubleValue() != 0);
        }
        if (!(value instanceof TextValue text)) {
            if (value instanceof LogicalValue) {
                return value;
            }
            throw MError.dataFormat("Could not convert " + Literals.describe(value) + " to a logical.", value);
        }
        String word = text.text().strip();
        if (word.isEmpty()) {
            return Value.NULL;
        }
        if (!word.equalsIgnoreCase("true") && !word.equalsIgnoreCase("false")) {
            throw MError.expression("Could not convert to a logical.", value).advise("Only true and false convert.");
        }
        return LogicalValue.of(word.equalsIgnoreCase("true"));
    }
}
