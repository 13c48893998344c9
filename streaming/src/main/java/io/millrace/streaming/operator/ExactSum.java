package io.millrace.streaming.operator;

import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * A sum without rounding, so that neither the order of its terms nor taking one back can change it. It is held as
 * doubles whose digits do not overlap (Shewchuk, 1997).
 */
final class ExactSum {
    private double[] parts = new double[2];
    private int size;

    /** Terms that doubles could overflow on, or do not hold. */
    private BigDecimal rest = BigDecimal.ZERO;

    /** The term must be far enough from the limits of a double that sums cannot reach them. */
    void add(double term) {
        double carry = term;
        int kept = 0;
        for (int i = 0; i < size; i++) {
            double sum = carry + parts[i];
            double share = sum - carry;
            double lost = (carry - (sum - share)) + (parts[i] - share);
            if (lost != 0) {
                parts[kept++] = lost;
            }
            carry = sum;
        }
        if (kept == parts.length) {
            parts = Arrays.copyOf(parts, 2 * kept);
        }
        parts[kept] = carry;
        size = kept + 1;
    }

    void add(BigDecimal term) {
        rest = rest.add(term);
    }

    void add(ExactSum other) {
        for (int i = 0; i < other.size; i++) {
            add(other.parts[i]);
        }
        add(other.rest);
    }

    BigDecimal exact() {
        BigDecimal total = rest;
        for (int i = 0; i < size; i++) {
            total = total.add(new BigDecimal(parts[i]));
        }
        return total;
    }

    double rounded() {
        // One addition rounds correctly by itself.
        return size <= 2 && rest.signum() == 0
                ? (size > 0 ? parts[0] : 0) + (size > 1 ? parts[1] : 0)
                : exact().doubleValue();
    }

    void save(StateWriter state) {
        state.number(size);
        for (int i = 0; i < size; i++) {
            state.real(parts[i]);
        }
        state.text(rest.signum() == 0 ? "" : rest.toString());
    }

    void restore(StateReader state) {
        for (int left = state.count(); left > 0; left--) {
            add(state.real());
        }
        String digits = state.text();
        rest = digits.isEmpty() ? BigDecimal.ZERO : new BigDecimal(digits);
    }
}
