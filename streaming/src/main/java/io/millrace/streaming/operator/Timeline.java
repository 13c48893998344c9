package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.Micros;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Rows in the order of their times. */
final class Timeline {
    private final TreeMap<Long, List<Value[]>> rows = new TreeMap<>();

    void add(long time, Value[] row) {
        rows.computeIfAbsent(time, key -> new ArrayList<>(1)).add(row);
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    /** The earliest time. With no rows, a time that no watermark reaches. */
    long first() {
        return rows.isEmpty() ? 2 * Micros.END : rows.firstKey();
    }

    /** Removes the rows of one instant. */
    List<Value[]> take(long time) {
        return Objects.requireNonNullElse(rows.remove(time), List.of());
    }

    void forEach(Consumer<Value[]> action) {
        rows.values().forEach(list -> list.forEach(action));
    }

    void save(StateWriter state) {
        state.number(rows.size());
        rows.forEach((time, list) -> {
            state.number(time).number(list.size());
            list.forEach(state::row);
        });
    }

    void restore(StateReader state) {
        for (int times = state.count(); times > 0; times--) {
            long time = state.number();
            for (int left = state.count(); left > 0; left--) {
                add(time, state.row());
            }
        }
    }
}
