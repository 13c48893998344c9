package io.millrace.app.http.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.app.http.Client;
import io.millrace.app.http.OnServer;
import org.junit.jupiter.api.Test;

class DashboardRoutesTest extends OnServer {
    private static final String TILES = "{'tiles': [{'title': 'Cars', 'kind': 'number', 'sql': 'SELECT 1'}]}";

    private final String dashboard = api + "/dashboard";

    @Test
    void tilesAreAFileThatIsSavedOnlyOverTheVersionRead() {
        Client first = admin.with("If-Match", admin.get(dashboard).header("ETag"));

        first.put(dashboard, TILES).is(200);

        assertThat(first.put(dashboard, "{'tiles': []}").refusal(412)).contains("workspace.dashboard.json");
        assertThat(member("Viewer").read(dashboard).findValuesAsString("title")).containsExactly("Cars");
        assertThat(admin.read(api).get("problems")).isEmpty();
    }

    @Test
    void whatCannotBeShownIsRefused() {
        assertThat(admin.with("If-Match", "*")
                        .put(dashboard, TILES.replace("number", "pie"))
                        .refusal(400))
                .contains("number, line, bar, table");

        workspace.write("workspace.dashboard.json", "{\"format\": 2, \"tiles\": []}");
        assertThat(admin.get(dashboard).refusal(400)).contains("A newer Millrace");
    }

    @Test
    void aServerWithoutThePageSaysHowToGetIt() {
        assertThat(server.anonymous().get("/w/Sales/lineage").is(404).text()).contains("install Node");
    }
}
