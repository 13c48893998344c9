package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Tag("servers")
class RenameQueryTest extends OnServer {
    private static final String M = "section S; shared %1$s = #table({\"Id\"}, {{1}}); shared B = %1$s;";

    private void renameA() {
        admin.with("If-Match", "*")
                .put(
                        api + "/dataflows/Flow/definition",
                        Map.of("text", M.formatted("#\"New: one\""), "renamed", Map.of("from", "A", "to", "New: one")))
                .is(200);
    }

    @Test
    void itsSettingsAndTheTestsThatReferToItFollow() {
        workspace.write("Flow.pq", M.formatted("A"));
        workspace.write("Flow.yaml", """
                entities:
                  'A': # kept
                    onCellError: null
                  B:
                    tests:
                      - references: {column: Id, entity: Flow/A}
                """);
        renameA();
        assertThat(admin.get(api + "/files/Flow.yaml").is(200).text()).contains("# kept", "onCellError: null");
        JsonNode entities = admin.read(api + "/dataflows/Flow/settings").at("/settings/entities");
        assertThat(entities.propertyNames()).containsExactly("New: one", "B");
        assertThat(entities.at("/B/tests/0/references/entity").asString()).isEqualTo("Flow/New: one");
    }

    @Test
    void aParameterThatAnotherEnvironmentSetsKeepsItsName() {
        workspace.write(
                "Flow.pq", "section S; A = 1 meta [IsParameterQuery = true]; shared B = #table({\"Id\"}, {{A}});");
        workspace.write("workspace.yaml", "environments: {prod: {parameters: {A: 2}}}");
        assertThat(admin.with("If-Match", "*")
                        .put(
                                api + "/dataflows/Flow/definition",
                                Map.of("text", M.formatted("C"), "renamed", Map.of("from", "A", "to", "C")))
                        .is(409)
                        .text())
                .contains("only one of the parameters");
    }

    @Test
    void aQueryThatAnExportDoesNotLoadStaysSo() {
        workspace.write("Flow.json", """
                {"name": "Flow", "entities": [{"$type": "LocalEntity", "name": "B"}], "pbi:mashup": {"document": "%s",
                 "queriesMetadata": {"A": {"queryName": "A"}, "B": {"queryName": "B", "loadEnabled": true}}}}
                """.formatted(M.formatted("A").replace("\"", "\\\"")));
        renameA();
        assertThat(admin.read(api + "/lineage")
                        .valueStream()
                        .map(node -> node.get("entity").asString()))
                .containsExactly("B");
    }
}
