package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.EngineChoice;
import io.millrace.orchestrator.plan.Progress;
import io.millrace.partitions.storage.CheckedJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query that can see the order sees an incremental entity in that of its sort, not in that of its partitions. */
class IncrementalOrderTest extends InWorkspace {
    private static final String SCANS = "Ship,Day,N\n1,2024-01-05,1\n2,2024-01-06,2\n1,2024-02-05,3\n2,2024-03-09,4\n";
    private static final String SOURCE =
            csv("File.Contents(\"s.csv\")", "{\"Ship\", Int64.Type}, {\"Day\", type date}, {\"N\", Int64.Type}");
    private static final String SORTED = "Table.Sort(" + SOURCE + ", {{\"Day\", Order.Descending}})";
    private static final String LATEST = "shared Latest = Table.Distinct(Scans, {\"Ship\"});";

    @BeforeEach
    void writeScans() {
        engine = EngineChoice.DUCKDB;
        write("s.csv", SCANS);
    }

    private void settings(String mode, String... incremental) {
        StringBuilder yaml = new StringBuilder("computeEngine: " + mode + "\nentities:\n");
        for (String entity : incremental) {
            yaml.append("  " + entity + ": {incremental: {column: Day, store: 2 years, refresh: 1 month}}\n");
        }
        write("Flow.yaml", yaml.toString());
    }

    private void assertNewest(String... entities) {
        for (String entity : entities) {
            assertThat(rows("SELECT N FROM \"" + entity + "\" ORDER BY N"))
                    .as(entity)
                    .containsExactly("3", "4");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void theSortHoldsInTheDataflowThroughLinksAndInAnotherWorkspace(String mode) {
        section("Flow", "shared Scans = " + SORTED + ";" + LATEST + """
                Some = Table.SelectRows(Scans, each [N] > 0);
                shared Blind = Table.SelectRows(Some, each [N] > 1);
                shared Shared = Table.FirstN(Some, 2);
                shared ByShip = Table.Sort(Scans, "Ship");
                shared Bare = Table.RemoveColumns(Some, "Day");
                shared Behind = Table.Distinct(Bare, {"Ship"});""");
        section("Next", """
                shared Linked = Millrace.Entity("Flow", "Scans");
                shared ByLink = Table.Distinct(Linked, {"Ship"});""");
        settings(mode, "Scans");
        atOnce = 1;
        refresh();
        assertNewest("Latest", "Shared", "Behind", "ByLink");
        assertThat(rows("SELECT N FROM Blind")).as("is not sorted").containsExactly("2", "3", "4");
        assertThat(made(refresh())).isEmpty();

        folder = root.resolve("reports");
        section("Report", """
                shared Direct = Table.Distinct(Millrace.Entity("Flow", "Scans", "shop"), {"Ship"});
                shared Ties = Table.Distinct(Millrace.Entity("Flow", "ByShip", "shop"), {"Ship"});
                shared Later = Table.Distinct(Millrace.Entity("Flow", "Blind", "shop"), {"Ship"});""");
        write("Report.yaml", "computeEngine: " + mode);
        refresh();
        assertNewest("Direct", "Ties", "Later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void theSortIsFollowedThroughLaterStepsAndEntities(String mode) {
        section("Flow", "shared Whole = Table.Sort(" + SOURCE + ", {\"N\", Order.Descending});" + """
                shared Renamed = Table.RenameColumns(Table.RemoveRowsWithErrors(Whole), {"N", "M"});
                shared Scans = Table.RenameColumns(Table.AddColumn(Renamed, "X", each 1, Int64.Type), {"M", "N"});
                """ + LATEST);
        settings(mode, "Renamed", "Scans");
        refresh();
        assertNewest("Latest");
    }

    @Test
    void aComputedEntityInBetweenStillReloadsOnlyWhatChanged() {
        section("Flow", "shared Raw = " + SORTED + ";" + LATEST + """
                shared Scans = Table.SelectRows(Raw, each [N] > 0);
                shared Unsure = Table.AddColumn(Raw, "X", each List.First({[N]}), Int64.Type);""");
        settings("on", "Raw", "Scans", "Unsure");
        refresh();
        write("s.csv", SCANS + "1,2024-03-10,5\n");

        assertThat(made(refresh()))
                .containsExactlyInAnyOrder("Raw 2024Q103", "Scans 2024Q103", "Unsure 2024Q103", "Latest");
        assertThat(rows("SELECT N FROM Latest")).containsExactly("5", "4");
    }

    @Test
    void anEntityThatDroppedTheSortColumnIsStoredAgainForANewReader() {
        section("Flow", "shared Scans = " + SORTED + "; shared Bare = Table.RemoveColumns(Scans, \"Day\");");
        settings("on", "Scans");
        refresh();
        section("Late", "shared Latest = Table.Distinct(Millrace.Entity(\"Flow\", \"Bare\"), {\"Ship\"});");

        assertThat(made(refresh())).containsExactly("Bare", "Latest");
        assertNewest("Latest");
    }

    @Test
    void keysAfterThePartitionColumnNeedNotBeStored() {
        section(
                "Flow",
                "shared Raw = Table.Sort(" + SOURCE + ", {{\"Day\", Order.Descending}, {each -[N]}});"
                        + "shared Scans = Table.SelectRows(Raw, each [N] > 0);" + LATEST);
        settings("on", "Raw", "Scans");
        refresh();
        assertNewest("Latest");
    }

    @Test
    void aChangedSortReachesReadersAndARollbackTakesItBack() {
        String late = """
                shared Linked = Millrace.Entity("Flow", "Scans");
                shared Latest = Table.Distinct(Linked, {"Ship"});""";
        section("Flow", "shared Scans = " + SORTED + ";");
        settings("on", "Scans");
        String first = refresh().run().id();
        section("Flow", "shared Scans = " + SORTED.replace("Descending", "Ascending") + ";");
        section("Late", late);
        refresh();
        assertThat(rows("SELECT N FROM Latest")).containsExactly("1", "2");

        Rollback.to(home, folder, first, new Progress() {});
        refresh(request("Late.pq", false, null));
        assertNewest("Latest");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Table.FillDown(T, {\"Ship\"})",
                "Table.FillUp(T, {\"Ship\"})",
                "Table.ReplaceErrorValues(T, {{\"N\", 0}})",
                "Table.SplitColumn(Table.AddColumn(T, \"X\", each \"a b\"), \"X\", Splitter.SplitTextByDelimiter(\" \"), {\"A\", \"B\"})",
                "Table.UnpivotOtherColumns(Table.AddColumn(T, \"X\", each 1), {\"Ship\", \"Day\", \"N\"}, \"A\", \"V\")",
                "Table.TransformColumnTypes(T, {{\"Day\", type date}})",
                "Table.Group(T, {\"Ship\", \"Day\"}, {\"N\", each List.Sum([N]), Int64.Type})"
            })
    void theSortHoldsThroughALaterStep(String step) {
        section("Flow", "shared Scans = let T = " + SORTED + " in " + step + ";" + LATEST);
        settings("off", "Scans");
        refresh();
        assertNewest("Latest");
    }

    @Test
    void aFunctionThatIsLoadedAsAHelperSeesTheSort() {
        section("Flow", "shared Scans = " + SORTED + ";" + """
                Tools = [Once = (rows) => Table.Distinct(rows, {"Ship"})];
                shared Once = Tools[Once];
                shared Latest = Once(Scans);""");
        settings("on", "Scans");
        refresh();
        assertNewest("Latest");
    }

    @Test
    void aLinkThatOnlyTheDataTellsSeesTheSortOrFails() {
        section("Flow", "shared Scans = " + SORTED + "; shared Lost = Table.Sort(" + SOURCE + ", each -[N]);");
        settings("on", "Scans", "Lost");
        refresh();
        folder = root.resolve("reports");
        String report = "shared Latest = Table.Distinct(Millrace.Entity(\"Flow\", \"%s\", {\"shop\"}{0}), {\"Ship\"});";
        section("Report", report.formatted("Scans"));
        refresh();
        assertNewest("Latest");

        section("Report", report.formatted("Lost"));
        assertThat(failure()).contains("may depend on the order of the rows of Flow/Lost");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aManifestWithoutTheSortGetsItAtTheNextRefresh(boolean ofFirstRelease) throws IOException {
        section("Flow", "shared Scans = " + SORTED + "; shared Unsorted = " + SOURCE + ";");
        settings("on", "Scans", "Unsorted");
        refresh();
        forgetSorts(ofFirstRelease);
        section("Late", "shared Latest = Table.Distinct(Millrace.Entity(\"Flow\", \"Unsorted\"), {\"Ship\"});");
        refresh(request("Late.pq", false, null));
        section("Late", "shared Latest = Table.Distinct(Millrace.Entity(\"Flow\", \"Scans\"), {\"Ship\"});");

        assertThat(refresher()
                        .refresh(request("Late.pq", false, null), cancellation)
                        .run()
                        .error())
                .contains("Refresh the whole workspace");
        refresh();
        assertNewest("Latest");
    }

    private void forgetSorts(boolean ofFirstRelease) throws IOException {
        List<Path> manifests;
        try (Stream<Path> files = Files.walk(root.resolve("home"))) {
            manifests =
                    files.filter(file -> file.getParent().endsWith("manifests")).toList();
        }
        for (Path file : manifests) {
            String older = Files.readString(file)
                    .replace("\"sort\":", "\"unread\":")
                    .replaceFirst(",\"" + CheckedJson.PROPERTY + "\":\"\\w+\"}\\s*$", "}");
            if (ofFirstRelease) {
                older = older.replace("\"sorted\":", "\"unknown\":")
                        .replaceAll("\"millrace\":\"[^\"]+\"", "\"millrace\":\"0.1.0\"");
            }
            Files.write(file, CheckedJson.withChecksum(older.getBytes(StandardCharsets.UTF_8)));
        }
    }
}
