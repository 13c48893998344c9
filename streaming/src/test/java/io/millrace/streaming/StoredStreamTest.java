package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.partitions.storage.Storage;
import io.millrace.streaming.run.LiveStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Resumes the storage that a crash left in each earlier format: with a snapshot, a journal and a waiting request. To
 * record the present format, run this with -Drecord=src/test/stored/NAME.zip.
 */
class StoredStreamTest {
    private static final String STREAM = """
            inputs: {in: {type: http, fields: {at: datetime, k: text, v: float}, timestamp: at, early: never}}
            steps:
              hopping: {from: in, groupBy: {window: {type: hopping, size: 2d, hop: 1d}, aggregates: &all {n: count(), s: stdev(v), m: max(v), p: 'percentileDisc(v, 0.5)'}}}
              sessions: {from: in, groupBy: {keys: k, window: {type: session, timeout: 1h, maxDuration: 1d}, aggregates: *all}}
              running: {from: in, aggregate: {keys: k, duration: 1h, aggregates: *all}}
              pairs: {from: in, join: {with: in, on: v, within: 1h}}
            outputs: {Out: in, Hopping: hopping, Sessions: sessions, Running: running, Pairs: pairs}""";
    private static final List<String> REQUESTS =
            List.of(events(0, 2000), events(2000, 2010), events(2010, 2020), Driver.event(1e6, "last", 0));

    @TempDir
    Path folder;

    private static String events(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> Driver.event(n / 10.0, "k" + n % 3, n % 2005))
                .collect(Collectors.joining("\n"));
    }

    private static void send(LiveStream stream, int request) {
        stream.push("in", "request " + request, REQUESTS.get(request).getBytes(StandardCharsets.UTF_8));
    }

    static Stream<File> recordings() {
        return Stream.of(Path.of("src/test/stored").toFile().listFiles());
    }

    @BeforeAll
    static void recordIfAsked(@TempDir Path scratch) throws IOException, InterruptedException {
        if (System.getProperty("record") == null) {
            return;
        }
        try (Bench bench = new Bench(scratch, STREAM);
                ZipOutputStream zip =
                        new ZipOutputStream(Files.newOutputStream(Path.of(System.getProperty("record"))))) {
            LiveStream stream = bench.started();
            send(stream, 0);
            bench.awaitRows(2000);
            send(stream, 1);
            bench.awaitRows(2010);
            stream.close();
            send(stream, 2);
            assertThat(stream.store().newest().state().journals()).isPositive();
            for (Storage.Entry entry : bench.storage.list("live")) {
                zip.putNextEntry(new ZipEntry(entry.key()));
                zip.write(bench.storage.read(entry.key()).orElseThrow());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void itEndsAsIfItHadNeverStopped(File recording) throws IOException {
        try (Bench old = new Bench(folder.resolve("old"), STREAM);
                Bench fresh = new Bench(folder.resolve("fresh"), STREAM);
                ZipFile zip = new ZipFile(recording)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                old.storage.replace(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
            LiveStream resumed = old.started();
            IntStream.of(1, 3).forEach(request -> send(resumed, request));
            LiveStream whole = fresh.started();
            IntStream.range(0, 4).forEach(request -> send(whole, request));
            old.awaitRows(2021);
            fresh.awaitRows(2021);
            for (String output : whole.plan().outputs().keySet()) {
                assertThat(Bench.rows(resumed.store(), output).stream().sorted().toList())
                        .as(output)
                        .isNotEmpty()
                        .isEqualTo(Bench.rows(whole.store(), output).stream()
                                .sorted()
                                .toList());
            }
        }
    }
}
