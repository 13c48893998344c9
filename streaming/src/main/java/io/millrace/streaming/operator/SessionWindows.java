package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.Micros;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A row for each run of a key's events that has no long gap. */
public final class SessionWindows implements Operator {
    private final Grouping grouping;
    private final long timeout;
    private final long maxDuration;
    private final Timeline waiting = new Timeline();
    private final Map<RowKey, Open> sessions = new HashMap<>();

    /** Each session is queued once, at or before its end. An end only moves later. */
    private final Timeline due = new Timeline();

    private final class Open {
        private final long start;
        private final Grouping.Totals totals = grouping.new Totals(false);
        private long last;

        Open(long start, long last) {
            this.start = start;
            this.last = last;
        }

        long end() {
            return Math.min(last + timeout, Micros.roundUp(start + maxDuration, maxDuration));
        }
    }

    public SessionWindows(Grouping grouping, long timeout, long maxDuration) {
        this.grouping = grouping;
        this.timeout = timeout;
        this.maxDuration = maxDuration;
    }

    @Override
    public void accept(int side, long time, Value[] row, Out out) {
        waiting.add(time, row);
    }

    @Override
    public long advance(long watermark, Out out) {
        for (long now = next(); now < watermark; now = next()) {
            // An event at the very end of a window still belongs to it, so events go first.
            for (Value[] row : waiting.take(now)) {
                RowKey key = grouping.keyOf(row);
                Open known = sessions.get(key);
                Open session = known == null ? open(key, now, now) : known;
                session.last = now;
                session.totals.add(row);
            }
            for (RowKey key : due.take(now).stream().map(RowKey::new).sorted().toList()) {
                closeIfOver(key, now, out);
            }
        }
        return watermark;
    }

    private long next() {
        return Math.min(waiting.first(), due.first());
    }

    private Open open(RowKey key, long start, long last) {
        Open session = new Open(start, last);
        sessions.put(key, session);
        due.add(session.end(), key.values());
        return session;
    }

    private void closeIfOver(RowKey key, long now, Out out) {
        Open session = Objects.requireNonNull(sessions.get(key));
        if (session.end() > now) {
            due.add(session.end(), key.values());
            return;
        }
        sessions.remove(key);
        if (!session.totals.isEmpty()) {
            session.totals.emit(key, now, out);
        }
        if (session.last + timeout > now) {
            open(key, now, session.last);
        }
    }

    @Override
    public boolean holdsEvents() {
        return !waiting.isEmpty() || !sessions.isEmpty();
    }

    @Override
    public void save(StateWriter state) {
        waiting.save(state);
        state.number(sessions.size());
        sessions.forEach((key, session) -> session.totals.save(
                state.row(key.values()).number(session.start).number(session.last)));
    }

    @Override
    public void restore(StateReader state) {
        waiting.restore(state);
        for (int left = state.count(); left > 0; left--) {
            open(new RowKey(state.row()), state.number(), state.number()).totals.restore(state);
        }
    }
}
