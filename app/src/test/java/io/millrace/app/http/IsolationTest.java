package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.orchestrator.support.Background;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server with the heap of {@code --memory 1g}, on which one workspace asks for too much while another refreshes. */
@Tag("servers")
class IsolationTest {
    private static final List<String> ONE_GIGABYTE =
            List.of("-XX:+UseParallelGC", "-XX:MaxRAM=1g", "-XX:MaxRAMPercentage=40", "-XX:MaxNewSize=128m");
    private static final String ENDLESS = "List.Generate(() => 0, each true, each _ + 1)";
    private static final String BUFFERED = "Table.Buffer(Table.FromColumns({" + ENDLESS + "}))";
    private static final List<String> GREEDY = List.of(
            BUFFERED,
            "#table({\"N\"}, {{List.Count(List.Select(List.Buffer(List.Transform({1..9000}, each Text.Repeat(\"x\", 200000 + _))), each _ <> \"\"))}})",
            "#table({\"N\"}, {{List.Count(List.Accumulate({1..2000000000}, {}, (all, n) => {all, n}))}})");

    @TempDir
    Path folder;

    @Test
    void endlessWorkFailsOnlyItself() throws IOException {
        Files.createDirectories(folder.resolve("root"));
        Files.writeString(
                Files.createDirectories(folder.resolve("home")).resolve("server.yaml"),
                "limits: {queryTime: 4 s, previewTime: 10 minutes}");
        try (ServerProgram program = new ServerProgram(folder, true, ONE_GIGABYTE)) {
            Client admin = program.admin();
            ServedWorkspace greedy = new ServedWorkspace(admin, folder.resolve("root/greedy"));
            ServedWorkspace modest = new ServedWorkspace(admin, folder.resolve("root/modest"));
            // It allocates far more than any of the others, and holds a few megabytes at a time.
            modest.dataflow("Sorts", """
                    shared T = Table.FromColumns({List.Transform({1..12}, (i) => Date.Year(DateTime.LocalNow()) + Table.RowCount(
                        Table.Buffer(Table.Sort(Table.FromColumns({{i..i + 40000}}, {"n"}), each -Number.From(Text.From([n]))))))});""");
            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Integer> refreshes = Background.start("modest", () -> {
                int count = 0;
                for (; !done.get(); count++) {
                    modest.refresh("Sorts");
                }
                return count;
            });
            try {
                askForTooMuch(admin, greedy);
            } finally {
                done.set(true);
            }
            assertThat(Background.await(refreshes)).isPositive();
            assertThat(program.log()).doesNotContain("OutOfMemoryError");
        }
    }

    private static void askForTooMuch(Client admin, ServedWorkspace greedy) {
        greedy.dataflow("Small", "shared N = Table.FromColumns({{1..900}}, type table [n = Int64.Type]);")
                .write("Small.yaml", "computeEngine: on")
                .dataflow("Large", "shared L = Table.FromColumns({{1..50000}}, type table [n = Int64.Type]);");
        greedy.refresh("Small");
        greedy.refresh("Large");
        for (String query : GREEDY) {
            assertThat(admin.post(
                                    greedy.api + "/dataflows/Small/draft/preview",
                                    Map.of("text", "section S; shared Q = " + query + ";", "query", "Q"))
                            .text())
                    .as(query)
                    .contains("MB of memory");
        }
        greedy.dataflow(
                "Many",
                IntStream.range(0, 20)
                        .mapToObj(i -> "shared T" + i + " = " + BUFFERED + ";")
                        .collect(Collectors.joining("\n")));
        assertThat(greedy.failure("Many")).contains("MB of memory");
        for (String table : List.of("N", "L")) {
            String sql = "SELECT a.n, b.n, c.n FROM %1$s a, %1$s b, %1$s c ORDER BY a.n + b.n * c.n".formatted(table);
            assertThat(admin.post(greedy.api + "/query", Map.of("sql", sql)).refusal(422))
                    .containsAnyOf("limit of", "emory");
        }
    }
}
