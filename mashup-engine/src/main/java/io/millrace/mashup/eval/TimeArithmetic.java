package io.millrace.mashup.eval;

import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators on dates, times and durations. Null means that the operator does not apply. */
final class TimeArithmetic {
    private TimeArithmetic() {}

    static @Nullable Value apply(BinaryOp operator, Value a, Value b) {
        try {
            return switch (operator) {
                case ADD ->
                    b instanceof DurationValue y ? shift(a, y) : a instanceof DurationValue x ? shift(b, x) : null;
                case SUBTRACT -> b instanceof DurationValue y ? shift(a, negate(y)) : difference(a, b);
                case MULTIPLY ->
                    a instanceof DurationValue x ? scale(x, b) : b instanceof DurationValue y ? scale(y, a) : null;
                default -> a instanceof DurationValue x ? divide(x, b) : null;
            };
        } catch (ArithmeticException e) {
            throw DurationValue.overflow();
        }
    }

    static DurationValue negate(DurationValue duration) {
        if (duration.ticks() == Long.MIN_VALUE) {
            throw DurationValue.overflow();
        }
        return DurationValue.ofTicks(-duration.ticks());
    }

    private static @Nullable Value shift(Value value, DurationValue by) {
        if (value instanceof DurationValue x) {
            return DurationValue.ofTicks(Math.addExact(x.ticks(), by.ticks()));
        } else if (value instanceof DateValue x) {
            return DateValue.of(x.date().atStartOfDay().plus(by.duration()).toLocalDate());
        } else if (value instanceof TimeValue x) {
            return TimeValue.of(x.time().plus(by.duration()));
        } else if (value instanceof DateTimeValue x) {
            return DateTimeValue.of(x.dateTime().plus(by.duration()));
        } else if (value instanceof DateTimeZoneValue x) {
            return DateTimeZoneValue.of(x.dateTime().plus(by.duration()));
        }
        return null;
    }

    private static @Nullable Value difference(Value a, Value b) {
        if (a instanceof DateValue x && b instanceof DateValue y) {
            return DurationValue.of(
                    Duration.ofDays(x.date().toEpochDay() - y.date().toEpochDay()));
        } else if (a instanceof TimeValue x && b instanceof TimeValue y) {
            return DurationValue.of(Duration.between(y.time(), x.time()));
        } else if (a instanceof DateTimeValue x && b instanceof DateTimeValue y) {
            return DurationValue.of(Duration.between(y.dateTime(), x.dateTime()));
        } else if (a instanceof DateTimeZoneValue x && b instanceof DateTimeZoneValue y) {
            return DurationValue.of(Duration.between(y.dateTime(), x.dateTime()));
        }
        return null;
    }

    private static @Nullable Value scale(DurationValue duration, Value factor) {
        if (!(factor instanceof NumberValue number)) {
            return null;
        }
        return number.isLong()
                ? DurationValue.ofTicks(Math.multiplyExact(duration.ticks(), number.longValue()))
                : wholeTicks(duration.ticks() * number.doubleValue());
    }

    private static @Nullable Value divide(DurationValue duration, Value divisor) {
        if (divisor instanceof DurationValue other) {
            return NumberValue.of((double) duration.ticks() / other.ticks());
        }
        return divisor instanceof NumberValue number ? wholeTicks(duration.ticks() / number.doubleValue()) : null;
    }

    /** Power Query drops the fraction of a tick from a product or a quotient. */
    private static DurationValue wholeTicks(double ticks) {
        return DurationValue.nearest(ticks < 0 ? Math.ceil(ticks) : Math.floor(ticks));
    }
}
