package io.millrace.mashup.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * A number. Operators compute in double precision, but 64-bit whole numbers and decimals that a double would round or
 * print differently keep their exact digits beside it. All others have one form only, so nothing can tell whether 5
 * came from a long, a decimal or a double.
 */
public final class NumberValue extends Value {
    /** Whole numbers below this size have at most 15 digits, which a double holds and prints exactly. */
    public static final long PLAIN_LIMIT = 1_000_000_000_000_000L;

    private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);
    private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

    private final double approximate;
    private final @Nullable BigDecimal exact;

    private NumberValue(double approximate, @Nullable BigDecimal exact) {
        super(Kind.NUMBER);
        this.approximate = approximate;
        this.exact = exact;
    }

    public static NumberValue of(double number) {
        return new NumberValue(number, null);
    }

    public static NumberValue of(long number) {
        boolean plain = number > -PLAIN_LIMIT && number < PLAIN_LIMIT;
        return new NumberValue((double) number, plain ? null : BigDecimal.valueOf(number));
    }

    public static NumberValue of(BigDecimal number) {
        double approximate = number.doubleValue();
        double size = Math.abs(approximate);
        if (number.signum() == 0 || (number.precision() <= 15 && size >= 1e-4 && size < PLAIN_LIMIT)) {
            return of(approximate);
        }
        BigDecimal stripped = number.stripTrailingZeros();
        boolean plain = stripped.precision() <= 15 && size >= 1e-4 && size < PLAIN_LIMIT;
        return new NumberValue(approximate, plain ? null : stripped.setScale(Math.max(0, stripped.scale())));
    }

    /**
     * The number that unsigned or signed digits such as {@code 12.5e3} stand for. Digits that a double would round are
     * kept, up to the 28 or 29 of a decimal, unless there is an exponent.
     */
    public static NumberValue parse(String digits) {
        if (digits.length() > 15 && digits.length() <= 31 && digits.indexOf('e') < 0 && digits.indexOf('E') < 0) {
            BigDecimal decimal = new BigDecimal(digits);
            if (decimal.precision() > 15 && decimal.unscaledValue().bitLength() <= 96) {
                return of(decimal);
            }
        }
        return of(Double.parseDouble(digits));
    }

    public double doubleValue() {
        return approximate;
    }

    /** The digits that the double lacks or would print differently, or null if it stands for this number. */
    public @Nullable BigDecimal exact() {
        return exact;
    }

    /** This finite number in decimal precision, where a double gives its first 15 digits. */
    public BigDecimal decimalValue() {
        if (exact != null) {
            return exact;
        }
        if (!Double.isFinite(approximate)) {
            throw MError.expression("The number " + Literals.brief(this) + " is out of range of a decimal.", this);
        }
        if (approximate == Math.rint(approximate) && Math.abs(approximate) < PLAIN_LIMIT) {
            return BigDecimal.valueOf((long) approximate);
        }
        BigDecimal rounded = (isPlainCurrency()
                        ? BigDecimal.valueOf(Math.round(approximate * 1e4), 4)
                        : new BigDecimal(approximate, DOUBLE_DIGITS))
                .stripTrailingZeros();
        return rounded.setScale(Math.max(0, rounded.scale()));
    }

    /** Whether this is the double for a number of at most 15 digits, of which at most four follow the point. */
    public boolean isPlainCurrency() {
        return exact == null && Math.abs(approximate) < 1e11 && Math.rint(approximate * 1e4) / 1e4 == approximate;
    }

    /** Whether this is a whole number below {@link #PLAIN_LIMIT}, and nothing more. */
    public boolean isPlainWhole() {
        return exact == null
                && !isAnnotated()
                && (long) approximate == approximate
                && Math.abs(approximate) < PLAIN_LIMIT;
    }

    /** Whether this is a whole number that fits 64 bits. */
    public boolean isLong() {
        return exact == null
                ? approximate == Math.rint(approximate) && approximate >= -0x1p63 && approximate < 0x1p63
                : exact.scale() == 0 && exact.compareTo(MIN_LONG) >= 0 && exact.compareTo(MAX_LONG) <= 0;
    }

    /** Exact if {@link #isLong}. */
    public long longValue() {
        return exact == null ? (long) approximate : exact.longValue();
    }

    public boolean isNaN() {
        return Double.isNaN(approximate);
    }

    public NumberValue negate() {
        return new NumberValue(-approximate, exact == null ? null : exact.negate());
    }

    /** Orders numbers, with NaN first and equal to itself. Two exact numbers compare by all their digits. */
    public int compare(NumberValue other) {
        if (approximate < other.approximate) {
            return -1;
        }
        if (approximate > other.approximate) {
            return 1;
        }
        if (approximate == other.approximate) {
            return exact == null || other.exact == null ? 0 : exact.compareTo(other.exact);
        }
        return Boolean.compare(other.isNaN(), isNaN());
    }
}
