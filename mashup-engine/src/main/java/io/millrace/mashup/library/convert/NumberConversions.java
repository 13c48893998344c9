package io.millrace.mashup.library.convert;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.culture.NumberFormatter;
import io.millrace.mashup.culture.NumberParser;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts values to numbers and to the types that narrow them, such as Int64.Type. */
public record NumberConversions(Culture culture, ZoneId zone) {
    private static final BigDecimal MAX_CURRENCY = BigDecimal.valueOf(Long.MAX_VALUE, 4);
    private static final BigDecimal MIN_CURRENCY = BigDecimal.valueOf(Long.MIN_VALUE, 4);
    private static final double MAX_DECIMAL = 0x1p96;

    /** The conversion of a column to a named number type, or to any number if the name is null. */
    public UnaryOperator<Value> to(@Nullable String typeName) {
        if (typeName != null && !typeName.equals("Double.Type") && !typeName.equals("Percentage.Type")) {
            return to(typeName, Rounding.TO_EVEN);
        }
        // Such a column holds doubles, so of the digits in text only those of a whole number are kept exactly.
        return value -> {
            Value result = toNumber(value);
            return value instanceof TextValue
                            && result instanceof NumberValue number
                            && number.exact() != null
                            && number.decimalValue().scale() > 0
                    ? NumberValue.of(number.doubleValue())
                    : result;
        };
    }

    /** The conversion that a From function makes. */
    public UnaryOperator<Value> to(String typeName, Rounding rounding) {
        return switch (typeName) {
            case "Byte.Type" -> value -> toWhole(value, 0, 255, rounding);
            case "Int8.Type" -> value -> toWhole(value, Byte.MIN_VALUE, Byte.MAX_VALUE, rounding);
            case "Int16.Type" -> value -> toWhole(value, Short.MIN_VALUE, Short.MAX_VALUE, rounding);
            case "Int32.Type" -> value -> toWhole(value, Integer.MIN_VALUE, Integer.MAX_VALUE, rounding);
            case "Int64.Type" -> value -> toWhole(value, Long.MIN_VALUE, Long.MAX_VALUE, rounding);
            case "Currency.Type" ->
                value -> toNumber(value) instanceof NumberValue n ? currency(n, rounding) : Value.NULL;
            case "Single.Type" -> value -> toNumber(value) instanceof NumberValue n ? single(n) : Value.NULL;
            case "Decimal.Type" -> value -> toNumber(value) instanceof NumberValue n ? decimal(n) : Value.NULL;
            default -> this::toNumber;
        };
    }

    public static String toText(NumberValue number, Culture culture) {
        BigDecimal exact = number.exact();
        return exact == null
                ? NumberFormatter.plain(number.doubleValue(), culture)
                : NumberFormatter.plain(exact, culture);
    }

    /** The number that text spells, or null. Digits that a double would round are kept, as far as a decimal can. */
    public static @Nullable NumberValue parse(String text, Culture culture) {
        double plain = NumberParser.plainDouble(text, culture.decimalSeparator());
        if (!Double.isNaN(plain)) {
            return NumberValue.of(plain);
        }
        Number parsed = NumberParser.parse(text, culture);
        if (parsed instanceof BigDecimal exact && exact.precision() > 15 && fitsDecimal(exact)) {
            return NumberValue.of(exact);
        }
        return parsed == null ? null : NumberValue.of(parsed.doubleValue());
    }

    private static boolean fitsDecimal(BigDecimal number) {
        return number.scale() >= 0
                && number.scale() <= 28
                && number.unscaledValue().bitLength() <= 96;
    }

    public static MError notANumber(Value text, Culture culture) {
        MError error = MError.dataFormat("We couldn't convert to Number.", text);
        boolean commas = culture.decimalSeparator() == ',';
        String other = commas ? "en-US" : "de-DE";
        if (NumberParser.parse(text.asText(), Culture.of(other)) != null
                || !commas && NumberParser.parse(text.asText(), Culture.of("fr-FR")) != null) {
            error.advise("It is not a number in the culture '" + culture + "'. If the data has a decimal "
                    + (commas ? "point" : "comma") + ", give a culture such as " + other + ".");
        }
        return error;
    }

    public Value toNumber(Value value) {
        if (value instanceof TextValue text) {
            NumberValue number = parse(text.text(), culture);
            if (number != null) {
                return number;
            }
            if (text.text().isBlank() || text.text().equals("null")) {
                return Value.NULL;
            }
            throw notANumber(value, culture);
        }
        return switch (value.kind()) {
            case NUMBER -> value;
            case LOGICAL -> NumberValue.of(value.asLogical() ? 1 : 0);
            case DATE, TIME, DATETIME, DATETIMEZONE, DURATION -> NumberValue.of(SerialDates.toDays(value, zone));
            default -> throw MError.mismatch(value, "number");
        };
    }

    private Value toWhole(Value value, long min, long max, Rounding rounding) {
        if (value instanceof TextValue text) {
            long plain = NumberParser.plainLong(text.text());
            if (plain != NumberParser.NOT_PLAIN && plain >= min && plain <= max) {
                return NumberValue.of(plain);
            }
        }
        if (!(toNumber(value) instanceof NumberValue number)) {
            return Value.NULL;
        }
        NumberValue whole = number.isLong() ? number : rounding.nearest(number, 0);
        if (!whole.isLong() || whole.longValue() < min || whole.longValue() > max) {
            throw outOfRange(number, "a whole number from " + min + " to " + max);
        }
        return NumberValue.of(whole.longValue());
    }

    private static NumberValue currency(NumberValue number, Rounding rounding) {
        if (Math.abs(number.doubleValue()) < 1e10) {
            return rounding.nearest(number, 4);
        }
        if (Math.abs(number.doubleValue()) < 1e15) {
            BigDecimal rounded = number.decimalValue().setScale(4, rounding.ties(number.doubleValue() < 0));
            if (rounded.compareTo(MIN_CURRENCY) >= 0 && rounded.compareTo(MAX_CURRENCY) <= 0) {
                return NumberValue.of(rounded);
            }
        }
        throw outOfRange(number, "a currency value");
    }

    private static NumberValue single(NumberValue number) {
        return NumberValue.of((double) (float) number.doubleValue());
    }

    private static NumberValue decimal(NumberValue number) {
        if (!(Math.abs(number.doubleValue()) <= MAX_DECIMAL)) {
            throw outOfRange(number, "a decimal");
        }
        BigDecimal digits = number.decimalValue();
        return NumberValue.of(digits.scale() > 28 ? digits.setScale(28, RoundingMode.HALF_EVEN) : digits);
    }

    private static MError outOfRange(NumberValue number, String what) {
        return MError.expression("The number " + Literals.brief(number) + " is out of range of " + what + ".", number);
    }
}
