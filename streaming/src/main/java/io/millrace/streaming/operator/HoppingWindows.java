package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.Micros;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Hopping windows, of which tumbling and snapshot windows are special cases. Time is cut into panes that no window's
 * edge divides, so each event is added once however many windows hold it.
 */
public final class HoppingWindows implements Operator {
    private final Grouping grouping;
    private final long size;
    private final long hop;
    private final long offset;
    private final long pane;
    private final TreeMap<Long, Map<RowKey, Grouping.Totals>> panes = new TreeMap<>();

    /** Every window that ends before this has been emitted. */
    private long done = Micros.DAWN;

    public HoppingWindows(Grouping grouping, long size, long hop, long offset) {
        this.grouping = grouping;
        this.size = size;
        this.hop = hop;
        this.offset = offset;
        this.pane = BigInteger.valueOf(size).gcd(BigInteger.valueOf(hop)).longValue();
    }

    @Override
    public void accept(int side, long time, Value[] row, Out out) {
        Map<RowKey, Grouping.Totals> groups = panes.computeIfAbsent(endAtOrAfter(time, pane), end -> new HashMap<>());
        groups.computeIfAbsent(grouping.keyOf(row), key -> grouping.new Totals(false))
                .add(row);
    }

    @Override
    public boolean takesLate(long time, long watermark) {
        return endAtOrAfter(time, hop) >= watermark;
    }

    private long endAtOrAfter(long time, long step) {
        return Micros.roundUp(time - offset, step) + offset;
    }

    @Override
    public long advance(long watermark, Out out) {
        while (!panes.isEmpty()) {
            long end = endAtOrAfter(Math.max(done, panes.firstKey()), hop);
            if (end >= watermark) {
                break;
            }
            merged(panes.subMap(end - size, false, end, true).values()).entrySet().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .forEach(group -> group.getValue().emit(group.getKey(), end, out));
            done = end + 1;
            panes.headMap(Math.min(end, end + hop - size), true).clear();
        }
        return watermark;
    }

    private Map<RowKey, Grouping.Totals> merged(Collection<Map<RowKey, Grouping.Totals>> parts) {
        if (parts.size() == 1) {
            return parts.iterator().next();
        }
        Map<RowKey, Grouping.Totals> groups = new HashMap<>();
        parts.forEach(part ->
                part.forEach((key, totals) -> groups.computeIfAbsent(key, absent -> grouping.new Totals(false))
                        .merge(totals)));
        return groups;
    }

    @Override
    public boolean holdsEvents() {
        return !panes.isEmpty();
    }

    @Override
    public void save(StateWriter state) {
        state.number(done).number(panes.size());
        panes.forEach((end, groups) -> {
            state.number(end).number(groups.size());
            groups.forEach((key, totals) -> totals.save(state.row(key.values())));
        });
    }

    @Override
    public void restore(StateReader state) {
        done = state.number();
        for (int left = state.count(); left > 0; left--) {
            Map<RowKey, Grouping.Totals> groups = new HashMap<>();
            panes.put(state.number(), groups);
            for (int keys = state.count(); keys > 0; keys--) {
                groups.put(new RowKey(state.row()), grouping.new Totals(false).restore(state));
            }
        }
    }
}
