package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.Refusal;
import io.millrace.streaming.input.InputAccess;
import io.millrace.streaming.push.DatasetSpec;
import io.millrace.streaming.push.PushDataset;
import io.millrace.streaming.run.LiveStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushDatasetTest {
    private static final String TABLES = "tables: [{name: T, columns: [{name: n, dataType: Int64}]}]\n";

    @TempDir
    Path folder;

    private Bench bench;
    private String yaml = TABLES;

    @BeforeEach
    void open() {
        bench = new Bench(folder, "inputs: {in: {type: push, dataset: D, table: T}}\noutputs: {Out: in}");
    }

    @AfterEach
    void close() {
        bench.close();
    }

    private PushDataset dataset() {
        return new PushDataset(bench.store("D"), () -> DatasetSpec.read("D.push.yaml", yaml));
    }

    private static byte[] rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> "{\"n\":" + n + "}")
                .collect(Collectors.joining(",", "{\"rows\":[", "]}"))
                .getBytes(StandardCharsets.UTF_8);
    }

    private List<String> stored() {
        return Bench.rows(bench.store("D"), "T");
    }

    @Test
    void aLostFileIsAcceptedByDeletingTheTablesRows() {
        PushDataset dataset = dataset();
        dataset.add("T", rows(0, 2));
        bench.storage.delete(
                dataset.store().newest().tables().get("T").chunks().get(0).file());
        dataset.add("T", rows(2, 3));
        assertThatThrownBy(this::stored).hasMessageContaining("is missing");
        dataset.clear("T");
        dataset.add("T", rows(3, 4));
        dataset.tend();
        assertThat(stored()).containsExactly("3");
    }

    @Test
    void severalNodesAddAtOnce() {
        List<PushDataset> nodes = List.of(dataset(), dataset());
        ExecutorService threads = Executors.newFixedThreadPool(6);
        IntStream.range(0, 60)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> {
                            nodes.get(n % 2).add("t", rows(n, n + 1));
                            nodes.get(n % 2).tend();
                        },
                        threads))
                .toList()
                .forEach(CompletableFuture::join);
        threads.shutdown();
        assertThat(stored()).containsExactlyInAnyOrderElementsOf(Bench.range(0, 60));
    }

    @Test
    void fifoKeepsTheNewestRowsAndAStreamStillGetsThemAll() {
        yaml += "defaultRetentionPolicy: basicFIFO\nlimits: {fifoRows: 200}";
        PushDataset dataset = dataset();
        dataset.tend();
        bench.pushed =
                new InputAccess.Pushed(dataset.store(), "T", dataset.spec().fieldsOf("T"));
        LiveStream stream = bench.started();
        dataset.add("T", rows(0, 1));
        bench.awaitRows(1);
        stream.close();
        Random random = new Random(1);
        int sent = 1;
        while (sent < 500) {
            dataset.add("T", rows(sent, sent += 1 + random.nextInt(random.nextInt(4) == 0 ? 60 : 4)));
            dataset.tend();
            assertThat(dataset.store().newest().tables().get("T").rows()).isBetween(Math.min(sent, 200L), 210L);
        }
        assertThat(stored()).isEqualTo(Bench.range(sent - stored().size(), sent));
        bench.started();
        assertThat(bench.awaitRows(sent)).isEqualTo(Bench.range(0, sent));
    }

    @Test
    void streamingModeKeepsAnHour() {
        yaml += "defaultMode: Streaming";
        PushDataset dataset = dataset();
        dataset.add("T", rows(0, 2));
        bench.ahead = Duration.ofMinutes(59);
        dataset.add("T", rows(2, 3));
        assertThat(stored()).hasSize(3);
        bench.ahead = Duration.ofMinutes(61);
        dataset.tend();
        assertThat(stored()).containsExactly("2");
    }

    @Test
    void aRequestThatBreaksARuleStoresNothing() {
        yaml += "limits: {rowsPerRequest: 3, rows: 4, requestsPerMinute: 2}";
        PushDataset dataset = dataset();
        Map.of(
                        "[{\"n\":1},{\"n\":\"x\"}]",
                        "cannot hold",
                        "[{\"N\":1}]",
                        "no column 'N'",
                        "[{\"n\":1}",
                        "not valid JSON",
                        "",
                        "must be a JSON object")
                .forEach((body, why) -> assertThatThrownBy(
                                () -> dataset.add("T", body.getBytes(StandardCharsets.UTF_8)))
                        .hasMessageContaining(why));
        assertThatThrownBy(() -> dataset.add("T", rows(0, 4))).hasMessageContaining("rowsPerRequest");
        dataset.add("T", rows(0, 3));
        assertThatThrownBy(() -> dataset.add("T", rows(3, 5))).hasMessageContaining("may have 4 rows");
        assertThatThrownBy(() -> dataset.add("T", rows(3, 4)))
                .extracting(failure -> ((Refusal) failure).code())
                .isEqualTo(ErrorCode.TOO_OFTEN);
        bench.ahead = Duration.ofSeconds(61);
        dataset.add("T", rows(3, 4));
        assertThat(stored()).isEqualTo(Bench.range(0, 4));
    }

    @Test
    void aColumnChangesItsTypeOnlyInAnEmptyTable() {
        PushDataset dataset = dataset();
        dataset.add("T", rows(0, 1));
        yaml = TABLES.replace("Int64", "String");
        assertThatThrownBy(dataset::tend).hasMessageContaining("delete the table's rows first");
        dataset.clear("T");
        dataset.add("T", rows(7, 8));
        assertThat(stored()).containsExactly("7");
    }

    @Test
    void onlyTheNewestKeyIsAccepted() {
        PushDataset dataset = dataset();
        assertThat(dataset.accepts("")).isFalse();
        assertThat(List.of(dataset.issueKey(), dataset.issueKey()))
                .extracting(dataset::accepts)
                .containsExactly(false, true);
    }
}
