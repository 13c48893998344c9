package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.sql.Advice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where steps run when not all can fold, and what explain is told. */
class PlacementTest {
    private static final String NUMBERS = "Table.FromColumns({{1..%d}}, type table [n = Int64.Type])";

    @TempDir
    Path folder;

    @Test
    void aStepOfTheMashupEngineHasItsRowsTimeAndAdviceAndTheGroupAfterItFolds() {
        try (Bench bench = new Bench(folder)) {
            bench.store("T", NUMBERS.formatted(100));

            List<FoldReport.Step> steps =
                    bench.on(EngineChoice.DUCKDB, """
                    let Some = Table.SelectRows(T, each [n] > 40),
                        Odd = Table.AddColumn(Some, "x", each Text.Reverse(Text.From([n] + Number.Random()))),
                        Grouped = Table.Group(Odd, {}, {"most", each List.Max([x])})
                    in Grouped""").folding().steps();

            assertThat(steps)
                    .extracting(FoldReport.Step::runsOn)
                    .containsExactly(Target.DUCKDB, Target.MASHUP, Target.DUCKDB);
            assertThat(steps).extracting(FoldReport.Step::rows).containsExactly(60L, 60L, 1L);
            assertThat(steps).extracting(step -> step.time() != null).containsExactly(false, true, true);
            assertThat(steps.get(1).reason()).contains("Text.Reverse");
            assertThat(steps)
                    .extracting(step -> step.advice().contains("docs/folding.md"))
                    .containsExactly(false, true, false);
        }
    }

    @Test
    void aStatementThatGivesUpAfterManyRowsLosesAndRepeatsNone() {
        try (Bench bench = new Bench(folder)) {
            bench.store(
                    "T",
                    "Table.AddColumn(" + NUMBERS.formatted(400_000)
                            + ", \"t\", each if [n] = 399990 then \"😀\" else \"a\", type text)");

            Bench.Outcome outcome = bench.on(EngineChoice.DUCKDB, """
                    let Upper = Table.TransformColumns(T, {"t", each Text.Start(_ & "a", 2)}),
                        Sum = List.Accumulate(Table.ToRows(Upper), 0, (sum, row) => sum + row{0} * Text.Length(row{1}))
                    in #table({"same"}, {{Sum = 400000 * 400001}})""");

            assertThat(outcome.rows()).containsExactly("true");
            assertThat(outcome.folding().notes())
                    .singleElement()
                    .asString()
                    .contains("gave up", "column 't' holds \"😀\"");
        }
    }

    @Test
    void aTableBeyondTheBudgetOfH2GivesTheSameRows() {
        try (Bench bench = new Bench(folder, "en-US", 50_000)) {
            bench.store("T", NUMBERS.formatted(20_000));

            Bench.Outcome outcome = bench.on(EngineChoice.H2, "Table.Group(T, {}, {\"sum\", each List.Sum([n])})");

            assertThat(outcome.rows()).containsExactly("2.0001E8");
            assertThat(outcome.folding().steps())
                    .singleElement()
                    .satisfies(step -> assertThat(step.advice()).contains("duckdb"));
        }
    }

    @Test
    void costlyCellsKeepTheirOrderAndTheirErrorsOnTwoCores() {
        String costly = "Table.AddColumn(" + NUMBERS.formatted(40_000)
                + ", \"x\", each if [n] = %d then error \"bad\" else List.Sum(List.Transform({1..20}, (i) => i)) + [n], type number)";
        try (Bench bench = new Bench(folder)) {
            assertThat(bench.off(costly.formatted(0)).rows())
                    .isEqualTo(IntStream.rangeClosed(1, 40_000)
                            .mapToObj(n -> n + ", " + (n + 210))
                            .toList());
            assertThat(bench.off(costly.formatted(39_000)).failure()).contains("row 39000", "bad");
        }
    }

    @Test
    void aFunctionWithNoTwinRunsInsideDuckDbAndSaysWhy() {
        try (Bench bench = new Bench(folder)) {
            bench.store("T", NUMBERS.formatted(10_000));
            String query = "let Odd = Table.AddColumn(T, \"x\", each Text.Reverse(Text.From([n]))) in Odd";

            Bench.Outcome outcome = bench.on(EngineChoice.AUTO, query);

            assertThat(outcome.rows()).isEqualTo(bench.off(query).rows());
            assertThat(outcome.targets()).containsExactly(Target.DUCKDB);
            assertThat(outcome.folding().steps().get(0).reason()).contains("calls the mashup engine", "Text.Reverse");
        }
    }

    @Test
    void hundredsOfFilesAreOneRead() throws IOException {
        Path days = Files.createDirectory(folder.resolve("days"));
        for (int day = 0; day < 300; day++) {
            Files.writeString(
                    days.resolve(day + ".csv"),
                    "n,t\n" + (day + ",text\n").repeat(20) + (day == 250 ? "ragged\n" : ""));
        }
        try (Bench bench = new Bench(folder)) {
            String query = """
                    let Files = Table.AddColumn(Folder.Files("days"), "Rows", each Table.PromoteHeaders(Csv.Document([Content]))),
                        Rows = Table.ExpandTableColumn(Files[[Name], [Rows]], "Rows", {"n", "t"})
                    in Rows""";

            Bench.Outcome outcome = bench.on(EngineChoice.AUTO, query);

            assertThat(outcome.rows()).hasSize(6001).isEqualTo(bench.off(query).rows());
            assertThat(outcome.folding().notes()).isEmpty();
            assertThat(outcome.folding().sql()).last().asString().containsOnlyOnce("read_csv");
            assertThat(outcome.targets()).containsExactly(Target.MASHUP, Target.DUCKDB);
        }
    }

    @Test
    void aSourceThatSqlCannotReadIsNamedAndNotCalledSmall() throws IOException {
        Files.writeString(folder.resolve("large.xml"), "<rows>" + "<row><n>1</n></row>".repeat(2000) + "</rows>");
        try (Bench bench = new Bench(folder)) {
            Bench.Outcome outcome = bench.on(
                    EngineChoice.AUTO,
                    "let Document = Xml.Tables(File.Contents(\"large.xml\")), Names = Document[[Name]] in Names");

            assertThat(outcome.folding().steps())
                    .isNotEmpty()
                    .allSatisfy(step -> assertThat(step.reason()).contains("\"Document\"", "only the mashup engine"));
        }
    }

    @Test
    void aFoldThatGivesUpNamesTheUsersColumnAndValue() throws IOException {
        Files.writeString(folder.resolve("t.csv"), "k,a\n" + "x,1.5\n".repeat(5) + "y,n/a\n");
        String typed =
                "Table.TransformColumnTypes(Table.PromoteHeaders(Csv.Document(File.Contents(\"t.csv\"))), {\"a\", type number})";
        try (Bench bench = new Bench(folder)) {
            bench.store("T", "#table(type table [a = nullable number], {{4}, {null}, {9}})");
            bench.store("Mixed", "#table({\"a\"}, {{\"one\"}, {2}})");
            Map.of(
                            "Table.AddColumn(T, \"x\", each ((x as number) => Number.Sqrt(x))([a]))",
                            "column 'a' holds null",
                            "Table.AddColumn(Mixed, \"x\", each [a] = 1)",
                            "column 'a' holds 2",
                            "Table.TransformColumns(T, {\"a\", (x as number) => Number.Sqrt(x)})",
                            "column 'a' holds null",
                            "Table.Group(" + typed + ", \"k\", {\"m\", each List.Median([a])})",
                            "column 'a' holds \"n/a\"",
                            "Table.Group(#table({\"k\", \"a\"}, {{1, 2}, {1, error \"x\"}}), \"k\", {\"m\", each List.Sum([a])})",
                            "column 'a' holds an error",
                            "Table.Group(" + typed + ", \"k\", {\"m\", each List.Sum([a])})",
                            "column 'a' holds \"n/a\"")
                    .forEach((query, cells) -> assertThat(bench.run(EngineChoice.DUCKDB, true, query, true)
                                    .folding()
                                    .notes())
                            .as(query)
                            .isNotEmpty()
                            .allSatisfy(note -> assertThat(note).contains(cells)));
        }
    }

    @Test
    void aStepThatFoldsElsewhereSaysWhatKeepsItHere() {
        try (Bench bench = new Bench(folder)) {
            bench.store("T", "Table.AddColumn(" + NUMBERS.formatted(1100) + ", \"a\", each [n] / 4, type number)");
            Map.of(
                            "let I = Table.AddIndexColumn(T, \"i\", 1), R = Table.AddColumn(I, \"r\", each List.Sum(List.FirstN(I[a], [i]))) in R",
                            "fractions of a running total",
                            "let R = Table.AddColumn(T, \"r\", each Text.Reverse(Text.From([n]))), F = Table.SelectRows(R, each [n] > 3) in F",
                            "a later step drops rows",
                            """
                let G = Table.Group(T, "n", {{"Lo", each Table.Min(_, "a")}, {"Hi", each Table.Max(_, "a")}}),
                    Lo = Table.ExpandRecordColumn(G, "Lo", {"a"}, {"least"}),
                    Hi = Table.ExpandRecordColumn(Lo, "Hi", {"a"}, {"most"})
                in Hi""",
                            "only one column of a group")
                    .forEach((query, why) -> assertThat(
                                    bench.on(EngineChoice.AUTO, query).folding().steps())
                            .as(query)
                            .anySatisfy(step -> assertThat(step.reason()).contains(why))
                            .noneSatisfy(step -> assertThat(step.advice()).isEqualTo(Advice.CLEAN_VALUES.text())));
        }
    }

    @Test
    void anEntityWhoseEveryStepGaveUpIsNotCalledFolded() {
        try (Bench bench = new Bench(folder)) {
            bench.store("T", "#table(type table [t = text], {{\"a\"}, {\"😀\"}})");
            FoldReport report = bench.on(
                            EngineChoice.DUCKDB,
                            "let S = Table.AddColumn(T, \"n\", each Text.Length(Text.Start([t], 1))) in S")
                    .folding();

            assertThat(report.steps()).extracting(FoldReport.Step::runsOn).containsOnly(Target.MASHUP);
            assertThat(report.foldedOnStored()).isFalse();
        }
    }
}
