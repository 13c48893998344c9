package io.millrace.streaming.process;

import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.PlanNode;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.operator.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A stream's whole state, and every change to it. Times are given to it, in microseconds. */
public final class Processor {
    /** How far one partition may run ahead of another that still has events waiting. */
    private static final long MOST_DRIFT = 60 * Micros.SECOND;

    private final StreamPlan plan;
    private final Pipeline pipeline;
    private final Pipeline.Listener listener;
    private final Map<String, InputClock> clocks = new LinkedHashMap<>();

    /** Inputs whose events meet, and so share a watermark. */
    private final List<Set<String>> groups = new ArrayList<>();

    private final Journal journal;

    public Processor(StreamPlan plan, Map<String, PlanNode> outputs, Pipeline.Listener listener) {
        this.plan = plan;
        this.listener = listener;
        this.pipeline = new Pipeline(plan, outputs, listener);
        this.journal = new Journal(plan, pipeline);
        plan.inputs().values().stream().filter(input -> !input.isTable()).forEach(input -> {
            clocks.put(input.name(), new InputClock(input));
            groups.add(Set.of(input.name()));
        });
        for (PlanNode output : outputs.values()) {
            Set<String> meeting = plan.inputsOf(output.name());
            List<Set<String>> joined = groups.stream()
                    .filter(group -> !Collections.disjoint(group, meeting))
                    .toList();
            groups.removeAll(joined);
            groups.add(joined.stream().flatMap(Set::stream).collect(Collectors.toSet()));
        }
    }

    public Journal journal() {
        return journal;
    }

    /** Takes one read of an input. Its first read must name all its partitions. */
    public void process(String name, List<Batch> batches, long readAt) {
        InputSpec input = Objects.requireNonNull(plan.inputs().get(name));
        InputClock clock = clock(name);
        for (Batch batch : batches) {
            InputClock.Lane lane = clock.lane(batch.partition());
            batch.rejects().forEach(reject -> listener.error(name, reject.reason(), reject.data()));
            admit(input, lane, batch, readAt);
            journal.remember(input, batch.remember());
            lane.position = batch.position();
            lane.backlog = batch.backlog();
            int size = batch.rows().size();
            if (size > 0 || batch.bytes() > 0) {
                clock.heard(
                        lane, batch.bytes(), size == 0 ? InputClock.NO_ARRIVAL : batch.arrivals()[size - 1], readAt);
            } else if (batch.backlog() == 0) {
                clock.foundEmpty(lane, readAt);
            }
        }
        advance();
    }

    private void admit(InputSpec input, InputClock.Lane lane, Batch batch, long readAt) {
        InputClock clock = clock(input.name());
        Operator.Out entrance = pipeline.entrance(input.name());
        int field = input.time().field();
        for (int i = 0; i < batch.rows().size(); i++) {
            Value[] row = batch.rows().get(i);
            long arrival = batch.arrivals()[i];
            if (field >= 0 && row[field].isNull()) {
                entrance.reject("The event has no '" + input.fields().get(field).name() + "', which is its time.", row);
                continue;
            }
            long written = field >= 0 ? Micros.of(row[field]) : arrival == InputClock.NO_ARRIVAL ? readAt : arrival;
            long floor = clock.floor(lane);
            long time = clock.stamp(lane, written, arrival);
            if (time == InputClock.EARLY) {
                entrance.reject(
                        "The event's time is too far after its arrival at " + Micros.instant(arrival)
                                + ". Check the sender's clock, or raise 'early'.",
                        row);
            } else if (time != InputClock.DROPPED) {
                journal.event(input.name(), time, floor, row);
                pipeline.enter(entrance, time, floor, row);
            }
        }
    }

    /** Replaces the rows of an entity input. */
    public void load(String input, List<Value[]> rows) {
        pipeline.load(input, rows);
        journal.abandon();
    }

    /** Says that an input will never give another event. */
    public void finish(String input) {
        clock(input).lane("");
        clock(input).lanes().values().forEach(lane -> lane.watermark = Micros.END);
        advance();
    }

    private void advance() {
        boolean moved = false;
        for (Set<String> group : groups) {
            long watermark = watermarkOf(group);
            for (String input : group) {
                moved |= watermark > clock(input).watermark();
                clock(input).raiseWatermark(watermark);
            }
        }
        if (moved) {
            Map<String, Long> watermarks = new LinkedHashMap<>();
            clocks.forEach((name, clock) -> watermarks.put(name, clock.watermark()));
            journal.advance(watermarks);
            pipeline.advance(watermarks);
        }
    }

    /** The watermark of the slowest partition that is not idle. If all are idle, that of the fastest. */
    private long watermarkOf(Set<String> group) {
        if (group.stream().anyMatch(input -> clock(input).lanes().isEmpty())) {
            return Micros.DAWN;
        }
        return lanesOf(group)
                .filter(lane -> !lane.idle)
                .mapToLong(lane -> lane.watermark)
                .min()
                .orElseGet(() ->
                        lanesOf(group).mapToLong(lane -> lane.watermark).max().orElse(Micros.DAWN));
    }

    private Stream<InputClock.Lane> lanesOf(Set<String> group) {
        return group.stream().flatMap(input -> clock(input).lanes().values().stream());
    }

    /** The partitions of an input that should wait for others to catch up, since reading on would only add state. */
    public Set<String> tooFarAhead(String input) {
        long slowest = groups.stream()
                .filter(group -> group.contains(input) && pipeline.isStateful())
                .flatMap(this::lanesOf)
                .filter(lane -> lane.backlog > 0)
                .mapToLong(lane -> lane.watermark)
                .min()
                .orElse(Micros.END);
        return clock(input).lanes().entrySet().stream()
                .filter(lane -> lane.getValue().watermark > slowest + MOST_DRIFT)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** How far an input's own events have come. */
    public long progressOf(String input) {
        return lanesOf(Set.of(input)).mapToLong(lane -> lane.watermark).min().orElse(Micros.DAWN);
    }

    public LiveCommit.Counts counts(String input) {
        return clock(input).counts();
    }

    public LiveCommit.InputState save(String input, double eventsPerSecond, String problem) {
        return clock(input).save(eventsPerSecond, problem);
    }

    /** Call it after the journal is restored. */
    public void restore(Map<String, LiveCommit.InputState> inputs) {
        clocks.values().forEach(clock -> clock.restore(inputs));
        pipeline.reached()
                .forEach((step, watermark) -> plan.inputsOf(step).stream()
                        .filter(clocks::containsKey)
                        .forEach(input -> clock(input).raiseWatermark(watermark)));
        // An input that an edit has added must not reopen windows that were closed without it.
        for (Set<String> group : groups) {
            long reached = group.stream()
                    .mapToLong(input -> clock(input).watermark())
                    .max()
                    .orElse(Micros.DAWN);
            group.forEach(input -> clock(input).raiseWatermark(reached));
        }
    }

    private InputClock clock(String input) {
        return Objects.requireNonNull(clocks.get(input));
    }
}
