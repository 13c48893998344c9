package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.Refusal;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.ParquetSink;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.storage.Storage;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.FieldType;
import io.millrace.streaming.input.InputAccess;
import io.millrace.streaming.run.LiveStream;
import io.millrace.streaming.run.Preview;
import io.millrace.streaming.run.RowFeed;
import io.millrace.streaming.run.RuntimeError;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveStreamTest {
    @TempDir
    Path folder;

    private Bench bench;

    @BeforeEach
    void open() {
        bench = new Bench(folder, Bench.copying("type: http"));
    }

    @AfterEach
    void close() {
        bench.close();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** The bench's storage, with something done after each call. */
    private Storage watched(BiConsumer<String, String> after) {
        Storage real = bench.storage;
        return (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    try {
                        Object result = method.invoke(real, arguments);
                        after.accept(method.getName(), arguments == null ? "" : arguments[0].toString());
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Test
    void itGoesOnWhereItStoppedAndARepeatedRequestCountsOnce() throws InterruptedException {
        LiveStream stream = bench.started();
        stream.push("in", "first", Bench.numbers(0, 5));
        bench.awaitRows(5);
        stream.stop();
        assertThat(stream.status().state()).isEqualTo("stopped");
        stream.push("in", "first", Bench.numbers(0, 5));
        stream.push("in", "second", Bench.numbers(5, 9));
        stream.start(false);
        assertThat(bench.awaitRows(9)).isEqualTo(Bench.range(0, 9));
    }

    @Test
    void aStreamThatWasRunningResumesAndOneThatWasStoppedDoesNot() throws InterruptedException {
        bench.yaml += "\nautoStart: true";
        LiveStream first = bench.node("one");
        first.tend();
        bench.await(() -> first.status().state().equals("running"));
        first.close();
        LiveStream second = bench.node("one");
        second.tend();
        bench.await(() -> second.status().state().equals("running"));
        second.stop();
        second.tend();
        assertThat(second.status().state()).isEqualTo("stopped");
    }

    @Test
    void storageFaultsLoseAndRepeatNothing() {
        Random random = new Random(3);
        AtomicInteger faults = new AtomicInteger();
        LiveStream sender = bench.node("sender");
        LiveStream stream = bench.node(
                "one",
                new LiveStore(
                        watched((method, key) -> {
                            if ((method.equals("commit") || key.contains("/log/entries/"))
                                    && Thread.currentThread() instanceof Evaluation
                                    && random.nextInt(6) == 0) {
                                faults.incrementAndGet();
                                throw new Fault(Fault.Reason.STORAGE, "The disk is full.");
                            }
                        }),
                        Clock.systemUTC(),
                        "Test"));
        int sent = 0;
        for (; faults.get() < 8; sent++) {
            int count = sent + 1;
            sender.push("in", "", Bench.numbers(sent, count));
            bench.await(() -> {
                stream.start(false);
                return bench.rows().size() >= count;
            });
        }
        assertThat(bench.rows()).isEqualTo(Bench.range(0, sent));
    }

    @Test
    void oneNodeRunsAStreamAndALateWriterCannotCommit() throws InterruptedException {
        CountDownLatch frozen = new CountDownLatch(1);
        CompletableFuture<Void> thawed = new CompletableFuture<>();
        LiveStream slow = bench.node(
                "slow",
                new LiveStore(
                        watched((method, key) -> {
                            if (method.equals("commit")) {
                                frozen.countDown();
                                thawed.join();
                            }
                        }),
                        Clock.systemUTC(),
                        "Test"));
        LiveStream other = bench.node("other");
        slow.start(false);
        other.push("in", "", Bench.numbers(0, 3));
        frozen.await();
        other.tend();
        assertThat(other.status().node()).isEqualTo("slow");

        bench.ahead = Duration.ofMinutes(1);
        other.tend();
        bench.awaitRows(3);
        // The commit whose number the slow node is about to take is gone by now.
        other.tidy();
        thawed.complete(null);
        bench.await(() -> "other".equals(slow.status().node()));
        slow.close();
        other.push("in", "", Bench.numbers(3, 4));
        assertThat(bench.awaitRows(4)).isEqualTo(Bench.range(0, 4));
        assertThat(other.status().node()).isEqualTo("other");
    }

    @Test
    void aNodeThatHasNotSeenTheInboxForLongStillAddsAtItsEnd() {
        LiveStream stale = bench.node("stale");
        stale.push("in", "", Bench.numbers(0, 1));
        LiveStream stream = bench.started();
        IntStream.range(1, 40).forEach(n -> stream.push("in", "", Bench.numbers(n, n + 1)));
        bench.awaitRows(40);
        bench.ahead = Duration.ofMinutes(2);
        stream.tidy();
        assertThat(stream.store().inbox("in").read(2)).isEmpty();
        stale.push("in", "", Bench.numbers(40, 41));
        assertThat(bench.awaitRows(41)).isEqualTo(Bench.range(0, 41));
    }

    @Test
    void aFullBacklogRefusesUntilTheStreamHasCaughtUp() {
        bench.yaml = Bench.copying("type: http, backlog: 1");
        LiveStream stream = bench.node("one");
        stream.push("in", "", Bench.numbers(0, 100_000));
        assertThatThrownBy(() -> stream.push("in", "", Bench.numbers(0, 1)))
                .extracting(failure -> ((Refusal) failure).code())
                .isEqualTo(ErrorCode.TOO_OFTEN);
        stream.start(false);
        bench.await(() -> stream.status().inputs().get(0).backlog() == 0);
        stream.push("in", "", Bench.numbers(100_000, 100_001));
        assertThat(bench.awaitRows(100_001)).isEqualTo(Bench.range(0, 100_001));
    }

    @Test
    void aCorruptMessageIsListedAndABrokenArrayIsRefused() {
        LiveStream stream = bench.started();
        assertThatThrownBy(() -> stream.push("in", "", bytes("[{\"n\":1},")))
                .hasMessageContaining("Nothing was stored");
        stream.push("in", "", bytes("{\"n\":1}\nnonsense\n{\"n\":2}"));
        assertThat(bench.awaitRows(2)).containsExactly("1", "2");
        assertThat(bench.errors()).singleElement().asString().contains("not valid JSON");
        assertThat(RuntimeError.read(stream.store(), Instant.now().plusSeconds(1), Instant.MAX, 10))
                .isEmpty();
        assertThat(RuntimeError.read(stream.store(), Instant.MIN, Instant.now().minusSeconds(600), 10))
                .isEmpty();
    }

    @Test
    void anEditThatLosesRowsNeedsConsent() throws InterruptedException {
        LiveStream stream = bench.started();
        stream.push("in", "", Bench.numbers(0, 2));
        bench.awaitRows(2);
        String wider = bench.yaml.replace("n: int", "n: int, t: text");
        assertThatThrownBy(() -> stream.edit(bench.plan(wider), false, () -> bench.yaml = wider))
                .hasMessageContaining("Stop it first");
        stream.stop();
        stream.edit(bench.plan(wider), false, () -> bench.yaml = wider);
        stream.start(false);
        assertThat(bench.rows()).containsExactly("0 null", "1 null");

        stream.stop();
        bench.yaml = wider.replace("n: int", "n: text");
        assertThatThrownBy(() -> stream.start(false))
                .hasMessageContaining("The 2 rows of the output 'Out' would be discarded");
        assertThat(bench.rows()).hasSize(2);
        stream.edit(bench.plan(bench.yaml), true, () -> {});
        stream.start(false);
        assertThat(bench.rows()).isEmpty();
    }

    @Test
    void aStreamThatWasDeletedStartsAfresh() throws InterruptedException {
        LiveStream stream = bench.started();
        stream.push("in", "", Bench.numbers(0, 2));
        bench.awaitRows(2);
        stream.stop();
        stream.push("in", "", Bench.numbers(2, 4));
        assertThatThrownBy(() -> stream.erase(false, () -> {})).hasMessageContaining("would be discarded");
        stream.erase(true, () -> {});
        stream.push("in", "", Bench.numbers(4, 5));
        stream.start(false);
        assertThat(bench.awaitRows(1)).containsExactly("4");
    }

    @Test
    void aLostFileIsAcceptedByRenamingItsOutput() throws InterruptedException {
        LiveStream stream = bench.started();
        stream.push("in", "", Bench.numbers(0, 2));
        bench.awaitRows(2);
        stream.stop();
        bench.storage.delete(
                stream.store().newest().tables().get("Out").chunks().get(0).file());
        assertThatThrownBy(bench::rows).hasMessageContaining("is missing");
        String original = bench.yaml;
        bench.yaml = original.replace("Out:", "Other:");
        stream.start(true);
        stream.stop();
        bench.yaml = original;
        stream.start(false);
        stream.push("in", "", Bench.numbers(2, 3));
        assertThat(bench.awaitRows(1)).containsExactly("2");
    }

    @Test
    void aChangedFileIsNeitherReadNorMergedAndTheFailedMergeIsReported() throws IOException {
        LiveStream stream = bench.started();
        stream.push("in", "", Bench.numbers(0, 1));
        bench.awaitRows(1);
        Supplier<LiveTable> out = () -> stream.store().newest().tables().get("Out");
        Path file = bench.storage.file(out.get().chunks().get(0).file());
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 8] ^= 1;
        Files.write(file, bytes);
        assertThatThrownBy(bench::rows).hasMessageContaining("does not match its checksum");
        for (int n = 1; n < 1000 && bench.errors().isEmpty(); n++) {
            int rows = n + 1;
            stream.push("in", "", Bench.numbers(n, rows));
            bench.await(() -> out.get().rows() == rows);
        }
        assertThat(bench.errors()).singleElement().asString().contains("could not be merged", "checksum");
    }

    @Test
    void anAppendThatWasPausedUntilItsCommitWasTrimmedIsNotRepeated() {
        LiveStore other = bench.store("Test");
        Storage real = bench.storage;
        bench.storage = (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(real, arguments);
                    if (method.getName().equals("create") && bench.ahead.isZero()) {
                        bench.ahead = Duration.ofSeconds(30);
                        other.trimLog(other.update(commit -> commit));
                    }
                    return result;
                });
        assertThatThrownBy(() -> bench.store("Test").update(commit -> commit.withLease(null, commit.failure() + "x")))
                .hasMessageContaining("not known whether it counted");
        assertThat(other.newest().failure()).isEqualTo("x");
    }

    @Test
    void filesAreMergedAndSweptWhileAFollowerMissesNoRow() throws InterruptedException {
        LiveStream stream = bench.started();
        RowFeed feed = new RowFeed(stream.store(), "Out", -1, 0);
        for (int n = 0; n < 14; n++) {
            stream.push("in", "", Bench.numbers(n, n + 1));
            bench.awaitRows(n + 1);
        }
        bench.await(() -> stream.store().newest().tables().get("Out").chunks().size() < 10);
        stream.stop();
        stream.store().sweep(Duration.ZERO);
        long files = bench.storage.list("live").stream()
                .filter(entry -> entry.key().endsWith(".parquet"))
                .count();
        bench.ahead = Duration.ofMinutes(6);
        stream.store().sweep(Duration.ZERO);
        assertThat(bench.storage.list("live").stream()
                        .filter(entry -> entry.key().endsWith(".parquet"))
                        .count())
                .isLessThan(files - 9);
        assertThat(bench.rows()).isEqualTo(Bench.range(0, 14));

        List<String> heard = new ArrayList<>();
        feed.forward(Duration.ZERO, heard::add);
        assertThat(heard)
                .containsExactly(Bench.range(0, 14).stream()
                        .map(n -> "{\"n\":" + n + "}")
                        .collect(Collectors.joining(",", "[", "]")));
    }

    @Test
    void aFolderGivesNewFilesAndAppendedLinesOnce() throws IOException, InterruptedException {
        bench.yaml = Bench.copying("type: folder, path: events");
        Path events = Files.createDirectories(folder.resolve("events/deep"));
        Files.writeString(events.resolve("a.jsonl"), "{\"n\":0}\n{\"n\":");
        Files.writeString(events.resolve("b.json"), "[\n  {\"n\": 1},\n  {\"n\"");
        Files.writeString(events.resolve("notes.txt"), "{\"n\":-1}");
        LiveStream stream = bench.started();
        bench.awaitRows(1);
        stream.stop();
        Files.writeString(events.resolve("a.jsonl"), "2}\n", StandardOpenOption.APPEND);
        Files.writeString(events.resolve("b.json"), ": 3}\n]", StandardOpenOption.APPEND);
        stream.start(false);
        bench.awaitRows(4);
        Files.move(
                Files.write(folder.resolve("new"), Bench.numbers(4, 100_000)),
                events.resolve("a.jsonl"),
                StandardCopyOption.ATOMIC_MOVE);
        assertThat(bench.awaitRows(100_000).stream()
                        .map(Integer::valueOf)
                        .sorted()
                        .map(String::valueOf)
                        .toList())
                .isEqualTo(Bench.range(0, 100_000));
        assertThat(bench.errors()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"3, ''", "3, '\n'", "200000, '\r\n'"})
    void aFolderReadsAnArrayWithAnObjectOnEachLine(int events, String ending) throws IOException {
        bench.yaml = Bench.copying("type: folder, path: events");
        Path files = Files.createDirectories(folder.resolve("events"));
        String lines =
                IntStream.range(0, events).mapToObj(n -> "{\"n\":" + n + "}").collect(Collectors.joining("\n,"));
        Files.writeString(files.resolve("a.json"), "[\n" + (events > 3 ? lines : lines.replace("\n,", ",\n")) + "\n");
        Files.writeString(files.resolve("b.json"), "[\n{\"n\":-2},\n{\"n\":-1}\n]" + ending);
        bench.started();
        assertThat(bench.awaitRows(2)).as("the first is still being written").containsExactly("-2", "-1");
        Files.writeString(files.resolve("a.json"), "]" + ending, StandardOpenOption.APPEND);
        assertThat(bench.awaitRows(events + 2)).isEqualTo(Bench.range(-2, events));
        assertThat(bench.errors()).isEmpty();
    }

    @Test
    void aSampleWrittenWithDecimalsIsAFloatUnlessWholeNumbersAreStoredForIt() throws InterruptedException {
        String sampled = "inputs: {in: {type: http, sample: {n: 5.00}}}\noutputs: {Out: in}";
        assertThat(bench.plan(sampled).inputs().get("in").fields()).containsExactly(new Field("n", FieldType.FLOAT));
        LiveStream stream = bench.started();
        stream.push("in", "", Bench.numbers(0, 1));
        bench.awaitRows(1);
        stream.stop();
        bench.yaml = sampled;
        stream.start(false);
        stream.push("in", "", Bench.numbers(1, 2));
        assertThat(bench.awaitRows(2)).containsExactly("0", "1");
    }

    private void publish(String name) {
        Path file = folder.resolve(name + ".parquet");
        List<StoredColumn> columns =
                List.of(new StoredColumn("n", ColumnType.INT64), new StoredColumn("name", ColumnType.TEXT));
        try (ParquetSink sink = new ParquetSink(file, columns)) {
            sink.write(new Value[] {NumberValue.of(1), TextValue.of(name)});
        }
        bench.entity = new InputAccess.Published(name, new StoredTable("Names", columns, List.of(file), 1));
    }

    @Test
    void anEntityIsReloadedWhenItIsPublished() {
        bench.yaml = """
                inputs: {in: {type: http, fields: {n: int}}, names: {type: entity, dataflow: D, entity: Names}}
                steps: {named: {from: in, join: {with: names, type: leftOuter, on: n, leftPrefix: "", rightPrefix: ""}}}
                outputs: {Out: named}""";
        assertThatThrownBy(bench::started).hasMessageContaining("Refresh its dataflow first");
        publish("old");
        LiveStream stream = bench.started();
        stream.push("in", "", Bench.numbers(1, 3));
        assertThat(bench.awaitRows(2)).containsExactly("1 old", "2 null");
        publish("new");
        bench.await(() -> {
            stream.push("in", "", Bench.numbers(1, 2));
            return bench.rows().contains("1 new");
        });
    }

    @Test
    void aPreviewShowsTheNewestEventsAndDetectsFields() {
        LiveStream stream = bench.node("one");
        stream.push("in", "", Bench.numbers(0, 10));
        StreamPlan draft = bench.plan(
                "inputs: {in: {type: http}}\nsteps: {odd: {from: in, filter: 'Number.IsOdd([n])'}, unfinished: {}}");
        Preview preview = Preview.of(draft, "odd", Map.of(), 2, stream.store(), bench);
        assertThat(preview.fields()).containsExactly(new Field("n", FieldType.INT));
        assertThat(preview.rows()).extracting(row -> row[0].asInt()).containsExactly(7, 9);
        assertThat(bench.rows()).isEmpty();
    }
}
