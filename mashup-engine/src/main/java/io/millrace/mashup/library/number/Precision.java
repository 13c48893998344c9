package io.millrace.mashup.library.number;

import io.millrace.mashup.eval.Operators;
import io.millrace.mashup.library.Choices;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.Equality;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** How numbers are computed with. The order is that of M's constants. */
public enum Precision {
    DOUBLE,
    /** The 96 bit decimal of .NET: 28 or 29 digits, of which at most 28 follow the point. */
    DECIMAL;

    private static final int DECIMAL_BITS = 96;
    private static final int DECIMAL_SCALE = 28;

    public static Precision of(Value option) {
        return option.isNull() ? DOUBLE : Choices.of(option, values(), "Precision");
    }

    /** One of the four arithmetic operators. Precision matters only between numbers. */
    public Value apply(BinaryOp operator, Value a, Value b) {
        if (this == DOUBLE || !(a instanceof NumberValue x) || !(b instanceof NumberValue y)) {
            return Operators.apply(operator, a, b);
        }
        BigDecimal left = x.decimalValue();
        BigDecimal right = y.decimalValue();
        if (operator == BinaryOp.DIVIDE && right.signum() == 0) {
            return Operators.apply(operator, a, b);
        }
        return fitted(
                switch (operator) {
                    case ADD -> left.add(right);
                    case SUBTRACT -> left.subtract(right);
                    case MULTIPLY -> left.multiply(right);
                    default -> left.divide(right, 2 * DECIMAL_SCALE, RoundingMode.DOWN);
                });
    }

    private static Value fitted(BigDecimal exact) {
        for (int scale = Math.max(0, Math.min(exact.scale(), DECIMAL_SCALE)); scale >= 0; scale--) {
            BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_EVEN);
            if (rounded.unscaledValue().abs().bitLength() <= DECIMAL_BITS) {
                return NumberValue.of(rounded);
            }
        }
        throw MError.expression("The result is out of range of a decimal.");
    }

    public int compare(Value a, Value b) {
        return this == DECIMAL && isFinite(a) && isFinite(b)
                ? a.asNumber().decimalValue().compareTo(b.asNumber().decimalValue())
                : Integer.signum(Ordering.compare(a, b));
    }

    public boolean equal(Value a, Value b) {
        return this == DECIMAL && isFinite(a) && isFinite(b) ? compare(a, b) == 0 : Equality.equal(a, b);
    }

    private static boolean isFinite(Value value) {
        return value instanceof NumberValue number && Double.isFinite(number.doubleValue());
    }
}
