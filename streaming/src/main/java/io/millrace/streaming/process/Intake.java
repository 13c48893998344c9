package io.millrace.streaming.process;

import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.event.Coercion;
import io.millrace.streaming.event.EventDecoder;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Decodes an input's messages, and fills in the fields that describe their delivery. */
public final class Intake {
    private static final String ENQUEUED = "EventEnqueuedUtcTime";

    private final InputSpec input;
    private final EventDecoder decoder;
    private final int enqueued;
    private final int processed;
    private final int partitionId;
    private final int device;

    public Intake(InputSpec input) {
        List<String> names = Field.names(input.fields());
        this.input = input;
        this.decoder = new EventDecoder(input.fields(), false);
        this.enqueued = names.indexOf(ENQUEUED);
        this.processed = names.indexOf("EventProcessedUtcTime");
        this.partitionId = input.fields().indexOf(new Field("PartitionId", FieldType.TEXT));
        this.device = names.indexOf("IoTHub");
    }

    String name() {
        return input.name();
    }

    public Batch decode(
            String partition,
            List<Message> messages,
            String position,
            Map<String, String> remember,
            long backlog,
            long now) {
        EventDecoder.Decoded decoded = new EventDecoder.Decoded();
        long[] arrivals = new long[messages.size()];
        long bytes = 0;
        for (Message message : messages) {
            int first = decoded.rows().size();
            decoder.decode(message.body(), decoded);
            bytes += message.body().length;
            int end = decoded.rows().size();
            arrivals = end > arrivals.length ? Arrays.copyOf(arrivals, 2 * end) : arrivals;
            for (int i = first; i < end; i++) {
                arrivals[i] = message.arrival();
                describe(decoded.rows().get(i), message, partition, now);
            }
        }
        return new Batch(partition, decoded.rows(), arrivals, decoded.rejects(), bytes, position, remember, backlog);
    }

    private void describe(Value[] row, Message message, String partition, long now) {
        boolean live = message.arrival() != Message.NO_ARRIVAL;
        if (enqueued >= 0 && (live || row[enqueued].isNull())) {
            row[enqueued] = Micros.value(live ? message.arrival() : now);
        }
        if (processed >= 0 && (live || row[processed].isNull())) {
            row[processed] = Micros.value(now);
        }
        if (partitionId >= 0 && row[partitionId].isNull()) {
            row[partitionId] = TextValue.of(partition);
        }
        if (device >= 0
                && message.device() != null
                && input.fields().get(device).type() == FieldType.RECORD) {
            try {
                row[device] = Coercion.to(input.fields().get(device), message.device());
            } catch (MError declaredOtherwise) {
                row[device] = Value.NULL;
            }
        }
    }

    /** A file has no arrival times, so they are taken from each event's own field, which an export from a hub has. */
    Batch replayed(List<Message> messages, long now) {
        List<Message> timed = !input.time().usesArrival()
                ? messages
                : messages.stream().flatMap(Intake::withArrivals).toList();
        return decode("0", timed, "", Map.of(), 1, now);
    }

    private static Stream<Message> withArrivals(Message message) {
        List<RecordValue> events = EventDecoder.records(message.body());
        if (message.arrival() != Message.NO_ARRIVAL
                || events.isEmpty()
                || events.stream().anyMatch(event -> event.getOrNull(ENQUEUED).isNull())) {
            return Stream.of(message);
        }
        Field field = new Field(ENQUEUED, FieldType.DATETIME);
        try {
            return events.stream()
                    .map(event -> new Message(
                            JsonWriter.toJson(event).getBytes(StandardCharsets.UTF_8),
                            Micros.of(Coercion.to(field, event.get(ENQUEUED)))))
                    .toList()
                    .stream();
        } catch (MError notATime) {
            return Stream.of(message);
        }
    }
}
