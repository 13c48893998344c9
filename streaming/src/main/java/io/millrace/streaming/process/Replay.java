package io.millrace.streaming.process;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.PlanNode;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.event.EventDecoder;
import io.millrace.workspaces.DefinitionException;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a plan over messages that have an end. Call it inside {@link Evaluation#run}. */
public final class Replay {
    private static final int ROWS_AT_ONCE = 1000;

    private Replay() {}

    /** Messages as the rows of an entity input. */
    public static List<Value[]> table(InputSpec input, Cursor<Message> messages) {
        EventDecoder decoder = new EventDecoder(input.fields(), false);
        EventDecoder.Decoded decoded = new EventDecoder.Decoded();
        messages.forEach(message -> decoder.decode(message.body(), decoded));
        DefinitionException.throwIfAny(decoded.rejects().stream()
                .limit(1)
                .map(reject -> "input '" + input.name() + "': " + reject.reason() + " It is in " + reject.data() + ".")
                .toList());
        return decoded.rows();
    }

    /**
     * @param messages for each input of events that the outputs need
     * @param tables the rows of each entity input that they need
     * @param now the time of an event that has neither a timestamp nor an EventEnqueuedUtcTime
     * @return what was counted of each input
     */
    public static Map<String, LiveCommit.Counts> run(
            StreamPlan plan,
            Map<String, PlanNode> outputs,
            Map<String, Cursor<Message>> messages,
            Map<String, List<Value[]>> tables,
            long now,
            Pipeline.Listener listener) {
        Processor processor = new Processor(plan, outputs, listener);
        tables.forEach(processor::load);
        Map<String, Intake> open = new LinkedHashMap<>();
        messages.keySet()
                .forEach(input -> open.put(
                        input, new Intake(Objects.requireNonNull(plan.inputs().get(input)))));
        while (!open.isEmpty()) {
            // The input that is furthest behind goes next, so that joins hold no more than their bounds.
            Intake next = Collections.min(
                    open.values(), Comparator.comparingLong(intake -> processor.progressOf(intake.name())));
            Cursor<Message> source = Objects.requireNonNull(messages.get(next.name()));
            List<Message> some = Stream.generate(source::next)
                    .limit(ROWS_AT_ONCE)
                    .takeWhile(Objects::nonNull)
                    .toList();
            processor.process(next.name(), List.of(next.replayed(some, now)), now);
            if (some.size() < ROWS_AT_ONCE) {
                processor.finish(next.name());
                open.remove(next.name());
            }
        }
        return messages.keySet().stream().collect(Collectors.toMap(input -> input, processor::counts));
    }
}
