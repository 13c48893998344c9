package io.millrace.history;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Measures refreshes. Every figure of the history passes through one of these meters. */
public final class RefreshMeters {
    private static final Path PROCESS_STATUS = Path.of("/proc/self/status");
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    private final MeterRegistry registry;
    private final Clock clock;
    private final String workspace;

    public RefreshMeters(MeterRegistry registry, Clock clock, String workspace) {
        this.registry = registry;
        this.clock = clock;
        this.workspace = workspace;
    }

    /** Starts measuring a piece of work, at the moment that it is queued. */
    public Measurement start(String dataflow, String entity) {
        return new Measurement(
                "millrace.refresh", Tags.of("workspace", workspace, "dataflow", dataflow, "entity", entity));
    }

    public Measurement startDelivery(String dataflow, String entity) {
        return new Measurement(
                "millrace.delivery", Tags.of("workspace", workspace, "dataflow", dataflow, "entity", entity));
    }

    public void found(Finding finding) {
        Tags tags = Tags.of("workspace", workspace, "dataflow", finding.dataflow(), "entity", finding.entity());
        if (finding.isTest()) {
            Tags test = tags.and(
                    "test", finding.kind(), "verdict", finding.verdict().label());
            registry.counter("millrace.refresh.tests", test).increment();
            registry.counter("millrace.refresh.tests.rows", test).increment(finding.count());
        } else {
            registry.counter("millrace.refresh.cell.errors", tags).increment(finding.count());
        }
    }

    public void runEnded(Status status, Duration duration) {
        registry.timer("millrace.refresh.run", "workspace", workspace, "status", status.label())
                .record(duration);
    }

    /** The measuring of one entity or partition. */
    public final class Measurement {
        private final String prefix;
        private final Tags tags;
        private OffsetDateTime start = OffsetDateTime.now(clock);
        private Timer.Sample sample = Timer.start(registry);
        private @Nullable Duration waited;
        private @Nullable Duration processorTime;
        private @Nullable Long rows;
        private @Nullable Long bytes;

        private Measurement(String prefix, Tags tags) {
            this.prefix = prefix;
            this.tags = tags;
        }

        /** Counts from the start of earlier work that has no figures of its own, and takes on its waits. */
        public void include(Measurement earlier) {
            start = earlier.start;
            sample = earlier.sample;
            if (earlier.waited != null) {
                waited = plus(waited, earlier.waited.toNanos());
            }
        }

        /** Times a wait for one of the slots that limit how much runs at once. */
        public void waitFor(Runnable slot) {
            Timer.Sample waiting = Timer.start(registry);
            slot.run();
            waited = plus(waited, waiting.stop(registry.timer(prefix + ".wait", tags)));
        }

        public void usedProcessor(long nanos) {
            registry.timer(prefix + ".processor", tags).record(nanos, TimeUnit.NANOSECONDS);
            processorTime = plus(processorTime, nanos);
        }

        public void wrote(long rowCount, long byteCount) {
            registry.counter(prefix + ".rows", tags).increment(rowCount);
            registry.counter(prefix + ".bytes", tags).increment(byteCount);
            rows = rowCount;
            bytes = byteCount;
        }

        public Figures stop(Status status) {
            long nanos = sample.stop(registry.timer(prefix + ".entity", tags.and("status", status.label())));
            Long peak = status == Status.SKIPPED ? null : peakKilobytes();
            if (peak != null) {
                registry.summary(prefix + ".peak.kilobytes", tags).record(peak);
            }
            return new Figures(
                    start,
                    OffsetDateTime.now(clock),
                    Duration.ofNanos(nanos),
                    rows,
                    bytes,
                    peak,
                    processorTime,
                    waited);
        }
    }

    private static Duration plus(@Nullable Duration total, long nanos) {
        return Objects.requireNonNullElse(total, Duration.ZERO).plusNanos(nanos);
    }

    /** Only Linux tells it. */
    private static @Nullable Long peakKilobytes() {
        try {
            Matcher peak = PEAK.matcher(Files.readString(PROCESS_STATUS, StandardCharsets.ISO_8859_1));
            return peak.find() ? Long.valueOf(peak.group(1)) : null;
        } catch (IOException e) {
            return null;
        }
    }
}
