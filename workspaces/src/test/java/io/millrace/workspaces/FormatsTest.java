package io.millrace.workspaces;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.settings.Overrides;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends InFolder {
    private static final String M = "section Section1;\nshared Øl = Source;\nshared Source = " + TABLE + ";\n";
    private static final String EXPORT = """
            {"name": "Beer", "version": "1.0", "culture": "nb-NO",
             "pbi:mashup": {"queriesMetadata": {"Øl": {"loadEnabled": true}, "Source": {}}, "document": "%s"},
             "entities": [{"$type": "LocalEntity", "name": "Øl", "attributes": [{"name": "A", "dataType": "int64"}]}]}
            """.formatted(M.replace("\"", "\\\"").replace("\n", "\\r\\n"));

    @Test
    void anExportGivesItsOwnNameCultureLoadsAndTypes() {
        write("model.json", EXPORT);
        write("data.json", "[1, 2");
        assertThat(lineage()).containsExactly("Beer/Øl staging []");
        assertThat(entity("Beer", "Øl").dataflow().culture().name()).isEqualTo("nb-NO");
        assertThat(entity("Beer", "Øl").query().settings().columnHints()).isEqualTo(Map.of("A", ColumnType.INT64));
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,true",
        "UTF-8,false",
        "UTF-16LE,true",
        "UTF-16LE,false",
        "UTF-16BE,true",
        "UTF-16BE,false",
        "UTF-32LE,true"
    })
    void everyFileMayBeSavedAsWindowsDoes(String charset, boolean mark) {
        Map.of(
                        "model.json",
                        EXPORT,
                        "Plain.pq",
                        M,
                        "Plain.yaml",
                        "entities:\n  Øl: {load: false}\n",
                        "workspace.yaml",
                        "timeZone: Europe/Oslo\nmap:\n  C:\\Øl: data\n",
                        "Git.Dataflow/mashup.pq",
                        M,
                        "Git.Dataflow/queryMetadata.json",
                        "{\"queriesMetadata\":\n{\"Source\": {\"loadEnabled\": false}}}")
                .forEach((name, text) -> write(
                        name,
                        ((mark ? "\uFEFF" : "") + text.replace("\n", "\r\n")).getBytes(Charset.forName(charset))));
        assertThat(lineage())
                .containsExactlyInAnyOrder("Beer/Øl staging []", "Plain/Source staging []", "Git/Øl staging []");
        assertThat(open().folder().settings().map()).isEqualTo(Map.of("C:\\Øl", "data"));
    }

    @Test
    void anotherEncodingIsRefusedWithItsLine() {
        write("Plain.pq", M.getBytes(StandardCharsets.ISO_8859_1));
        assertRefused("Plain.pq:2", "Save the file as UTF-8");
    }

    @Test
    void anExportThatWasCutShortIsRefused() {
        write("model.json", EXPORT.substring(0, 120));
        assertRefused("model.json:2", "not valid JSON", "Export the dataflow again");
    }

    @Test
    void anEarlyExportKeepsItsMetadataInAnAnnotationAndItsLinksOutOfTheM() {
        section("Staging", "shared Raw = " + TABLE + ";");
        write("Staging.yaml", "id: flow-id");
        write("old.json", """
                {"name": "Old", "pbi:mashup": {"document": "section Section1; shared Own = Linked; shared Not = Own;"},
                 "annotations": [{"name": "pbi:QueriesMetadata", "value": "{\\"Own\\": {\\"loadEnabled\\": true}}"}],
                 "entities": [{"$type": "ReferenceEntity", "name": "Linked", "source": "Raw", "modelId": "w/flow-id"}]}
                """);
        assertThat(lineage())
                .containsExactly(
                        "Staging/Raw staging []", "Old/Linked linked [Staging/Raw]", "Old/Own computed [Old/Linked]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "{\"editingSession\": {\"editingSessionMashup\": %s}}"})
    void aFabricFolderLoadsWhatIsNotTurnedOff(String nesting) {
        write(
                "Git.Dataflow/mashup.pq",
                M.replace(
                                "shared Øl",
                                "[DataDestinations = {[Definition = [Kind = \"Reference\", QueryName = \"Øl_DataDestination\"]]}]\nshared Øl")
                        + "shared Øl_DataDestination = Lakehouse.Contents(null);");
        write("Git.Dataflow/queryMetadata.json", nesting.formatted("""
                {"documentLocale": "de-DE", "queriesMetadata":
                 {"Øl": {}, "Source": {"loadEnabled": false}, "Øl_DataDestination": {"isHidden": true}}}"""));
        assertThat(lineage()).containsExactly("Git/Øl staging []");
        assertThat(entity("Git", "Øl").dataflow().culture().name()).isEqualTo("de-DE");
        assertThat(WorkspaceFolder.open(root.resolve("Git.Dataflow")).selected())
                .contains("Git");
    }

    @Test
    void aTemplateLoadsWhatItEnables() throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(root.resolve("Kit.pqt")))) {
            zip.putNextEntry(new ZipEntry("MashupDocument.pq"));
            zip.write(("\uFEFF" + M).getBytes(UTF_8));
            zip.putNextEntry(new ZipEntry("MashupMetadata.json"));
            zip.write("""
                    {"DocumentLocale": "en-GB", "QueriesMetadata":
                     [{"QueryName": "Øl", "LoadEnabled": true}, {"QueryName": "Source", "LoadEnabled": false}]}
                    """.getBytes(UTF_8));
        }
        assertThat(lineage()).containsExactly("Kit/Øl staging []");
        write("Kit.pqt", "not a zip");
        assertRefused("Kit.pqt", "not a readable zip");
    }

    @Test
    void twoFilesCannotDefineOneDataflow() {
        write("model.json", EXPORT);
        write("Beer.pq", M);
        assertRefused("Beer.pq and model.json both define the dataflow 'Beer'");
    }

    @Test
    void aBrokenDataflowStopsTheWorkspaceButNotAnotherDataflow() {
        write("Good.pq", M);
        section("Bad", "shared X = let a = in a;");
        assertRefused("Bad.pq:2:20");
        Workspace good = open(root.resolve("Good.pq"), Overrides.NONE);
        assertThat(good.entities()).hasSize(2);
        assertThat(good.warnings()).singleElement().asString().contains("Bad.pq:2:20");
        assertThatThrownBy(() -> open(root.resolve("Bad"), Overrides.NONE)).hasMessageContaining("Bad.pq:2:20");
    }
}
