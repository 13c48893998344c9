package io.millrace.mashup.library.list;

import io.millrace.mashup.eval.Operators;
import io.millrace.mashup.library.number.Precision;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.Total;
import io.millrace.mashup.value.Value;
import java.math.BigInteger;

/** The sum, the average and the extremes of a list. Each is null if it is given no item. */
final class Totals {
    private Totals() {}

    static final class Sum implements Total {
        private final Precision precision;
        private Value sum = Value.NULL;

        Sum(Precision precision) {
            this.precision = precision;
        }

        @Override
        public void add(Value item) {
            Value term = item instanceof DurationValue ? item : item.asNumber();
            sum = sum.isNull() ? term : precision.apply(BinaryOp.ADD, sum, term);
        }

        @Override
        public Value result() {
            return sum;
        }
    }

    /** Power Query averages the distances from the first item, which decides a number's last digit. */
    static final class Average implements Total {
        private final Precision precision;
        private final Sum sum;
        private Value first = Value.NULL;
        private long count;
        private double distances;
        private BigInteger ticks = BigInteger.ZERO;

        Average(Precision precision) {
            this.precision = precision;
            this.sum = new Sum(precision);
        }

        @Override
        public void add(Value item) {
            if (count++ == 0) {
                if (item.kind().compareTo(Kind.NUMBER) > 0) {
                    throw MError.mismatch(item, "number, date, time or duration");
                }
                first = item;
            } else if (item.kind() != first.kind()) {
                throw MError.mismatch(item, first.kind().keyword());
            } else if (item instanceof NumberValue number) {
                distances += number.doubleValue() - first.asDouble();
            } else {
                DurationValue distance = (DurationValue) Operators.apply(BinaryOp.SUBTRACT, item, first);
                ticks = ticks.add(BigInteger.valueOf(distance.ticks()));
            }
            if (item instanceof NumberValue) {
                sum.add(item);
            }
        }

        @Override
        public Value result() {
            if (first instanceof NumberValue number) {
                return precision == Precision.DOUBLE && Double.isFinite(distances)
                        ? NumberValue.of(number.doubleValue() + distances / count)
                        : precision.apply(BinaryOp.DIVIDE, sum.result(), NumberValue.of(count));
            }
            return count == 0
                    ? Value.NULL
                    : Operators.apply(
                            BinaryOp.ADD,
                            first,
                            DurationValue.ofTicks(
                                    ticks.divide(BigInteger.valueOf(count)).longValue()));
        }
    }

    /** The first of the least items, or of the largest. */
    static final class Extreme implements Total {
        private final boolean largest;
        private Value best = Value.NULL;

        Extreme(boolean largest) {
            this.largest = largest;
        }

        @Override
        public void add(Value item) {
            best = Ordering.extreme(best, item, largest);
        }

        @Override
        public Value result() {
            return best;
        }
    }
}
