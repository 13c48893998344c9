package io.millrace.streaming.operator;

import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import io.millrace.streaming.event.Coercion;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldType;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** The count, the sum and the sum of squares, as far as a measure needs them. */
final class PowerSums implements Accumulator {
    /** Between these sizes a square and its rounding error are both doubles. */
    private static final double LEAST = 1e-120;

    private static final double MOST = 1e120;

    private final Measure measure;
    private final @Nullable ExactSum sum;
    private final @Nullable ExactSum squares;
    private long count;

    /** How many values are +∞, and how many are −∞. NaN counts as both. */
    private long above;

    private long below;

    PowerSums(Measure measure) {
        Measure.Statistic statistic = measure.statistic();
        this.measure = measure;
        this.sum = statistic == Measure.Statistic.COUNT ? null : new ExactSum();
        boolean linear = sum == null || statistic == Measure.Statistic.SUM || statistic == Measure.Statistic.AVG;
        this.squares = linear ? null : new ExactSum();
    }

    @Override
    public void add(Value value) {
        change(value, 1);
    }

    @Override
    public void remove(Value value) {
        change(value, -1);
    }

    private void change(Value value, int sign) {
        count += sign;
        if (sum == null) {
            return;
        }
        NumberValue number = (NumberValue) value;
        double x = number.doubleValue();
        boolean decimal = number.exact() != null || measure.fieldType() == FieldType.DECIMAL;
        if (!Double.isFinite(x)) {
            above += x < 0 ? 0 : sign;
            below += x > 0 ? 0 : sign;
        } else if (!decimal && (x == 0 || (Math.abs(x) > LEAST && Math.abs(x) < MOST))) {
            sum.add(sign * x);
            if (squares != null) {
                squares.add(sign * x * x);
                squares.add(sign * Math.fma(x, x, -(x * x)));
            }
        } else {
            BigDecimal term = decimal ? number.decimalValue() : new BigDecimal(x);
            BigDecimal signed = sign < 0 ? term.negate() : term;
            sum.add(signed);
            if (squares != null) {
                squares.add(signed.multiply(term));
            }
        }
    }

    @Override
    public void merge(Accumulator other) {
        PowerSums that = (PowerSums) other;
        count += that.count;
        above += that.above;
        below += that.below;
        if (sum != null && that.sum != null) {
            sum.add(that.sum);
        }
        if (squares != null && that.squares != null) {
            squares.add(that.squares);
        }
    }

    @Override
    public Value result() {
        if (sum == null) {
            return NumberValue.of(count);
        }
        if (count == 0) {
            return Value.NULL;
        }
        if (above + below > 0) {
            boolean signed = squares == null && (above == 0 || below == 0);
            return NumberValue.of(signed ? Math.copySign(Double.POSITIVE_INFINITY, above - below) : Double.NaN);
        }
        if (squares != null) {
            return spread(sum.exact(), squares.exact());
        }
        if (measure.statistic() == Measure.Statistic.AVG) {
            double total = sum.rounded();
            return NumberValue.of(
                    Double.isFinite(total) ? total / count : quotient(sum.exact(), BigDecimal.valueOf(count)));
        }
        return measure.fieldType() == FieldType.FLOAT
                ? NumberValue.of(sum.rounded())
                : Coercion.to(new Field(measure.name(), measure.fieldType()), NumberValue.of(sum.exact()));
    }

    private Value spread(BigDecimal total, BigDecimal totalOfSquares) {
        Measure.Statistic statistic = measure.statistic();
        long degrees = statistic == Measure.Statistic.STDEV || statistic == Measure.Statistic.VAR ? count - 1 : count;
        if (degrees == 0) {
            return Value.NULL;
        }
        BigDecimal n = BigDecimal.valueOf(count);
        double variance = quotient(
                totalOfSquares.multiply(n).subtract(total.multiply(total)), n.multiply(BigDecimal.valueOf(degrees)));
        boolean root = statistic == Measure.Statistic.STDEV || statistic == Measure.Statistic.STDEVP;
        return NumberValue.of(root ? Math.sqrt(variance) : variance);
    }

    private static double quotient(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(divisor, MathContext.DECIMAL128).doubleValue();
    }

    @Override
    public void save(StateWriter state) {
        state.number(count);
        if (sum != null) {
            sum.save(state.number(above).number(below));
        }
        if (squares != null) {
            squares.save(state);
        }
    }

    @Override
    public void restore(StateReader state) {
        count = state.number();
        if (sum != null) {
            above = state.number();
            below = state.number();
            sum.restore(state);
        }
        if (squares != null) {
            squares.restore(state);
        }
    }
}
