package io.millrace.mashup.library.convert;

import io.millrace.mashup.library.Choices;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The members of RoundingMode.Type, in the order of their numbers. Each says where a tie goes. */
public enum Rounding {
    UP,
    DOWN,
    AWAY_FROM_ZERO,
    TOWARD_ZERO,
    TO_EVEN;

    /** No double has a digit further than this from the decimal point. */
    private static final int FURTHEST_DIGIT = 400;

    private static final double[] POWERS_OF_TEN = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};

    /** The mode of an optional argument. */
    public static Rounding of(Value mode) {
        return mode.isNull() ? TO_EVEN : Choices.of(mode, values(), "RoundingMode");
    }

    /** Rounds to the nearest. A double counts as its first 15 digits, so 2.675 is a tie although its bits are not. */
    public NumberValue nearest(NumberValue number, int digits) {
        double value = number.doubleValue();
        if (number.exact() == null && digits >= 0 && digits < POWERS_OF_TEN.length) {
            double scaled = value * POWERS_OF_TEN[digits];
            double whole = Math.rint(scaled);
            if (Math.abs(scaled) < 1e11 && Math.abs(scaled - whole) < 0.499) {
                return NumberValue.of(whole / POWERS_OF_TEN[digits] + 0.0);
            }
        }
        return round(number, digits, ties(value < 0));
    }

    RoundingMode ties(boolean negative) {
        return switch (this) {
            case UP -> negative ? RoundingMode.HALF_DOWN : RoundingMode.HALF_UP;
            case DOWN -> negative ? RoundingMode.HALF_UP : RoundingMode.HALF_DOWN;
            case AWAY_FROM_ZERO -> RoundingMode.HALF_UP;
            case TOWARD_ZERO -> RoundingMode.HALF_DOWN;
            case TO_EVEN -> RoundingMode.HALF_EVEN;
        };
    }

    /** Rounds every number, not only a tie, in this direction. */
    public NumberValue always(NumberValue number, int digits) {
        double value = number.doubleValue();
        boolean up = this == UP || this == AWAY_FROM_ZERO && value > 0 || this == TOWARD_ZERO && value < 0;
        if (digits == 0 && number.exact() == null) {
            return NumberValue.of((up ? Math.ceil(value) : Math.floor(value)) + 0.0);
        }
        return round(number, digits, up ? RoundingMode.CEILING : RoundingMode.FLOOR);
    }

    private static NumberValue round(NumberValue number, int digits, RoundingMode mode) {
        double value = number.doubleValue();
        boolean isDouble = number.exact() == null;
        if (!Double.isFinite(value)
                || digits > FURTHEST_DIGIT
                || isDouble && digits >= 0 && value == Math.rint(value)) {
            return number;
        }
        BigDecimal rounded = number.decimalValue().setScale(Math.max(digits, -FURTHEST_DIGIT), mode);
        return isDouble ? NumberValue.of(rounded.doubleValue()) : NumberValue.of(rounded);
    }
}
