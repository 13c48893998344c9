package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.orchestrator.support.Background;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The files are the truth, whoever changes them. */
class EditingTest extends OnServer {
    private static final String ONE = "shared T = #table({\"N\"}, {{1}});";
    private final String flow = api + "/dataflows/Flow";

    @Test
    void savingOverSomeoneElsesEditIsRefused() {
        workspace.dataflow("Flow", ONE);
        String version = admin.get(flow + "/definition").is(200).header("ETag");
        Map<String, String> edit = Map.of("text", "section S;\n" + ONE.replace("1", "2"));
        admin.put(flow + "/definition", edit).is(428);
        String saved = admin.with("If-Match", version)
                .put(flow + "/definition", edit)
                .is(200)
                .header("ETag");
        assertThat(workspace.read("Flow.pq")).isEqualTo(edit.get("text"));
        workspace.dataflow("Flow", ONE.replace("1", "3"));
        assertThat(admin.with("If-Match", saved).put(flow + "/definition", edit).refusal(412))
                .contains("Flow.pq has changed");
        workspace.refresh("Flow");
        assertThat(workspace.query("SELECT N FROM T")).isEqualTo("[[3]]");
    }

    @Test
    void aDataflowWhoseSettingsDoNotParseStaysListedWithItsProblem() {
        workspace.dataflow("Flow", ONE);
        workspace.refresh("Flow");
        workspace.write("Flow.yaml", "parameters: {K: \"x");

        assertThat(admin.read(api + "/dataflows").at("/0/problem").asString()).contains("Flow.yaml");
        assertThat(admin.get(flow + "/settings").refusal(400)).contains("Flow.yaml");
        assertThat(admin.post(api + "/runs?wait=60", "{'dataflow': 'Flow'}")
                        .is(200)
                        .json()
                        .at("/run/error")
                        .asString())
                .contains("Flow.yaml");
        assertThat(workspace.query("SELECT N FROM T")).isEqualTo("[[1]]");
    }

    @Test
    void ofSimultaneousSavesOneWins() {
        workspace.dataflow("Flow", ONE);
        Client editor = admin.with("If-Match", admin.get(flow + "/definition").header("ETag"));
        List<CompletableFuture<Integer>> saves = IntStream.range(0, 6)
                .mapToObj(i -> Background.start(
                        "save",
                        () -> editor.put(flow + "/definition", Map.of("text", "section S; shared T = " + i + ";"))
                                .status()))
                .toList();
        assertThat(saves.stream().map(CompletableFuture::join)).containsExactlyInAnyOrder(200, 412, 412, 412, 412, 412);
    }

    @Test
    void whatCannotBeReadIsNotSavedAndADraftCanBeChecked() {
        workspace.dataflow("Flow", ONE);
        String before = workspace.read("Flow.pq");
        assertThat(admin.with("If-Match", "*")
                        .put(flow + "/definition", Map.of("text", "section S;\nshared T = (;"))
                        .refusal(400))
                .contains("Flow.pq:2");
        assertThat(admin.patch(flow + "/settings", "{'computeEngin': 'on'}").refusal(400))
                .contains("computeEngine");
        assertThat(admin.patch(flow + "/settings", "{'schedule': {'cron': '*/5 * * * *'}}")
                        .refusal(400))
                .contains("six fields");
        assertThat(admin.post(flow + "/check", Map.of("text", "section S; shared T = Tabel.Skip(1);"))
                        .is(200)
                        .json()
                        .get("problems")
                        .toString())
                .contains("Tabel.Skip");
        assertThat(admin.post(
                                flow + "/next-runs?count=2",
                                "{'settings': {'schedule': {'times': ['06:00'], 'timeZone': 'Asia/Kolkata'}}}")
                        .is(200)
                        .json())
                .hasSize(2)
                .allMatch(time -> time.asString().endsWith("T06:00:00+05:30"));
        assertThat(workspace.folder.toFile().list()).containsExactly("Flow.pq");
        assertThat(workspace.read("Flow.pq")).isEqualTo(before);
    }

    @Test
    void aQueryAddedToAnExportIsLoadedAndOneThatIsRemovedIsNoEntity() {
        workspace.dataflow("Plain", ONE);
        workspace.write(
                "Flow.json",
                admin.get(workspace.group + "/dataflows/Plain").text().replace("\"Plain\"", "\"Flow\""));
        admin.with("If-Match", "*")
                .put(
                        flow + "/definition",
                        Map.of("text", "section S; shared U = #table({\"N\"}, {{2}}); shared P = 1;"))
                .is(200);
        assertThat(admin.read(flow).get("entities").toString()).isEqualTo("[\"U\"]");
        assertThat(admin.read(workspace.group + "/dataflows/Flow")
                        .get("entities")
                        .findValuesAsString("name"))
                .containsExactly("U");
    }

    @Test
    void aBrokenFileStopsOnlyItselfAndItsRunSaysWhy() {
        workspace.dataflow("Flow", ONE).dataflow("Broken", "shared T = (;").write("Torn.json", "{\"pbi:mashup\": ");
        workspace.refresh("Flow");
        assertThat(workspace.failure("Broken")).contains("Broken.pq:2");
        assertThat(admin.read(api + "/dataflows/Broken").get("problem").asString())
                .contains("Broken.pq:2");
        assertThat(admin.read(api).get("problems").toString()).contains("Torn.json");
        assertThat(admin.read(api + "/check").get("problems")).hasSize(2);

        workspace
                .dataflow(
                        "Endless",
                        "P = List.Count(List.Generate(() => 0, each true, each _)) meta [IsParameterQuery = true];")
                .write("Endless.yaml", "parameters: {P: 1}");
        assertThat(admin.read(api + "/dataflows/Endless").get("problem").asString())
                .contains("takes too long");
        workspace.write("Endless.yaml", "description: &self [*self]");
        assertThat(admin.read(api + "/dataflows/Endless").get("problem").asString())
                .contains("Endless.yaml:1");

        workspace.write("workspace.yaml", "timeZone: [");
        assertThat(workspace.failure("Flow")).contains("workspace.yaml");
        assertThat(workspace.query("SELECT N FROM T")).isEqualTo("[[1]]");
        workspace.write("workspace.yaml", "timeZone: Europe/Oslo").refresh("Flow");
    }

    @Test
    void filesAreUploadedListedAndDeletedToTheBin() {
        byte[] content = {0, 1, (byte) 255};
        String path = api + "/files/data/50%25 off.bin";
        admin.with("If-Match", "none")
                .with("Content-Type", "application/x-www-form-urlencoded")
                .put(path, content)
                .is(200);
        admin.with("If-Match", "none").put(path, new byte[0]).is(412);
        admin.put(path + "/below", content).is(409);
        assertThat(admin.get(path).is(200).bytes()).isEqualTo(content);
        assertThat(admin.read(api + "/files").findValuesAsString("path")).containsExactly("data/50% off.bin");
        admin.delete(path).is(204);
        admin.get(path).is(404);
        assertThat(server.root().resolve(".bin"))
                .isDirectoryRecursivelyContaining(file -> file.endsWith("50% off.bin"));
    }
}
