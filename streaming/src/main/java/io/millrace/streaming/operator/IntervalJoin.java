package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Pairs the rows of two streams whose times lie close. Each row is kept for as long as a partner can still come. */
public final class IntervalJoin implements Operator {
    private static final int LEFT = 0;
    private static final int RIGHT = 1;
    private static final Comparator<Held> BY_TIME =
            Comparator.<Held>comparingLong(held -> held.time).thenComparingLong(held -> held.serial);

    private final Pairing pairing;
    private final long least;
    private final long most;
    private final long unit;
    private final List<Side> sides = List.of(new Side(), new Side());
    private long serial;

    private static final class Held {
        private final long time;
        private final long serial;
        private final Value[] row;
        private boolean matched;

        Held(long time, long serial, Value[] row) {
            this.time = time;
            this.serial = serial;
            this.row = row;
        }
    }

    private static final class Side {
        private final TreeSet<Held> all = new TreeSet<>(BY_TIME);
        private final Map<RowKey, TreeSet<Held>> byKey = new HashMap<>();
    }

    /**
     * @param least the bounds of the right time less the left time, both included
     * @param unit what both times are rounded down to before they are compared
     */
    public IntervalJoin(Pairing pairing, long least, long most, long unit) {
        this.pairing = pairing;
        this.least = least;
        this.most = most;
        this.unit = unit;
    }

    @Override
    public void accept(int side, long time, Value[] row, Out out) {
        RowKey key = pairing.keyOf(side, row);
        Held arrived = hold(side, key, time, row);
        TreeSet<Held> others = key.hasNull() ? null : sides.get(1 - side).byKey.get(key);
        if (others == null) {
            return;
        }
        Held from = new Held(earliestPartner(side, time), Long.MIN_VALUE, row);
        Held to = new Held(latestPartner(side, time), Long.MAX_VALUE, row);
        for (Held other : others.subSet(from, to)) {
            other.matched = true;
            arrived.matched = true;
            out.emit(
                    Math.max(time, other.time),
                    side == LEFT ? pairing.pair(row, other.row) : pairing.pair(other.row, row));
        }
    }

    private long earliestPartner(int side, long time) {
        return time - Math.floorMod(time, unit) + (side == LEFT ? least : -most);
    }

    private long latestPartner(int side, long time) {
        return time - Math.floorMod(time, unit) + (side == LEFT ? most : -least) + unit - 1;
    }

    private Held hold(int side, RowKey key, long time, Value[] row) {
        Held held = new Held(time, serial++, row);
        sides.get(side).all.add(held);
        sides.get(side)
                .byKey
                .computeIfAbsent(key, absent -> new TreeSet<>(BY_TIME))
                .add(held);
        return held;
    }

    @Override
    public long advance(long watermark, Out out) {
        for (int side = LEFT; side <= RIGHT; side++) {
            Side rows = sides.get(side);
            while (!rows.all.isEmpty() && latestPartner(side, rows.all.first().time) < watermark) {
                Held expired = rows.all.first();
                rows.all.remove(expired);
                rows.byKey.computeIfPresent(pairing.keyOf(side, expired.row), (key, same) -> {
                    same.remove(expired);
                    return same.isEmpty() ? null : same;
                });
                if (side == LEFT && pairing.isOuter() && !expired.matched) {
                    out.emit(expired.time + Math.max(0, most), pairing.unmatched(expired.row));
                }
            }
        }
        // A row is known to be unmatched only when the last unit has ended, which is later than the time that it is
        // given.
        return watermark - (unit - 1);
    }

    @Override
    public boolean holdsEvents() {
        return sides.stream().anyMatch(side -> !side.all.isEmpty());
    }

    @Override
    public void save(StateWriter state) {
        for (Side side : sides) {
            state.number(side.all.size());
            side.all.forEach(held -> state.row(held.row).number(held.time).number(held.matched ? 1 : 0));
        }
    }

    @Override
    public void restore(StateReader state) {
        for (int side = LEFT; side <= RIGHT; side++) {
            for (int left = state.count(); left > 0; left--) {
                Value[] row = state.row();
                hold(side, pairing.keyOf(side, row), state.number(), row).matched = state.number() == 1;
            }
        }
    }
}
