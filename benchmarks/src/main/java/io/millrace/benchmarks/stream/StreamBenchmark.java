package io.millrace.benchmarks.stream;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** JSON events through a filter and a keyed tumbling window into storage. Every run's totals are checked. */
@Command(
        name = "benchmarks/run stream",
        mixinStandardHelpOptions = true,
        description = "Times streaming dataflows, beside Kafka Streams. The broker shares the machine.")
public final class StreamBenchmark {
    private static final Path ROOT = Path.of(System.getProperty("millrace.root", "."));

    private static final Path WORK = ROOT.resolve("benchmarks/target/work/stream");
    private static final long FIRST = Instant.parse("2024-06-03T00:00:00Z").toEpochMilli();
    private static final int EVENTS_PER_MILLISECOND = 10;
    private static final int EVENTS_PER_REQUEST = 5000;
    private static final int WARM_UP_WINDOWS = 30;
    private static final String TOTALS = "SELECT SUM(cars), SUM(total) FROM Totals";

    private int folders;

    public static void main(String[] arguments) throws IOException {
        clear();
        int status = new CommandLine(new StreamBenchmark())
                .execute(arguments.length == 0 ? new String[] {"throughput"} : arguments);
        clear();
        System.exit(status);
    }

    private static void clear() throws IOException {
        try (Stream<Path> all = Files.walk(Files.createDirectories(WORK))) {
            all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    private Path folder() throws IOException {
        return Files.createDirectories(WORK.resolve(Integer.toString(++folders)));
    }

    @Command(description = "Works off a backlog, from a new process each time. The clock starts when processing does.")
    void throughput(
            @Option(names = "--events", defaultValue = "4000000") int count,
            @Option(names = "--runs", defaultValue = "3") int runs)
            throws Exception {
        try (Broker broker = new Broker(folder())) {
            TollEvents events = new TollEvents();
            List<byte[]> requests = new ArrayList<>();
            ByteArrayOutputStream request = new ByteArrayOutputStream();
            long end = FIRST + count / EVENTS_PER_MILLISECOND + 60_000;
            broker.createTopic("tolls");
            for (int i = 0; i < count + TollEvents.PARTITIONS; i++) {
                TollEvents.Event event =
                        i < count ? events.next(FIRST + i / EVENTS_PER_MILLISECOND) : events.last(end, i - count);
                broker.send("tolls", event);
                request.writeBytes(event.json());
                request.write('\n');
                if (i % EVENTS_PER_REQUEST == 0 || i >= count) {
                    requests.add(request.toByteArray());
                    request.reset();
                }
            }
            broker.flush();

            Map<String, List<Double>> seconds = new LinkedHashMap<>();
            BiConsumer<String, Double> note = (name, taken) ->
                    seconds.computeIfAbsent(name, key -> new ArrayList<>()).add(taken);
            for (int run = 0; run < runs; run++) {
                note.accept("Millrace, from Kafka", millrace(broker, "tolls", List.of(), events, end));
                note.accept("Kafka Streams, exactly once", kafkaStreams(broker, "exactly_once_v2", events));
                note.accept("Kafka Streams, at least once", kafkaStreams(broker, "at_least_once", events));
                note.accept("Millrace, from HTTP", millrace(broker, null, requests, events, end));
            }
            System.out.printf(
                    Locale.ROOT,
                    "%,d events, %.0f MB, median of %d%n%n| | MB/s | Events/s | Seconds, least to most |%n|---|---|---|---|%n",
                    count,
                    events.megabytes(),
                    runs);
            seconds.forEach((name, taken) -> {
                Collections.sort(taken);
                double median = taken.get(runs / 2);
                System.out.printf(
                        Locale.ROOT,
                        "| %s | %.0f | %,.0f | %.1f to %.1f |%n",
                        name,
                        events.megabytes() / median,
                        count / median,
                        taken.get(0),
                        taken.get(runs - 1));
            });
        }
    }

    private double millrace(Broker broker, @Nullable String topic, List<byte[]> requests, TollEvents events, long end)
            throws IOException, InterruptedException {
        try (MillraceServer server = new MillraceServer(folder(), broker.servers(), topic, "10s")) {
            long start = System.nanoTime();
            server.start();
            for (byte[] request : requests) {
                server.post(request);
            }
            server.awaitWatermark(end);
            double seconds = (System.nanoTime() - start) / 1e9;
            JsonNode totals = server.query(TOTALS);
            events.check("Millrace", totals.get(0).asLong(), totals.get(1).asDouble());
            return seconds;
        }
    }

    private double kafkaStreams(Broker broker, String guarantee, TollEvents events) throws Exception {
        Path state = folder();
        String output = "totals" + folders;
        broker.createTopic(output);
        Process job = new ProcessBuilder(
                        jdkTool("java"),
                        "-XX:+UseParallelGC",
                        "-XX:MaxRAMPercentage=60",
                        "-cp",
                        System.getProperty("java.class.path"),
                        KafkaStreamsJob.class.getName(),
                        broker.servers(),
                        "tolls",
                        output,
                        state.toString(),
                        guarantee)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (KafkaConsumer<byte[], byte[]> results = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        broker.servers(),
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest"),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            results.assign(IntStream.range(0, TollEvents.PARTITIONS)
                    .mapToObj(partition -> new TopicPartition(output, partition))
                    .toList());
            Objects.requireNonNull(job.inputReader(StandardCharsets.UTF_8).readLine(), "Kafka Streams did not start");
            long start = System.nanoTime();
            long cars = 0;
            double total = 0;
            while (cars < events.paid() && job.isAlive() && System.nanoTime() - start < TimeUnit.MINUTES.toNanos(10)) {
                for (ConsumerRecord<byte[], byte[]> window : results.poll(Duration.ofMillis(50))) {
                    ByteBuffer totals = ByteBuffer.wrap(window.value());
                    cars += totals.getLong();
                    total += totals.getDouble();
                }
            }
            events.check("Kafka Streams", cars, total);
            return (System.nanoTime() - start) / 1e9;
        } finally {
            job.destroyForcibly().waitFor();
        }
    }

    @Command(
            description =
                    "Sends events as they happen, and times how long after its end each 1 s window is seen by a query.")
    void steady(
            @Option(names = "--minutes", defaultValue = "10") int minutes,
            @Option(names = "--rate", defaultValue = "10", description = "In MB/s.") int rate,
            @Option(names = "--memory", description = "Also measures memory each minute, which pauses the server.")
                    boolean memory)
            throws Exception {
        try (Broker broker = new Broker(folder());
                MillraceServer server = new MillraceServer(folder(), broker.servers(), "tolls", "1s")) {
            broker.createTopic("tolls");
            server.start();
            server.query(TOTALS);
            TollEvents events = new TollEvents();
            long start = System.currentTimeMillis();
            long end = start + minutes * 60_000L;
            CompletableFuture<Void> sender = CompletableFuture.runAsync(() -> {
                for (long now = start; now < end; now = Math.max(now, System.currentTimeMillis())) {
                    for (int i = 0; i < 10_000 && events.megabytes() < rate * (now - start) / 1000.0; i++) {
                        broker.send("tolls", events.next(now));
                    }
                    LockSupport.parkNanos(1_000_000);
                }
                IntStream.range(0, TollEvents.PARTITIONS)
                        .forEach(partition -> broker.send("tolls", events.last(end + 2000, partition)));
            });
            List<Long> delays = new ArrayList<>();
            for (long window = (start / 1000 + 2) * 1000, minute = 1; window < end; window += 1000) {
                delays.add(delayOf(window, server));
                if (memory && window + 1000 >= start + minute * 60_000) {
                    System.out.printf(
                            "Minute %d: %d MB of live heap, %d MB resident, slowest window %d ms%n",
                            minute++,
                            server.liveHeap(),
                            server.resident(),
                            Collections.max(delays.subList(Math.max(0, delays.size() - 60), delays.size())));
                }
            }
            sender.join();
            broker.flush();
            server.awaitWatermark(end + 2000);
            JsonNode totals = server.query(TOTALS);
            events.check("Millrace", totals.get(0).asLong(), totals.get(1).asDouble());
            List<Long> warmUp = delays.subList(0, WARM_UP_WINDOWS);
            System.out.printf(
                    "The first %d windows, while Java compiles: most %d ms%n",
                    WARM_UP_WINDOWS, Collections.max(warmUp));
            warmUp.clear();
            Collections.sort(delays);
            System.out.printf(
                    Locale.ROOT,
                    "%.1f MB/s, %d windows, from a window's end to a query's answer: median %d ms, 99th percentile %d ms, most %d ms%n",
                    events.megabytes() / (minutes * 60),
                    delays.size(),
                    delays.get(delays.size() / 2),
                    delays.get((int) Math.ceil(delays.size() * 0.99) - 1),
                    delays.get(delays.size() - 1));
        }
    }

    private static long delayOf(long window, MillraceServer server) throws InterruptedException {
        String sql = "SELECT COUNT(*) FROM Totals WHERE WindowEnd >= TIMESTAMP '"
                + Instant.ofEpochMilli(window).toString().replace('T', ' ').replace("Z", "") + "'";
        Thread.sleep(Math.max(0, window - System.currentTimeMillis()));
        do {
            Thread.sleep(50);
        } while (server.query(sql).get(0).asLong() == 0);
        return System.currentTimeMillis() - window;
    }
}
