package io.millrace.streaming.run;

import io.millrace.connectors.retry.Retries;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.event.EventDecoder;
import io.millrace.streaming.input.EventSource;
import io.millrace.streaming.process.Batch;
import io.millrace.streaming.process.Intake;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The thread that reads and decodes one input. It waits while the stream is busy, and tries again after a failure. */
final class InputReader implements Runnable {
    private static final Retries RETRIES = Retries.forever(Duration.ofMillis(500), Duration.ofSeconds(15));
    private static final long RECHECK = 10 * Micros.SECOND;

    /** @param at when the read began */
    record Delivery(String input, List<Batch> batches, long at) {}

    private final InputSpec input;
    private final Supplier<EventSource> connector;
    private final Map<String, String> positions;
    private final Map<String, String> memory;
    private final BlockingQueue<Delivery> deliveries;
    private final LongSupplier clock;
    private final Intake intake;
    private final Thread thread;
    private volatile Set<String> held = Set.of();
    private volatile String problem = "";
    private volatile boolean stopped;
    private int failures;

    InputReader(
            InputSpec input,
            Supplier<EventSource> connector,
            Map<String, String> positions,
            Map<String, String> memory,
            BlockingQueue<Delivery> deliveries,
            LongSupplier clock) {
        this.input = input;
        this.connector = connector;
        this.positions = new HashMap<>(positions);
        this.memory = new LinkedHashMap<>(memory);
        this.deliveries = deliveries;
        this.clock = clock;
        this.intake = new Intake(input);
        this.thread = new Thread(this, "input " + input.name());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    void hold(Set<String> partitions) {
        held = partitions;
    }

    String problem() {
        return problem;
    }

    void stop() {
        stopped = true;
        thread.interrupt();
    }

    @Override
    public void run() {
        try {
            while (!stopped) {
                try (EventSource.Reading reading =
                        connector.get().open(Map.copyOf(positions), new LinkedHashMap<>(memory))) {
                    read(reading);
                } catch (RuntimeException | OutOfMemoryError | LinkageError failure) {
                    problem = StreamFailures.describe(failure);
                    Thread.sleep(RETRIES.pauseAfter(++failures).toMillis());
                }
            }
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
        }
    }

    private void read(EventSource.Reading reading) throws InterruptedException {
        for (long checked = clock.getAsLong(); !stopped; ) {
            long began = clock.getAsLong();
            if (began - checked > RECHECK) {
                // Making a connector checks its grants, which may be taken away while the stream runs.
                Objects.requireNonNull(connector.get());
                checked = began;
            }
            List<EventSource.Slice> slices = reading.poll(held);
            if (slices.isEmpty()) {
                continue;
            }
            deliveries.put(
                    new Delivery(input.name(), slices.stream().map(this::decode).toList(), began));
            for (EventSource.Slice slice : slices) {
                positions.put(slice.partition(), slice.position());
                slice.remember()
                        .forEach((key, value) -> memory.compute(key, (same, old) -> value.isEmpty() ? null : value));
            }
            problem = "";
            failures = 0;
        }
    }

    private Batch decode(EventSource.Slice slice) {
        Batch batch = intake.decode(
                slice.partition(),
                slice.messages(),
                slice.position(),
                slice.remember(),
                slice.backlog(),
                clock.getAsLong());
        if (!slice.lost().isEmpty()) {
            batch.rejects().add(new EventDecoder.Reject(slice.lost(), ""));
        }
        return batch;
    }
}
