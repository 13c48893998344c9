package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.streaming.KafkaBroker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class StreamRoutesTest extends OnServer {
    private static final String SUMS = """
            # Sums by key.
            inputs: {in: {type: http, fields: {at: datetime, k: text, v: int}, timestamp: at, outOfOrder: 0s}}
            steps:
              sums: {from: in, groupBy: {keys: [k], window: {type: tumbling, size: 10s}, aggregates: {total: sum(v)}}}
            outputs: {Sums: sums, Raw: in}
            """;
    private static final String EVENTS =
            "[{'at': 1000, 'k': 'é', 'v': 2}, {'at': 2000, 'k': 'é', 'v': 3}, {'at': 11000, 'k': 'b', 'v': 1}]";

    private final String stream = api + "/streams/S";

    @AfterEach
    void stop() {
        admin.post(stream + "/stop", null);
    }

    private void runUntilTheFirstWindow() {
        workspace.write("S.stream.yaml", SUMS);
        assertThat(admin.post(stream + "/start", null)
                        .is(200)
                        .json()
                        .get("state")
                        .asString())
                .isEqualTo("running");
        admin.post(stream + "/inputs/in", EVENTS).is(202);
        ServedWorkspace.await(
                "the window", () -> workspace.query("SELECT k, total FROM Sums").equals("[[\"é\",5]]"));
    }

    @Test
    void outputsAreEntitiesThatBatchDataflowsLinkTo() {
        runUntilTheFirstWindow();
        workspace.dataflow("Batch", """
                shared Linked = Millrace.Entity("S", "Raw");
                shared Total = #table({"N"}, {{List.Sum(PowerPlatform.Dataflows(){[Id="Workspaces"]}[Data]{[workspaceName="%s"]}[Data]{[dataflowName="S"]}[Data]{[entity="Raw"]}[Data][v])}});
                """.formatted(workspace.name));
        workspace.refresh("Batch");
        assertThat(workspace.query("SELECT N, (SELECT COUNT(*) FROM Linked) FROM Total"))
                .isEqualTo("[[6,3]]");

        admin.post(stream + "/inputs/in", "{'at': 12000, 'v': 10}").is(202);
        ServedWorkspace.await(
                "the event",
                () -> workspace.query("SELECT COUNT(*) FROM \"S\".\"Raw\"").equals("[[4]]"));
        workspace.refresh("Batch");
        assertThat(workspace.query("SELECT N FROM Total")).isEqualTo("[[16]]");

        ServedWorkspace other = new ServedWorkspace(server)
                .dataflow("Far", "shared T = Millrace.Entity(\"S\", \"Sums\", \"" + workspace.name + "\");");
        other.grant("{'workspaces': ['" + workspace.name + "']}");
        other.refresh("Far");
        assertThat(other.query("SELECT total FROM T")).isEqualTo("[[5]]");
    }

    @Test
    void aRunIsInTheStatusTheMetersAndTheHistory() {
        runUntilTheFirstWindow();
        JsonNode status = admin.read(api + "/streams").get(0);
        assertThat(status.at("/inputs/0/events").asInt()).isEqualTo(3);
        assertThat(status.at("/inputs/0/watermark").asString()).isEqualTo("1970-01-01T00:00:11Z");
        assertThat(status.at("/outputs/0/fields/2/type").asString()).isEqualTo("datetime");
        ServedWorkspace.await(
                "the meters",
                () -> admin.get("/actuator/prometheus")
                        .text()
                        .contains("millrace_stream_events_total{input=\"in\",stream=\"S\",workspace=\"" + workspace.name
                                + "\"} 3.0"));
        assertThat(workspace.runs("S")).containsExactly("Stream InProgress");
        assertThat(admin.delete(api).refusal(409)).contains("Stop it first");
        assertThat(admin.post(stream + "/stop", null).json().get("state").asString())
                .isEqualTo("stopped");
        assertThat(workspace.runs("S")).containsExactly("Stream Completed");
    }

    @Test
    void aSubscriberGetsNewRowsAndResumesByTheirId() {
        runUntilTheFirstWindow();
        try (Stream<String> lines = admin.stream("GET", stream + "/outputs/Sums/events?last=1", null)
                .body()) {
            admin.post(stream + "/inputs/in", "{'at': 21000}").is(202);
            assertThat(lines.filter(line -> line.startsWith("data:")).limit(2).toList())
                    .containsExactly(
                            "data: [{\"k\":\"\\u00e9\",\"total\":5,\"WindowEnd\":\"1970-01-01T00:00:10\"}]",
                            "data: [{\"k\":\"b\",\"total\":1,\"WindowEnd\":\"1970-01-01T00:00:20\"}]");
        }
        try (Stream<String> lines = admin.with("Last-Event-ID", "1").stream(
                        "GET", stream + "/outputs/Sums/events?last=9", null)
                .body()) {
            assertThat(lines.filter(line -> line.startsWith("data:"))
                            .findFirst()
                            .orElseThrow())
                    .startsWith("data: [{\"k\":\"b\"");
        }
    }

    @Test
    void aCorruptMessageCanBeListedAndDownloaded() {
        runUntilTheFirstWindow();
        admin.with("Content-Type", "application/x-www-form-urlencoded")
                .post(stream + "/inputs/in", "{\"at\":12000}\n=oops".getBytes(StandardCharsets.UTF_8))
                .is(202);
        ServedWorkspace.await("the error", () -> admin.read(stream + "/errors").size() == 1);
        assertThat(admin.read(stream + "/errors?from=2020-01-01T00:00:00Z")
                        .at("/0/data")
                        .asString())
                .isEqualTo("=oops");
        assertThat(admin.read(stream + "/errors?to=2020-01-01T00:00:00Z")).isEmpty();
        assertThat(admin.get(stream + "/errors?format=csv").text())
                .contains("time,step,message,data", ",in,", "'=oops");
        assertThat(admin.post(stream + "/inputs/inn", "[]").refusal(404)).contains("'in'");
    }

    @Test
    void aFullBacklogAnswers429() {
        workspace.write("S.stream.yaml", SUMS.replace("http,", "http, backlog: 1,"));
        admin.post(stream + "/inputs/in", "{}\n".repeat(400_000).getBytes(StandardCharsets.UTF_8))
                .is(202);
        assertThat(admin.post(stream + "/inputs/in", "{}").is(429).header("Retry-After"))
                .isEqualTo("2");
    }

    @Test
    void anEditNeedsTheVersionAStopAndConsentToAnyLoss() {
        runUntilTheFirstWindow();
        JsonNode saved = admin.read(stream + "/definition");
        String version = saved.get("version").asString();
        Map<String, Object> longer =
                new HashMap<>(Map.of("yaml", SUMS.replace("10s", "1m").replace(", Raw: in", ""), "version", version));
        assertThat(admin.put(stream + "/definition", longer).refusal(409)).startsWith("StreamIsRunning");
        admin.post(stream + "/stop", null).is(200);

        admin.put(stream + "/definition", Map.of("definition", saved.get("definition"), "version", version))
                .is(200);
        assertThat(workspace.read("S.stream.yaml")).isEqualTo(SUMS);
        admin.put(stream + "/definition", Map.of("yaml", SUMS)).is(412);
        assertThat(admin.post(stream + "/check", longer).json().get("discards")).hasSize(2);
        assertThat(admin.put(stream + "/definition", longer).refusal(409))
                .startsWith("WouldDiscardData")
                .contains("3 rows of the output 'Raw'", "step 'sums'");
        longer.put("discard", true);
        admin.put(stream + "/definition", longer).is(200);
        admin.put(stream + "/definition", longer).is(412);
        admin.post(stream + "/start", null).is(200);
        assertThat(workspace.query("SELECT total FROM Sums")).isEqualTo("[[5]]");
        admin.post(api + "/query", Map.of("sql", "SELECT * FROM Raw")).is(400);

        admin.post(stream + "/stop", null).is(200);
        admin.delete(stream).is(409);
        admin.delete(stream + "?discard=true").is(204);
        assertThat(admin.read(api + "/streams")).isEmpty();
    }

    @Test
    void anUnsavedDraftIsCheckedAndPreviewed() {
        assertThat(admin.post(stream + "/detect", EVENTS).json().toString())
                .isEqualTo("{\"fields\":{\"at\":\"int\",\"k\":\"text\",\"v\":\"int\"}}");
        JsonNode checked = admin.post(stream + "/check", Map.of("yaml", SUMS.replace("sum(v)", "sum(k)")))
                .is(200)
                .json();
        assertThat(checked.at("/problems/0").toString())
                .startsWith("{\"section\":\"steps\",\"name\":\"sums\",\"line\":4,");
        assertThat(checked.get("fields").propertyNames()).containsExactly("in");

        JsonNode preview = admin.post(
                        stream + "/preview",
                        Map.of(
                                "yaml",
                                SUMS,
                                "step",
                                "sums",
                                "samples",
                                Map.of("in", List.of(Map.of("at", 1, "v", 4), Map.of("v", 1)))))
                .is(200)
                .json();
        assertThat(preview.get("rows").toString())
                .isEqualTo("[{\"k\":null,\"total\":4,\"WindowEnd\":\"1970-01-01T00:00:10\"}]");
        assertThat(preview.get("errors")).hasSize(1);

        admin.put(stream + "/definition", "{'definition': {'inputs': {'in': {'type': 'http'}}}}")
                .is(200);
        admin.post(stream + "/inputs/in", EVENTS).is(202);
        assertThat(admin.post(stream + "/preview", "{'step': 'in'}")
                        .is(200)
                        .json()
                        .get("rows"))
                .hasSize(3);
        assertThat(admin.post(stream + "/start", null).refusal(400)).contains("It has no fields");
    }

    @Test
    void inputsReachOnlyWhatIsGranted(@TempDir Path outside) throws IOException {
        Files.writeString(outside.resolve("a.jsonl"), "{\"n\":1}\n");
        String closedPort = "127.0.0.1:" + KafkaBroker.freePort();
        for (String input : List.of(
                "type: folder, path: " + outside,
                "type: kafka, topic: t, servers: '" + closedPort + "'",
                "type: eventHub, connectionString: ${MILLRACE_TEST_HUB}",
                "type: iotHub, connectionString: 'Endpoint=sb://" + closedPort + ";EntityPath=h'",
                "type: blob, container: c, connectionString: 'AccountName=a;AccountKey=a2V5;BlobEndpoint=http://"
                        + closedPort + "/a'")) {
            workspace.write("S.stream.yaml", "inputs: {in: {" + input + ", fields: {n: int}}}\noutputs: {Out: in}");
            assertThat(admin.post(stream + "/start", null).refusal(403))
                    .as(input)
                    .startsWith("NotGranted");
            assertThat(admin.post(stream + "/preview", "{'step': 'in'}").refusal(403))
                    .as(input)
                    .startsWith("NotGranted");
        }
        workspace.write(
                "S.stream.yaml",
                "inputs: {in: {type: folder, path: " + outside + ", fields: {n: int}}}\noutputs: {Out: in}");
        workspace.grant("{'paths': ['" + outside + "']}");
        admin.post(stream + "/start", null).is(200);
        ServedWorkspace.await(
                "the file", () -> workspace.query("SELECT n FROM \"Out\"").equals("[[1]]"));
    }
}
