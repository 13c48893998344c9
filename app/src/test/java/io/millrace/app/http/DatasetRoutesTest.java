package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DatasetRoutesTest extends OnServer {
    private static final String COLUMNS =
            "{'name': 'Id', 'dataType': 'Int64'}, {'Name': 'Price', 'DataType': 'decimal', 'formatString': null}, "
                    + "{'name': 'Sold', 'dataType': 'DateTime'}, {'name': 'Ok', 'dataType': 'bool'}";

    private final String id = admin.post(
                    workspace.group + "/datasets?defaultRetentionPolicy=basicFIFO",
                    "{'name': 'Shop', 'defaultMode': 'PushStreaming', 'tables': [{'name': 'Sales', 'columns': ["
                            + COLUMNS + "]}]}")
            .is(201)
            .json()
            .get("id")
            .asString();
    private final String dataset = workspace.group + "/datasets/" + id;
    private final String table = dataset + "/tables/Sales";

    @Test
    void rowsCanBeQueriedAtOnce() {
        assertThat(workspace.query("SELECT COUNT(*) FROM Sales")).isEqualTo("[[0]]");
        admin.post(
                        table + "/rows",
                        "{'rows': [{'Id': 1, 'Price': 19.99, 'Sold': '2024-01-02T03:04:05Z', 'Ok': true}, {'Id': '2'}]}")
                .is(200);
        assertThat(workspace.query("SELECT * FROM \"Shop\".\"Sales\" ORDER BY Id"))
                .isEqualTo("[[1,19.99,\"2024-01-02T03:04:05\",true],[2,null,null,null]]");
        assertThat(admin.post(table + "/rows", "{'rows': [{'Id': 3}, {'Idd': 4}]}")
                        .refusal(400))
                .contains("no column 'Idd'", "No row was stored");
        assertThat(admin.read(api + "/datasets").at("/0/tables/0/rows").asInt()).isEqualTo(2);
        assertThat(admin.read(workspace.group + "/datasets")
                        .at("/value/0/defaultRetentionPolicy")
                        .asString())
                .isEqualTo("BasicFIFO");
        try (Stream<String> lines = admin.stream("GET", api + "/datasets/" + id + "/tables/Sales/events?last=1", null)
                .body()) {
            assertThat(lines.filter(line -> line.startsWith("data:")).findFirst())
                    .contains("data: [{\"Id\":2,\"Price\":null,\"Sold\":null,\"Ok\":null}]");
        }
    }

    @Test
    void aTableGainsColumnsButLosesNoValuesUnasked() {
        admin.post(table + "/rows", "[{'Id': 1}]").is(200);
        admin.put(table, "{'name': 'Sales', 'columns': [" + COLUMNS + ", {'name': 'Note', 'dataType': 'String'}]}")
                .is(200);
        admin.post(table + "/rows", "[{'Id': 2, 'Note': 'new'}]").is(200);
        assertThat(workspace.query("SELECT Note FROM Sales ORDER BY Id")).isEqualTo("[[null],[\"new\"]]");
        String retyped = "{'name': 'Sales', 'columns': [{'name': 'Id', 'dataType': 'String'}]}";
        assertThat(admin.put(table, retyped).refusal(409)).contains("delete the table's rows first");
        admin.delete(table + "/rows").is(200);
        admin.put(table, retyped).is(200);
        assertThat(admin.read(dataset + "/tables").at("/value/0/columns")).hasSize(1);
        admin.delete(dataset).is(200);
        admin.get(dataset).is(404);
    }

    @Test
    void theKeyedUrlNeedsNoTokenAndFeedsAStream() {
        workspace.write(
                "S.stream.yaml",
                "autoStart: true\ninputs: {in: {type: push, dataset: Shop, table: Sales}}\nsteps: {dear: {from: in, filter: '[Price] > 10'}}\noutputs: {Dear: dear}");
        URI url = URI.create(admin.post(api + "/datasets/" + id + "/key", null)
                .is(200)
                .json()
                .get("url")
                .asString());
        Client device = server.anonymous().with("Content-Type", "application/x-www-form-urlencoded");
        device.post(url.getPath() + "?key=wrong", "[{'Id': 0}]").is(401);
        device.post(
                        url.getPath() + "?experience=power-bi&" + url.getQuery(),
                        "[{'Id': 1, 'Price': 5}, {'Id': 2, 'Price': 50.25}]")
                .is(200);
        ServedWorkspace.await(
                "the stream",
                () -> admin.read(api + "/streams/S").at("/outputs/0/rows").asInt() > 0);
        assertThat(workspace.query("SELECT Id, Price FROM Dear")).isEqualTo("[[2,50.25]]");
        admin.post(api + "/streams/S/stop", null).is(200);
    }

    @Test
    void routesWithoutAWorkspaceGoByTheRoleInTheDatasets() {
        String rows = "/v1.0/myorg/datasets/" + id + "/tables/sales/rows";
        server.newUser("outsider@" + workspace.name).post(rows, "[{'Id': 1}]").is(404);
        member("Viewer").post(rows, "[{'Id': 1}]").is(403);
        Client contributor = member("Contributor");
        contributor.post(rows, "[{'Id': 1}]").is(200);
        assertThat(contributor.read("/v1.0/myorg/datasets").get("value")).hasSize(1);
        assertThat(workspace.query("SELECT Id FROM Sales")).isEqualTo("[[1]]");
    }
}
