package io.millrace.streaming.run;

import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.definition.InputKind;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.event.Field;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a stream is doing, as of its last commit.
 *
 * @param state {@code stopped}, {@code starting}, {@code running} or {@code failed}
 * @param node the server that runs it
 * @param error why it has failed; empty otherwise
 */
public record StreamStatus(
        String name,
        String state,
        @Nullable String node,
        @Nullable Instant since,
        String error,
        List<Input> inputs,
        List<Output> outputs,
        long runtimeErrors) {
    /**
     * @param backlog what waits to be read: bytes of HTTP requests and files, and otherwise messages
     * @param lagSeconds how far the watermark is behind the clock
     * @param problem why the source cannot be read just now
     */
    public record Input(
            String name,
            String type,
            long events,
            long bytes,
            double eventsPerSecond,
            long backlog,
            @Nullable Instant watermark,
            @Nullable Double lagSeconds,
            long late,
            long outOfOrder,
            long early,
            long dropped,
            String problem) {
        public Input withProblem(String text) {
            return new Input(
                    name,
                    type,
                    events,
                    bytes,
                    eventsPerSecond,
                    backlog,
                    watermark,
                    lagSeconds,
                    late,
                    outOfOrder,
                    early,
                    dropped,
                    text);
        }
    }

    public record Output(String name, long rows, List<Field> fields) {}

    static StreamStatus of(
            String name, String state, String error, StreamPlan plan, LiveCommit commit, LiveStore store) {
        boolean running = state.equals("running");
        LiveCommit.LeaseHolder lease = running ? commit.lease() : null;
        List<Input> inputs = plan.inputs().values().stream()
                .map(input -> input(input, commit, store, running))
                .toList();
        List<Output> outputs = plan.outputs().entrySet().stream()
                .map(output -> new Output(
                        output.getKey(),
                        Optional.ofNullable(commit.tables().get(output.getKey()))
                                .map(LiveTable::rows)
                                .orElse(0L),
                        output.getValue().fields()))
                .toList();
        return new StreamStatus(
                name,
                state,
                lease == null ? null : lease.node(),
                lease == null ? null : Micros.instant(lease.since()),
                error,
                inputs,
                outputs,
                Optional.ofNullable(commit.tables().get(LiveCommit.ERRORS))
                        .map(LiveTable::next)
                        .orElse(0L));
    }

    private static Input input(InputSpec input, LiveCommit commit, LiveStore store, boolean running) {
        LiveCommit.InputState saved = commit.inputs().getOrDefault(input.identity(), LiveCommit.InputState.NEW);
        LiveCommit.Counts counts = saved.counts();
        boolean timed = saved.watermark() > Micros.DAWN;
        return new Input(
                input.name(),
                input.kind().label(),
                counts.events(),
                counts.bytes(),
                running ? saved.eventsPerSecond() : 0,
                input.kind() == InputKind.HTTP
                        ? Math.max(
                                0,
                                store.inbox(input.name()).head().bytes()
                                        - HttpIntake.markOf(commit, input).bytes())
                        : saved.backlog(),
                timed ? Micros.instant(saved.watermark()) : null,
                timed ? Math.max(0, store.now() - saved.watermark()) / (double) Micros.SECOND : null,
                counts.late(),
                counts.outOfOrder(),
                counts.early(),
                counts.dropped(),
                running ? saved.problem() : "");
    }
}
