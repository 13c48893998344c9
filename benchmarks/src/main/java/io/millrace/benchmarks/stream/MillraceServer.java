package io.millrace.benchmarks.stream;

import io.millrace.benchmarks.RunningServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code millrace serve} as its users start it, with one stream in one workspace. */
final class MillraceServer implements AutoCloseable {
    private static final String STREAM = """
            inputs:
              tolls: {%s, fields: {at: datetime, booth: text, toll: float}, timestamp: at, outOfOrder: 0s}
            steps:
              paid: {from: tolls, filter: "[toll] > 0"}
              perBooth:
                from: paid
                groupBy: {keys: [booth], window: {type: tumbling, size: %s}, aggregates: {cars: count(), total: sum(toll)}}
            outputs: {Totals: perBooth}
            """;

    private final RunningServer server;

    /** @param topic null to take events over HTTP */
    MillraceServer(Path folder, String servers, @Nullable String topic, String window) throws IOException {
        String input = topic == null ? "type: http" : "type: kafka, servers: '" + servers + "', topic: " + topic;
        Files.writeString(
                Files.createDirectories(folder.resolve("root/bench")).resolve("Tolls.stream.yaml"),
                STREAM.formatted(input, window));
        server = new RunningServer(folder.resolve("root"), folder.resolve("home"));
        server.call("PUT", "bench/grants", Map.of("hosts", List.of(servers)));
    }

    void start() {
        server.call("POST", "bench/streams/Tolls/start", Map.of());
    }

    void post(byte[] events) {
        server.call("POST", "bench/streams/Tolls/inputs/tolls", events);
    }

    /** Waits until a commit has a watermark of at least some time. */
    void awaitWatermark(long millis) throws InterruptedException {
        while (Instant.parse(server.call("GET", "bench/streams/Tolls", Map.of())
                                .at("/inputs/0")
                                .path("watermark")
                                .stringValueOpt()
                                .orElse("1970-01-01T00:00:00Z"))
                        .toEpochMilli()
                < millis) {
            Thread.sleep(50);
        }
    }

    /** The first row of the answer. */
    JsonNode query(String sql) {
        return server.firstRow("bench", sql);
    }

    /** The heap that a full collection leaves, in megabytes. */
    long liveHeap() throws IOException {
        Process histogram = new ProcessBuilder(
                        StreamBenchmark.jdkTool("jcmd"), Long.toString(server.pid()), "GC.class_histogram")
                .start();
        List<String> lines =
                histogram.inputReader(StandardCharsets.UTF_8).lines().toList();
        return Long.parseLong(lines.get(lines.size() - 1).replaceFirst(".* ", "")) >> 20;
    }

    /** Resident memory in megabytes, as Linux counts it. */
    long resident() throws IOException {
        return Files.readAllLines(Path.of("/proc/" + server.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
                .sum();
    }

    @Override
    public void close() {
        server.close();
    }
}
