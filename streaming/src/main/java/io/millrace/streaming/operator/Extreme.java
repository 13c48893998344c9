package io.millrace.streaming.operator;

import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;

/** The least or the greatest value of a window that no value ever leaves. */
final class Extreme implements Accumulator {
    private final boolean greatest;
    private Value best = Value.NULL;

    Extreme(boolean greatest) {
        this.greatest = greatest;
    }

    @Override
    public void add(Value value) {
        best = Ordering.extreme(best, value, greatest);
    }

    @Override
    public void remove(Value value) {
        throw new IllegalStateException("a sliding window keeps all its values");
    }

    @Override
    public void merge(Accumulator other) {
        if (!other.result().isNull()) {
            add(other.result());
        }
    }

    @Override
    public Value result() {
        return best;
    }

    @Override
    public void save(StateWriter state) {
        state.value(best);
    }

    @Override
    public void restore(StateReader state) {
        best = state.value();
    }
}
