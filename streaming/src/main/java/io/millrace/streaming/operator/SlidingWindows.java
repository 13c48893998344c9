package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Emits a row for a key whenever one of its events enters or leaves the window, unless the window is then empty. */
public final class SlidingWindows extends Trailing {
    public SlidingWindows(Grouping grouping, long size) {
        super(grouping, size);
    }

    @Override
    boolean counts(long time, Value[] row, Out out) {
        return true;
    }

    @Override
    void moved(long now, List<Value[]> entered, List<Value[]> left, Out out) {
        Set<RowKey> changed = new TreeSet<>();
        entered.forEach(row -> changed.add(grouping.keyOf(row)));
        left.forEach(row -> changed.add(grouping.keyOf(row)));
        for (RowKey key : changed) {
            Grouping.Totals totals = totalsOf(key);
            if (totals != null) {
                totals.emit(key, now, out);
            }
        }
    }
}
