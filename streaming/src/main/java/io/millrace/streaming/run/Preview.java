package io.millrace.streaming.run;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.PlanNode;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldDetection;
import io.millrace.streaming.input.EventSource;
import io.millrace.streaming.input.InputAccess;
import io.millrace.streaming.process.Message;
import io.millrace.streaming.process.Pipeline;
import io.millrace.streaming.process.Replay;
import io.millrace.workspaces.DefinitionException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a step makes of some events. All its windows are closed at the end, as in a replay. */
public record Preview(List<Field> fields, List<Value[]> rows, List<RuntimeError> errors) {
    private static final int MESSAGES = 200;
    private static final int MOST_ERRORS = 100;

    /**
     * Call it inside {@link Evaluation#run}.
     *
     * @param samples JSON for some inputs. The others give their newest messages
     * @param limit how many of the last rows to give
     */
    public static Preview of(
            StreamPlan draft,
            String step,
            Map<String, byte[]> samples,
            int limit,
            LiveStore store,
            InputAccess access) {
        Map<String, List<Message>> fetched = new HashMap<>();
        Function<InputSpec, List<Message>> messagesOf = input -> fetched.computeIfAbsent(
                input.name(),
                name -> samples.containsKey(name)
                        ? List.of(new Message(samples.get(name), Message.NO_ARRIVAL))
                        : newest(input, store, access));
        StreamPlan plan = draft.nodes().containsKey(step)
                ? draft
                : draft.sibling(
                        draft.yaml(),
                        input -> StoredFields.of(input, access)
                                .or(() -> Optional.of(input)
                                        .filter(events -> !events.isTable() || samples.containsKey(events.name()))
                                        .map(messagesOf)
                                        .map(Preview::detect)));
        PlanNode node = plan.nodes().containsKey(step)
                ? plan.nodes().get(step)
                : plan.outputs().get(step);
        if (node == null) {
            plan.complete("The draft");
            throw StreamFailures.missing("step", step, plan.nodes().keySet());
        }
        Preview preview = new Preview(node.fields(), new ArrayList<>(), new ArrayList<>());
        Map<String, Cursor<Message>> events = new LinkedHashMap<>();
        Map<String, List<Value[]>> tables = new HashMap<>();
        for (String name : plan.inputsOf(node.name())) {
            InputSpec input = Objects.requireNonNull(plan.inputs().get(name));
            if (!input.isTable()) {
                events.put(name, Cursor.of(messagesOf.apply(input)));
            } else {
                tables.put(
                        name,
                        samples.containsKey(name)
                                ? Replay.table(input, Cursor.of(messagesOf.apply(input)))
                                : LookupTables.publishedRows(input, access));
            }
        }
        if (plan.isTable(node.name())) {
            tables.values().forEach(rows -> preview.rows().addAll(rows.subList(0, Math.min(limit, rows.size()))));
            return preview;
        }
        Deque<Value[]> last = new ArrayDeque<>();
        Replay.run(plan, Map.of(step, node), events, tables, store.now(), new Pipeline.Listener() {
            @Override
            public Consumer<Value[]> output(String name) {
                return row -> {
                    Evaluation.checkpoint();
                    last.addLast(row);
                    if (last.size() > limit) {
                        last.removeFirst();
                    }
                };
            }

            @Override
            public void error(String where, String message, String data) {
                if (preview.errors().size() < MOST_ERRORS) {
                    preview.errors().add(new RuntimeError(Micros.instant(store.now()), where, message, data));
                }
            }
        });
        preview.rows().addAll(last);
        return preview;
    }

    public static List<Field> detect(List<Message> messages) {
        return FieldDetection.of(messages.stream().map(Message::body).toList());
    }

    private static List<Message> newest(InputSpec input, LiveStore store, InputAccess access) {
        try {
            return EventSource.of(input, store, access).sample(MESSAGES);
        } catch (InterruptedException e) {
            throw new Fault(Fault.Reason.CANCELLED, "The preview was interrupted.");
        } catch (MashupException | DefinitionException known) {
            throw known;
        } catch (RuntimeException e) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "The input '" + input.name() + "' cannot be read: " + StreamFailures.describe(e));
        }
    }
}
