package io.millrace.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.app.Main;
import io.millrace.app.http.Client;
import io.millrace.app.http.ServedWorkspace;
import io.millrace.streaming.KafkaBroker;
import io.millrace.workspaces.settings.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;

/** A server in a process of its own is killed 20 times while Kafka, Event Hubs' protocol and HTTP all feed it. */
@Tag("servers")
class StreamCrashTest extends AtCommandLine {
    private static final int KILLS = 20;
    private static final int PARTITIONS = 3;
    private static final String TOKEN = "the-admin-token-of-this-test";
    private static final String API = "/api/workspaces/sales";
    private static final List<String> INPUTS = List.of("kafka", "hub", "http");
    private static final List<String> OUTPUTS = List.of("Events", "Tumbling", "Sessions", "Sliding", "Pairs");

    /** The join holds enough events for its state to be journalled. */
    private static final String STREAM = """
            autoStart: true
            inputs:
              kafka: {type: kafka, servers: '%s', topic: plain, SHAPE}
              hub: {type: eventHub, connectionString: '%s', certificate: ca.pem, SHAPE}
              http: {type: http, SHAPE}
            steps:
              all: {union: [kafka, hub, http]}
              real: {from: all, filter: '[id] >= 0'}
              tumbling: {from: real, groupBy: {keys: k, window: {type: tumbling, size: 10s}, aggregates: {n: count(), total: sum(v), mid: 'percentileCont(v, 0.5)'}}}
              sessions: {from: real, groupBy: {keys: k, window: {type: session, timeout: 2s, maxDuration: 20s}, aggregates: {n: count(), spread: stdev(v)}}}
              sliding: {from: real, groupBy: {keys: k, window: {type: sliding, size: 5s}, aggregates: {most: max(v), mean: avg(v)}}}
              pairs: {from: kafka, join: {with: http, type: leftOuter, on: id, within: [-1h, 1h]}}
              realPairs: {from: pairs, filter: '[left_id] >= 0'}
            outputs: {Events: real, Tumbling: tumbling, Sessions: sessions, Sliding: sliding, Pairs: realPairs}
            """.replace(
            "SHAPE", "fields: {at: datetime, id: int, k: text, v: float}, timestamp: at, outOfOrder: 3s, idle: never");

    private final Map<String, List<String>> acknowledged = new ConcurrentHashMap<>();
    private volatile boolean feeding = true;
    private Process server;
    private int port;
    private Client client;

    @AfterEach
    void endServer() throws InterruptedException {
        feeding = false;
        server.destroyForcibly().waitFor();
    }

    private void launch() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + root,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                root.toString(),
                "--home",
                home.toString(),
                "--port",
                Integer.toString(port));
        builder.environment().put("MILLRACE_ADMIN_TOKEN", TOKEN);
        server = builder.redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(root.resolve("log").toFile()))
                .start();
    }

    private JsonNode status() {
        assertThat(server.isAlive())
                .as(() -> TextFiles.read(root.resolve("log")))
                .isTrue();
        try {
            return client.read(API + "/streams/S");
        } catch (UncheckedIOException down) {
            return JsonNodeFactory.instance.missingNode();
        }
    }

    /** Ten events a second of stream time, up to two seconds out of order. */
    private static List<String> events(Random random, int batch) {
        return IntStream.range(10 * batch, 10 * batch + 10)
                .mapToObj(id -> "{\"at\":" + (id / 10 + random.nextInt(3)) * 1000 + ",\"id\":" + id + ",\"k\":\"k"
                        + random.nextInt(40) + "\",\"v\":" + random.nextDouble() + "}")
                .toList();
    }

    private void feed(String input, int partitions, BiConsumer<Integer, List<String>> send) {
        Random random = new Random(input.hashCode());
        List<String> sent = acknowledged.computeIfAbsent(input, name -> new ArrayList<>());
        int batch = 0;
        for (; feeding; batch++) {
            List<String> events = events(random, batch);
            send.accept(batch, events);
            sent.addAll(events);
        }
        for (int i = 0; i < partitions; i++) {
            send.accept(batch + i, List.of("{\"at\":\"2020-01-01\",\"id\":-1}"));
        }
    }

    /** As a client should: the same request, with the same key, until it is acknowledged. */
    private void post(int batch, List<String> events) {
        while (true) {
            try {
                client.with("Idempotency-Key", "batch " + batch)
                        .post(
                                API + "/streams/S/inputs/http",
                                String.join("\n", events).getBytes(StandardCharsets.UTF_8))
                        .is(202);
                LockSupport.parkNanos(10_000_000);
                return;
            } catch (UncheckedIOException down) {
                LockSupport.parkNanos(100_000_000);
            }
        }
    }

    private void produce(KafkaBroker broker, String input, String topic) {
        try (KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            feed(input, PARTITIONS, (batch, events) -> {
                events.forEach(event -> producer.send(new ProducerRecord<>(topic, batch % PARTITIONS, null, event)));
                producer.flush();
                LockSupport.parkNanos(150_000_000);
            });
        }
    }

    @Test
    void theOutputIsThatOfAnUninterruptedRun(@TempDir Path brokerFolder) throws Exception {
        port = KafkaBroker.freePort();
        client = new Client("http://127.0.0.1:" + port).withToken(TOKEN);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (KafkaBroker broker = new KafkaBroker(brokerFolder)) {
            launch();
            broker.createTopic("plain", PARTITIONS);
            broker.createTopic("hub", PARTITIONS);
            Files.copy(broker.certificate(), folder.resolve("ca.pem"));
            write("S.stream.yaml", STREAM.formatted(broker.servers(), broker.connectionString()));
            ServedWorkspace.await("the server", () -> status().has("state"));
            client.put(API + "/grants", Map.of("hosts", List.of(broker.servers(), broker.secureServers())))
                    .is(200);
            List<Future<?>> feeders = List.of(
                    threads.submit(() -> produce(broker, "kafka", "plain")),
                    threads.submit(() -> produce(broker, "hub", "hub")),
                    threads.submit(() -> feed("http", 1, this::post)));

            Random random = new Random(KILLS);
            for (int kill = 0; kill < KILLS; kill++) {
                ServedWorkspace.await(
                        "the stream", () -> status().path("state").asString("").equals("running"));
                Thread.sleep(random.nextInt(2000));
                server.destroyForcibly().waitFor();
                launch();
            }
            feeding = false;
            for (Future<?> feeder : feeders) {
                feeder.get(2, TimeUnit.MINUTES);
            }
            ServedWorkspace.await(
                    "the last window",
                    () -> status().at("/inputs/0/watermark").asString("").startsWith("2019"));
            assertThat(client.post(API + "/streams/S/stop", null)
                            .json()
                            .get("runtimeErrors")
                            .asInt())
                    .isZero();
        } finally {
            threads.shutdownNow();
        }

        assertThat(row("SELECT COUNT(*) FROM Events"))
                .isEqualTo(String.valueOf(
                        acknowledged.values().stream().mapToInt(List::size).sum()));
        for (String output : OUTPUTS) {
            List<String> stored = JsonMapper.shared()
                    .readTree(run("query", "SELECT * FROM \"" + output + "\"", "--format", "json"))
                    .valueStream()
                    .map(JsonNode::toString)
                    .sorted()
                    .toList();
            assertThat(stored).as(output).hasSizeGreaterThan(1000).isEqualTo(uninterrupted(output));
        }
    }

    private List<String> uninterrupted(String output) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("stream", "replay", folder + "/S.stream.yaml", "--home", home.toString(), "--output", output));
        for (String input : INPUTS) {
            arguments.addAll(List.of(
                    "--input", input + "=" + Files.write(root.resolve(input + ".jsonl"), acknowledged.get(input))));
        }
        return type(arguments.toArray(String[]::new))
                .out()
                .lines()
                .map(line -> JsonMapper.shared().readTree(line).toString())
                .sorted()
                .toList();
    }
}
