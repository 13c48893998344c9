package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Aggregates over (now − size, now], where now moves from one instant to the next at which a row enters or leaves. */
abstract class Trailing implements Operator {
    final Grouping grouping;
    private final long size;
    private final Timeline waiting = new Timeline();
    private final Timeline inside = new Timeline();
    private final Map<RowKey, Grouping.Totals> groups = new HashMap<>();

    Trailing(Grouping grouping, long size) {
        this.grouping = grouping;
        this.size = size;
    }

    /** Whether a row takes part in the aggregates. */
    abstract boolean counts(long time, Value[] row, Out out);

    /** Called once the totals are those of an instant. */
    abstract void moved(long now, List<Value[]> entered, List<Value[]> left, Out out);

    Grouping.@Nullable Totals totalsOf(RowKey key) {
        return groups.get(key);
    }

    @Override
    public final void accept(int side, long time, Value[] row, Out out) {
        waiting.add(time, row);
    }

    @Override
    public final long advance(long watermark, Out out) {
        for (long now = next(); now < watermark; now = next()) {
            List<Value[]> left = inside.take(now - size);
            for (Value[] row : left) {
                groups.computeIfPresent(grouping.keyOf(row), (key, totals) -> {
                    totals.remove(row);
                    return totals.isEmpty() ? null : totals;
                });
            }
            List<Value[]> entered = waiting.take(now);
            for (Value[] row : entered) {
                if (counts(now, row, out)) {
                    inside.add(now, row);
                    count(row);
                }
            }
            moved(now, entered, left, out);
        }
        return watermark;
    }

    private long next() {
        return Math.min(waiting.first(), inside.first() + size);
    }

    private void count(Value[] row) {
        groups.computeIfAbsent(grouping.keyOf(row), key -> grouping.new Totals(true))
                .add(row);
    }

    @Override
    public final boolean holdsEvents() {
        return !waiting.isEmpty() || !inside.isEmpty();
    }

    @Override
    public final void save(StateWriter state) {
        waiting.save(state);
        inside.save(state);
    }

    @Override
    public final void restore(StateReader state) {
        waiting.restore(state);
        inside.restore(state);
        inside.forEach(this::count);
    }
}
