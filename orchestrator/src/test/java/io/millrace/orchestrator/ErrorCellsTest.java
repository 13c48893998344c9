package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.EngineChoice;
import io.millrace.history.Finding;
import io.millrace.history.FindingTables;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorCellsTest extends InWorkspace {
    private List<Finding> findings(String entity) {
        return new Histories(home, folder)
                .findings(entity, null).stream()
                        .map(FindingTables.OfRun::finding)
                        .toList();
    }

    private static String typed(String step) {
        return "let Source = Table.PromoteHeaders(Csv.Document(File.Contents(\"in.csv\"))), " + step
                + " = Table.TransformColumnTypes(Source, {{\"N\", Int64.Type}, {\"Day\", type date}}) in " + step;
    }

    @Tag("servers")
    @ParameterizedTest
    @ValueSource(strings = {"fail", "null"})
    void theFirstThousandAreKeptAndTheRestCounted(String onCellError) {
        write(
                "in.csv",
                "N,Day\n"
                        + IntStream.rangeClosed(1, 2400)
                                .mapToObj(i -> (i % 2 == 0 ? "x" + i : i) + ",2024-01-01\n")
                                .collect(Collectors.joining()));
        section("D", "shared T = " + typed("Typed") + ";");
        write("D.yaml", "entities: {T: {onCellError: " + onCellError + "}}");
        assertThat(attempt().run().error().contains("row 2: DataFormat.Error")).isEqualTo(onCellError.equals("fail"));
        // A run that skips the entity leaves them to be found.
        attempt();
        Finding cells = findings("t").get(0);
        assertThat(cells.count()).isEqualTo(1200);
        assertThat(cells.rows())
                .hasSize(1000)
                .last()
                .satisfies(bad -> assertThat(List.of(bad.row(), bad.column(), bad.value(), bad.step()))
                        .isEqualTo(List.of(2000L, "N", "x2000", "Typed")));
        write("in.csv", "N,Day\n1,2024-01-01\n");
        refresh();
        assertThat(findings("T")).isEmpty();
    }

    @Test
    void entitiesThatLoadAlikeNameTheirOwnSteps() {
        write("in.csv", "N,Day\nx,2024-01-01\n");
        section("D", "shared A = " + typed("One") + ";\nshared B = " + typed("Other") + ";");
        write("D.yaml", "entities: {A: {onCellError: null}, B: {onCellError: null}}");
        refresh();
        assertThat(Stream.of("A", "B")
                        .map(name -> findings(name).get(0).rows().get(0).step()))
                .containsExactly("One", "Other");
    }

    @Test
    void theyAreTheSameWhetherOrNotTheEntityFolds() {
        engine = EngineChoice.DUCKDB;
        section("D", """
shared Raw = #table(type table [K = text], List.Transform({1..3000}, each {if Number.Mod(_, 500) = 7 then "x" & Text.From(_) else Text.From(Number.Mod(_ * 37, 900))}));
shared T = let Grouped = Table.Group(Raw, {"K"}, {{"Rows", each Table.RowCount(_), Int64.Type}}),
Added = Table.AddColumn(Grouped, "N", each Number.From([K]), type number) in Added;""");
        List<Finding> found = Stream.of("on", "off")
                .map(mode -> {
                    write("D.yaml", "computeEngine: " + mode + "\nentities: {T: {onCellError: null}}");
                    refresh();
                    return findings("T").get(0);
                })
                .toList();
        assertThat(found.get(0).count()).isEqualTo(6);
        assertThat(found.get(0)).isEqualTo(found.get(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "computeEngine: on",
                "computeEngine: off",
                "entities: {T: {incremental: {column: Day, store: 1 year, refresh: 1 month}}}"
            })
    void aCellOfCombinedFilesNamesItsFile(String settings) {
        engine = EngineChoice.DUCKDB;
        write("in/a.csv", "N,Day\n1,2024-01-01\n");
        write("in/b.csv", "N,Day\nx,2024-01-01\n" + "2,2024-01-01\n".repeat(300));
        write("in/c.csv", "N,Day\n3,never\n");
        section("D", """
shared T = let Read = Table.AddColumn(Folder.Files("in"), "Rows", each Table.PromoteHeaders(Csv.Document([Content]))),
Named = Table.SelectColumns(Table.RenameColumns(Read, {"Name", "Source.Name"}), {"Rows", "Source.Name"}),
Expanded = Table.ExpandTableColumn(Named, "Rows", {"N", "Day"}),
Typed = Table.TransformColumnTypes(Expanded, {{"Source.Name", type text}, {"N", Int64.Type}, {"Day", type date}}) in Typed;""");
        write("D.yaml", settings);
        assertThat(failure()).contains("Column 'N', row 2: ", "\"x\". The row is from the file 'b.csv'. 2 cells");
        assertThat(findings("T").get(0).rows())
                .extracting(Finding.BadRow::message)
                .satisfiesExactly(
                        first -> assertThat(first).endsWith("The row is from the file 'b.csv'."),
                        second -> assertThat(second).endsWith("The row is from the file 'c.csv'."));
    }

    @Test
    void aFileNameThatIsAnErrorNamesNoFile() {
        section("D", "shared T = #table({\"Source.Name\", \"N\"}, {{error \"No name.\", error \"No number.\"}});");
        assertThat(failure()).contains("No name.", "2 cells").doesNotContain("from the file");
    }

    @Test
    void anIncrementalSourceThatIsReadOnceCountsEachCellOnce() {
        write("in.csv", "N,Day\n1,2024-01-01\nx,2024-02-01\ny,2024-03-01\n");
        section("D", "shared T = " + typed("Typed") + ";");
        for (String onCellError : List.of("fail", "null")) {
            write(
                    "D.yaml",
                    "entities: {T: {onCellError: " + onCellError
                            + ", incremental: {column: Day, store: 1 year, refresh: 1 month}}}");
            attempt();
            assertThat(findings("T").get(0).rows())
                    .extracting(Finding.BadRow::value)
                    .containsExactly("x", "y");
        }
    }

    @Tag("servers")
    @ParameterizedTest
    @ValueSource(strings = {"date", "text"})
    void anErrorInThePartitionColumnIsACellLikeAnyOther(String type) {
        write("in.csv", "N,Day\nx,2024-01-01\n2,never\ny,2024-03-01\n");
        section("D", "shared T = " + typed("Typed").replace("type date", "type " + type) + ";");
        for (String onCellError : List.of("fail", "null")) {
            write(
                    "D.yaml",
                    "entities: {T: {onCellError: " + onCellError
                            + ", incremental: {column: Day, store: 1 year, refresh: 1 month}}}");
            attempt();
            assertThat(findings("T").get(0).rows())
                    .extracting(bad -> bad.row() + " " + bad.column() + " " + bad.value())
                    .containsExactly("1 N x", "2 Day never", "3 N y");
        }
        assertThat(rows("SELECT N FROM T WHERE \"Day\" IS NULL")).containsExactly("2");
    }

    @Tag("servers")
    @Test
    void rowsThatBreakAnIncrementalKeyAreListedAndNoFailureIsAnAllClear() {
        write("in.csv", "N,Day\n6,2024-01-01\n7,2024-02-01\n6,2024-03-01\n");
        section("D", "shared T = " + typed("Typed") + ";");
        write("D.yaml", "entities: {T: {key: N, incremental: {column: Day, store: 1 year, refresh: 1 month}}}");
        assertThat(failure()).contains("2 rows have N = 6");
        assertThat(findings("T").get(0).rows()).extracting(Finding.BadRow::row).containsExactly(1L, 3L);

        write("in.csv", "Other\n1\n");
        failure();
        assertThat(new Histories(home, folder).unfinished("T", null))
                .get()
                .asString()
                .contains("stopped before");
        write("in.csv", "N,Day\n6,2024-01-01\n");
        refresh();
        assertThat(new Histories(home, folder).unfinished("T", null)).isEmpty();
    }
}
