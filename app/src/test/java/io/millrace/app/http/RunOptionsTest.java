package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a request for a run may say, and how a refusal names the option that gets past it. */
class RunOptionsTest extends OnServer {
    private static final String DAYS =
            "shared T = #table(type table [Day = date], {{Date.AddYears(Date.From(DateTime.LocalNow()), -2)}});";

    @Test
    void theOptionsOfTheCommandLineAloneAreRefused() {
        workspace.dataflow("Flow", DAYS);
        for (String field : List.of(
                "'map': {'a': 'b'}",
                "'spark': 'x'",
                "'now': '2030-01-01T00:00:00Z'",
                "'rollbackTo': 'x'",
                "'mailOnFailure': 'x'",
                "'atOnce': 1",
                "'ful': true")) {
            assertThat(admin.post(api + "/runs", "{" + field + "}").refusal(400))
                    .contains("has no field " + field.split(":")[0]);
        }
        admin.post(api + "/runs", "{'parameters': {'K': null}}").is(400);
        assertThat(admin.read(api + "/runs")).isEmpty();
        assertThat(run("{'resume': true, 'parameters': null, 'full': null}")
                        .at("/run/status")
                        .asString())
                .isEqualTo("Completed");
    }

    @Test
    void aRunThatWouldDiscardHistoryNamesItsRemedy() {
        String policy = "entities: {T: {incremental: {column: Day, store: %d years, refresh: 1 month}}}";
        workspace.dataflow("Flow", DAYS).write("Flow.yaml", policy.formatted(5));
        JsonNode first = run("{}");
        assertThat(first.get("remedy").isNull()).isTrue();
        assertThat(first.get("outcomes").findValuesAsString("period")).anyMatch(period -> period.matches("\\d{4}"));

        workspace.write("Flow.yaml", policy.formatted(1));
        assertThat(run("{}").at("/remedy/option").asString()).isEqualTo("full");
        assertThat(member("Viewer").read(api + "/runs/last").get("remedy").isNull())
                .isTrue();
        assertThat(run("{'full': true}").at("/run/status").asString()).isEqualTo("Completed");
    }

    @Test
    void aRefusalCarriesItsRemedyAsData() {
        workspace.write("days.csv", "Day,N\n01/02/2024,1\n03/04/2024,2\n");
        JsonNode error = admin.post(api + "/scaffold", "{'path': 'days.csv'}")
                .is(400)
                .json()
                .get("error");
        assertThat(error.at("/remedy/option").asString()).isEqualTo("culture");
        assertThat(error.get("message").asString()).contains("'culture'").doesNotContain("--");
    }

    private JsonNode run(String body) {
        return admin.post(api + "/runs?wait=60", body).is(200).json();
    }
}
