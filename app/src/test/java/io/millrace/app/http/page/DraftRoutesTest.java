package io.millrace.app.http.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.app.http.OnServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DraftRoutesTest extends OnServer {
    private static final String BASE =
            "shared Base = #table(type table [N = Int64.Type, Day = date], {{1, #date(2024, 1, 2)}, {2, null}});";
    private static final String TOP =
            "shared Top = let Kept = Table.SelectRows(Base, each [N] > 1), Odd = Table.AddColumn(Kept, \"R\", each Text.From(List.Count({1..[N]}))) in Odd;";

    private final String draft = api + "/dataflows/Flow/draft/";

    @BeforeEach
    void save() {
        workspace.dataflow("Flow", BASE + TOP);
    }

    private JsonNode ask(String action, String members, String query) {
        return admin.post(draft + action, Map.of("text", "section S;" + members, "query", query))
                .is(200)
                .json();
    }

    @Test
    void aMistakeComesWithItsPlaceInTheDraft() {
        for (String wrong : new String[] {"Tabel.Sort", ")"}) {
            String text = "section S; shared A = 1; shared B = " + wrong + ";";
            JsonNode problem = admin.post(draft + "check", Map.of("text", text))
                    .is(200)
                    .json()
                    .at("/problems/0");
            assertThat(text.substring(
                            problem.get("from").asInt(), problem.get("to").asInt()))
                    .isEqualTo(wrong);
        }
    }

    @Test
    void aPreviewStopsAtItsStepAndKeepsErrorsInTheirCells() {
        String text =
                "section S; shared T = let A = #table({\"X\"}, {{9007199254740992}, {error \"Bad\"}}), B = error \"Later\" in B;";

        JsonNode rows = admin.post(draft + "preview", Map.of("text", text, "query", "T", "step", "A"))
                .is(200)
                .json()
                .get("rows");

        assertThat(rows.at("/0/0").decimalValue()).isEqualByComparingTo("9007199254740992");
        assertThat(rows.at("/1/0/error").asString()).contains("Bad");
        assertThat(admin.post(draft + "preview", Map.of("text", text, "query", "T"))
                        .json()
                        .at("/problem/message")
                        .asString())
                .contains("Later");
    }

    @Test
    void anEndlessTableGivesItsFirstRows() {
        JsonNode sample = ask(
                "preview",
                "shared T = Table.FromList(List.Generate(() => 0, each true, each _ + 1), each {_}, {\"N\"});",
                "T");

        assertThat(sample.get("rows")).hasSize(1000);
        assertThat(sample.get("more").asBoolean()).isTrue();
    }

    @Test
    void aPreviewSeesUnsavedChangesUpstreamAndStoresNothing() {
        workspace.refresh("Flow");

        assertThat(ask("preview", BASE.replace("{2, null}", "{5, null}") + TOP, "Top")
                        .get("rows"))
                .hasToString("[[5,null,\"5\"]]");
        assertThat(ask("preview", BASE + TOP, "Top").get("rows")).hasToString("[[2,null,\"2\"]]");
        assertThat(workspace.runs("Flow")).hasSize(1);
    }

    @Test
    void stepsArePlacedAsARefreshPlacesThem() {
        assertThat(ask("explain", BASE + TOP, "Top").get("notes").toString()).contains("Base");
        workspace.refresh("Flow");

        JsonNode steps = ask("explain", BASE + TOP, "Top").get("steps");

        assertThat(steps.findValuesAsString("runsOn")).containsExactly("h2", "mashup");
        assertThat(admin.read(api + "/explain").findValuesAsString("reason"))
                .endsWith(steps.findValuesAsString("reason").toArray(String[]::new));
    }

    @Test
    void aPreviewReachesOnlyWhatARefreshMay() {
        workspace.write("../outside-" + workspace.name + ".csv", "secret");

        JsonNode sample = ask(
                "preview", "shared T = Csv.Document(File.Contents(\"../outside-" + workspace.name + ".csv\"));", "T");

        assertThat(sample.get("rows")).isEmpty();
        assertThat(sample.at("/problem/message").asString()).contains("grant");
        assertThat(admin.post(api + "/scaffold", Map.of("path", "../outside-" + workspace.name + ".csv"))
                        .refusal(403))
                .contains("outside the workspace");
    }

    @Test
    void thePictureOfAPolicyFollowsUnsavedSettings() {
        String request =
                "{'entity': 'Base', 'settings': {'entities': {'Base': {'incremental': {'column': 'Day', 'store': '%s', 'refresh': '3 days'}}}}}";

        JsonNode picture = admin.post(draft + "partitions", request.formatted("2 years"))
                .is(200)
                .json();

        assertThat(picture.findValuesAsString("action"))
                .startsWith("keep")
                .endsWith("keep", "reload", "reload", "reload");
        assertThat(admin.post(draft + "partitions", request.formatted("1 day"))
                        .json()
                        .get("problem")
                        .asString())
                .contains("cannot be used");
    }

    @Test
    void thePolicyOfAnExportIsShownAndCanBeTurnedOff() throws IOException {
        workspace.write(
                "Sales.json", Files.readString(Path.of("../orchestrator/src/test/resources/incremental-export.json")));
        String picture = api + "/dataflows/Sales/draft/partitions";

        JsonNode asExported =
                admin.post(picture, "{'entity': 'Orders'}").is(200).json();
        JsonNode off = admin.post(
                        picture, "{'entity': 'Orders', 'settings': {'entities': {'Orders': {'incremental': false}}}}")
                .is(200)
                .json();

        assertThat(asExported.at("/exported/column").asString()).isEqualTo("OrderDate");
        assertThat(asExported.get("partitions")).isNotEmpty();
        assertThat(off.get("partitions")).isEmpty();
    }
}
