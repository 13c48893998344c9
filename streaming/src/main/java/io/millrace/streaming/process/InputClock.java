package io.millrace.streaming.process;

import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.TimePolicy;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gives one input's events their times, and keeps a watermark for each of its partitions. */
final class InputClock {
    static final long DROPPED = Long.MIN_VALUE;
    static final long EARLY = Long.MIN_VALUE + 1;
    static final long NO_ARRIVAL = Long.MIN_VALUE;

    /** How long after its arrival time an event may still turn up, from this machine and from a broker. */
    private static final long LOCAL_TRANSIT = Micros.SECOND / 4;

    private static final long BROKER_TRANSIT = 5 * Micros.SECOND;

    private final InputSpec input;
    private final TimePolicy policy;
    private final Map<String, Lane> lanes = new LinkedHashMap<>();
    private long watermark = Micros.DAWN;
    private long events;
    private long bytes;
    private long late;
    private long outOfOrder;
    private long early;
    private long dropped;

    /** One partition. */
    static final class Lane {
        String position = "";
        long watermark = Micros.DAWN;
        long delay;
        long backlog;
        long quietSince = Micros.END;
        boolean idle;
    }

    InputClock(InputSpec input) {
        this.input = input;
        this.policy = input.time();
    }

    Lane lane(String partition) {
        return lanes.computeIfAbsent(partition, name -> new Lane());
    }

    Map<String, Lane> lanes() {
        return lanes;
    }

    long watermark() {
        return watermark;
    }

    void raiseWatermark(long to) {
        watermark = Math.max(watermark, to);
    }

    /** The time before which an event of a partition is out of order. */
    long floor(Lane lane) {
        return Math.max(lane.watermark, watermark);
    }

    /**
     * An event's time, or {@link #DROPPED} or {@link #EARLY}. It is below the {@link #floor} only under {@code error}.
     */
    long stamp(Lane lane, long written, long arrival) {
        events++;
        long time = written;
        boolean wasLate = false;
        if (!policy.usesArrival() && arrival != NO_ARRIVAL) {
            if (time - arrival > policy.early()) {
                early++;
                dropped++;
                return EARLY;
            }
            wasLate = time < arrival - policy.late();
            time = Math.max(time, arrival - policy.late());
        }
        // An event that is timed by its arrival at Millrace cannot be late.
        boolean behind = (!policy.usesArrival() || isBrokered()) && (wasLate || time < floor(lane));
        if (behind) {
            late += wasLate ? 1 : 0;
            outOfOrder += wasLate ? 0 : 1;
            if (policy.onLate() == TimePolicy.OnLate.DROP) {
                dropped++;
                return DROPPED;
            }
        }
        time = Math.max(time, floor(lane));
        lane.watermark = Math.max(lane.watermark, time - policy.outOfOrder());
        return behind && policy.onLate() == TimePolicy.OnLate.ERROR ? written : time;
    }

    /** Notes that a partition gave messages. */
    void heard(Lane lane, long size, long lastArrival, long now) {
        bytes += size;
        lane.idle = false;
        lane.quietSince = Micros.END;
        lane.delay = isBrokered() && lastArrival != NO_ARRIVAL ? Math.max(0, now - lastArrival) : 0;
    }

    /** Notes that a partition had nothing left to read. Only then may the wall clock move its watermark. */
    void foundEmpty(Lane lane, long now) {
        lane.quietSince = Math.min(lane.quietSince, now);
        lane.idle = now - lane.quietSince >= policy.idle();
        long tolerance = policy.usesArrival() ? policy.outOfOrder() : policy.late();
        if (tolerance != TimePolicy.NEVER) {
            long nextArrival = now - lane.delay - (isBrokered() ? BROKER_TRANSIT : LOCAL_TRANSIT);
            lane.watermark = Math.max(lane.watermark, nextArrival - tolerance);
        }
    }

    private boolean isBrokered() {
        return input.kind().isBrokered();
    }

    LiveCommit.InputState save(double eventsPerSecond, String problem) {
        Map<String, LiveCommit.PartitionState> partitions = new LinkedHashMap<>();
        lanes.forEach((name, lane) ->
                partitions.put(name, new LiveCommit.PartitionState(lane.position, lane.watermark, lane.delay)));
        long backlog = lanes.values().stream().mapToLong(lane -> lane.backlog).sum();
        return new LiveCommit.InputState(watermark, partitions, counts(), eventsPerSecond, backlog, problem);
    }

    LiveCommit.Counts counts() {
        return new LiveCommit.Counts(events, bytes, late, outOfOrder, early, dropped);
    }

    void restore(Map<String, LiveCommit.InputState> inputs) {
        LiveCommit.InputState saved = inputs.get(input.identity());
        if (saved == null) {
            return;
        }
        watermark = saved.watermark();
        saved.partitions().forEach((name, partition) -> {
            Lane lane = lane(name);
            lane.position = partition.position();
            lane.watermark = partition.watermark();
            lane.delay = partition.delay();
        });
        events = saved.counts().events();
        bytes = saved.counts().bytes();
        late = saved.counts().late();
        outOfOrder = saved.counts().outOfOrder();
        early = saved.counts().early();
        dropped = saved.counts().dropped();
    }
}
