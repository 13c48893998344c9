package io.millrace.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Gen2 dataflows, in each form that Fabric has saved them. */
class FabricDataflowsTest extends AtCommandLine {
    private static final String QUERIES = """
            shared Visits = Table.SelectRows(Raw, each [Guests] > 1);
            shared Raw = #table({"Room", "Guests"}, {{"Hall", 3}, {"Loft", 1}, {"Yard", 4}});
            """;
    private static final String LAKEHOUSE =
            "Lakehouse.Contents([EnableFolding = false]){[workspaceId = \"w\"]}[Data]{[lakehouseId = \"lake-1\"]}[Data]";
    private static final String TARGET = "shared Visits_DataDestination = let Lake = " + LAKEHOUSE
            + ", Target = Lake{[Id = \"visits\", ItemKind = \"Table\"]}?[Data]? in Target;\n";
    private static final String UNSTAGED = """
            {"queriesMetadata": {"Visits": {"loadEnabled": false}, "Raw": {"loadEnabled": false}}}""";
    private static final String NOT_WRITTEN =
            "Gen2/Visits: Its destination, the table 'visits' in Lakehouse.Contents lake-1, is not written.";

    @BeforeEach
    void useAnEmptyWorkspace() throws IOException {
        folder = root.resolve("fabric");
        Files.createDirectories(folder);
    }

    private void writeFolder(String mashup, String metadata) throws IOException {
        Files.createDirectories(folder.resolve("Gen2.Dataflow"));
        write("Gen2.Dataflow/mashup.pq", mashup);
        write("Gen2.Dataflow/queryMetadata.json", metadata);
    }

    private static String quoted(String text) {
        return JsonMapper.shared().writeValueAsString(text);
    }

    /** Both commands give exactly these warnings, and only Visits is stored. */
    private void assertLoadsVisits(String... warnings) {
        for (String command : List.of("check", "refresh")) {
            Result result = attempt(command);
            assertThat(result.status()).as(result.err()).isZero();
            assertThat(result.out()).contains("Gen2/Visits").doesNotContain("Gen2/Raw", "Destination", "Staging");
            List<String> given = result.err()
                    .lines()
                    .filter(line -> line.startsWith("Warning"))
                    .toList();
            assertThat(given).hasSameSizeAs(warnings);
            for (int i = 0; i < warnings.length; i++) {
                assertThat(given.get(i)).contains(warnings[i]);
            }
        }
        assertThat(row("SELECT COUNT(*), SUM(\"Guests\") FROM \"Visits\"")).isEqualTo("2,7");
    }

    @Test
    void eachDestinationOfAnAttributeHasALine() throws IOException {
        writeFolder("""
                section Section1;
                [DataDestinations = {
                  [Definition = [Kind = "Reference", QueryName = "Visits_DataDestination"], Settings = [Kind = "Automatic"]],
                  [Definition = [QueryName = "Store"], Settings = [Kind = "Manual", UpdateMethod = [Kind = "Append"]]],
                  [Definition = [QueryName = "Sheet"], Settings = [TypeSettings = [Kind = "File", TransformationQueryName = "AsCsv"]]]}]
                """ + QUERIES + TARGET + """
                shared Store = Fabric.Warehouse(){[warehouseId = "house-1"]}[Data]{[Item = "seen", Schema = "dbo"]}?[Data]?;
                shared Sheet = SharePoint.Contents("https://example.com"){[Name = "Out"]}[Content]{[Name = "v.csv"]}?[Content]?;
                shared AsCsv = Csv.OutputConfiguration([Delimiter = ","]);
                """, UNSTAGED);
        assertLoadsVisits(
                NOT_WRITTEN,
                "'dbo.seen' in Fabric.Warehouse house-1, is not written. The rows are stored in the home, where each refresh replaces them.",
                "the file 'v.csv' in SharePoint.Contents");
    }

    @Test
    void aQueryThatIsBoundToTheDefaultDestinationIsLoaded() throws IOException {
        writeFolder(
                """
                [DefaultOutputDestinationSettings = [DestinationDefinition = [QueryName = "DefaultDestination"]]]
                section Section1;
                [BindToDefaultDestination = true]
                """ + QUERIES.replace("shared Raw", "[BindToDefaultDestination = false] shared Raw")
                        + "shared DefaultDestination = " + LAKEHOUSE + ";",
                UNSTAGED);
        assertLoadsVisits(NOT_WRITTEN.replace("visits", "Visits"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Gen2.json", "Other.Dataflow/model.json"})
    void anExportLoadsWhatItsGeneratedQueriesWrite(String file) throws IOException {
        String mashup = "section Section1;\n[Staging = \"DefaultStaging\"]\n" + QUERIES + TARGET + """
                shared Visits_WriteToDataDestination = Pipeline.ExecuteAction(ValueAction.WithTransaction(
                  [Target = Visits_DataDestination], (txn) => {TableAction.DeleteRows(txn[Target]),
                  () => TableAction.InsertRows(txn[Target], Visits_TransformForWriteToDataDestination)}));
                shared Visits_TransformForWriteToDataDestination = Table.SelectColumns(Visits, {"Room"});
                shared DefaultStaging = Lakehouse.Contents(null);
                """;
        Files.createDirectories(folder.resolve(file).getParent());
        write(file, """
                {"name": "Gen2", "pbi:mashup": {"document": %s, "queriesMetadata":
                 {"Visits": {}, "Raw": {}, "Visits_WriteToDataDestination": {"loadEnabled": true}}}}
                """.formatted(quoted(mashup)));
        assertLoadsVisits(NOT_WRITTEN + " The rows are stored in the home.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEarlyFolderKeepsItsDestinationsInItsMetadata(boolean packed) throws IOException {
        String destinations =
                "[{\"Definition\": {\"Kind\": \"Reference\", \"QueryName\": \"Visits_DataDestination\"}}]";
        writeFolder(
                "section Section1;\n" + QUERIES + TARGET, """
                {"editingSession": {"editingSessionMashup": {"queriesMetadata": {
                  "Visits": {"loadEnabled": false, "jsonOutputDestinations": %s},
                  "Raw": {"loadEnabled": false, "jsonOutputDestinations": "[]"}}}}}
                """.formatted(packed ? quoted(destinations) : destinations));
        assertLoadsVisits(NOT_WRITTEN);
    }

    @Test
    void aDataflowThatLoadsNothingIsAProblemUntilItsSettingsDecide() throws IOException {
        writeFolder("section Section1;\n" + QUERIES, UNSTAGED);
        for (String command : List.of("check", "refresh")) {
            Result result = attempt(command);
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err())
                    .contains("'Gen2' loads nothing", "'Visits', 'Raw'", "entities: {\"Visits\": {load: true}}");
        }
        write("Gen2.yaml", "entities: {\"Visits\": {load: false}}");
        assertThat(run("check")).contains("No problems");
        write("Gen2.yaml", "entities: {\"Visits\": {load: true}}");
        assertLoadsVisits();
    }

    @Test
    void columnsThatDifferFromTheExportsAttributesAreNamed() throws IOException {
        String export = """
                {"name": "Gen1", "pbi:mashup": {"document": %s}, "entities": [{"name": "Visits", "attributes":
                 [{"name": "%s", "dataType": "string"}, {"name": "Guests", "dataType": "unheard of"}]}]}
                """;
        write("Gen1.json", export.formatted(quoted("section Section1;\n" + QUERIES), "Room"));
        assertThat(attempt("refresh").err()).contains("Completed").doesNotContain("Warning");
        write("Gen1.json", export.formatted(quoted("section Section1;\n" + QUERIES), "Place"));
        assertThat(attempt("refresh").err())
                .contains("Gen1/Visits: Its columns differ", "It lacks 'Place'. It also has 'Room'.");
    }
}
