package io.millrace.server.streams;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.millrace.streaming.run.StreamStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToDoubleFunction;

/** One stream's status as meters. They exist only on the node that runs it, so sums over nodes are right. */
final class StreamMeters implements AutoCloseable {
    private record Reading(Meter meter, AtomicReference<Double> value) {}

    private final MeterRegistry registry;
    private final Tags tags;
    private final Map<List<Object>, Reading> readings = new HashMap<>();

    StreamMeters(MeterRegistry registry, String workspace, String stream) {
        this.registry = registry;
        this.tags = Tags.of("workspace", workspace, "stream", stream);
    }

    synchronized void show(StreamStatus status) {
        set("errors", tags, true, status.runtimeErrors());
        status.outputs().forEach(output -> set("rows", tags.and("output", output.name()), true, output.rows()));
        for (StreamStatus.Input input : status.inputs()) {
            Tags own = tags.and("input", input.name());
            Map.of(
                            "events",
                            input.events(),
                            "bytes",
                            input.bytes(),
                            "late",
                            input.late(),
                            "out.of.order",
                            input.outOfOrder(),
                            "dropped",
                            input.dropped())
                    .forEach((name, count) -> set(name, own, true, count));
            set("throughput", own, false, input.eventsPerSecond());
            set("backlog", own, false, input.backlog());
            set("lag.seconds", own, false, Objects.requireNonNullElse(input.lagSeconds(), Double.NaN));
            set("input.up", own, false, input.problem().isEmpty() ? 1 : 0);
        }
    }

    private void set(String name, Tags own, boolean counts, double value) {
        readings.computeIfAbsent(List.of(name, own), key -> {
                    AtomicReference<Double> held = new AtomicReference<>(value);
                    ToDoubleFunction<AtomicReference<Double>> read =
                            reference -> Objects.requireNonNull(reference.get());
                    String full = "millrace.stream." + name;
                    return new Reading(
                            counts
                                    ? FunctionCounter.builder(full, held, read)
                                            .tags(own)
                                            .register(registry)
                                    : Gauge.builder(full, held, read).tags(own).register(registry),
                            held);
                })
                .value()
                .set(value);
    }

    @Override
    public synchronized void close() {
        readings.values().forEach(reading -> registry.remove(reading.meter()));
        readings.clear();
    }
}
