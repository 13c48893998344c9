package io.millrace.streaming.operator;

import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;

/** Each distinct value with how often it occurs, for percentiles and for extremes that can leave. */
final class SortedValues implements Accumulator {
    private final Measure measure;
    private final TreeMap<Value, long[]> counts = new TreeMap<>(Ordering::compare);
    private long size;

    SortedValues(Measure measure) {
        this.measure = measure;
    }

    @Override
    public void add(Value value) {
        change(value, 1);
    }

    @Override
    public void remove(Value value) {
        change(value, -1);
    }

    private void change(Value value, long by) {
        long[] count = counts.computeIfAbsent(value, key -> new long[1]);
        count[0] += by;
        size += by;
        if (count[0] == 0) {
            counts.remove(value);
        }
    }

    @Override
    public void merge(Accumulator other) {
        ((SortedValues) other).counts.forEach((value, count) -> change(value, count[0]));
    }

    @Override
    public Value result() {
        if (size == 0) {
            return Value.NULL;
        }
        // In binary, 0.07 × 100 is a little over 7, which would pick the eighth value.
        BigDecimal fraction = BigDecimal.valueOf(measure.fraction());
        return switch (measure.statistic()) {
            case MIN -> counts.firstKey();
            case MAX -> counts.lastKey();
            case PERCENTILEDISC ->
                at(fraction.multiply(BigDecimal.valueOf(size))
                                .setScale(0, RoundingMode.CEILING)
                                .longValue()
                        - 1);
            default -> between(fraction.multiply(BigDecimal.valueOf(size - 1)));
        };
    }

    private Value between(BigDecimal position) {
        long index = position.longValue();
        double share = position.subtract(BigDecimal.valueOf(index)).doubleValue();
        double low = at(index).asDouble();
        double high = share == 0 ? low : at(index + 1).asDouble();
        return NumberValue.of(low == high ? low : low + share * (high - low));
    }

    private Value at(long index) {
        long passed = 0;
        for (Map.Entry<Value, long[]> entry : counts.entrySet()) {
            passed += entry.getValue()[0];
            if (passed > index) {
                return entry.getKey();
            }
        }
        return counts.lastKey();
    }

    @Override
    public void save(StateWriter state) {
        state.number(counts.size());
        counts.forEach((value, count) -> state.value(value).number(count[0]));
    }

    @Override
    public void restore(StateReader state) {
        for (int left = state.count(); left > 0; left--) {
            change(state.value(), state.number());
        }
    }
}
