package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.workspaces.settings.YamlEdit;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Power BI's routes, with the requests that its clients send. */
class PowerBiTest extends OnServer {
    private static final String GROUPS = "/v1.0/myorg/groups";
    private static final String EXPORT = """
            {"name": "Orders: 2024", "description": "Old", "version": "1.0", "culture": "en-US", "x:unknown": {"kept": [1.10, null]},
             "pbi:mashup": {"fastCombine": false, "allowNativeQueries": false,
               "queriesMetadata": {"Orders": {"queryId": "q", "queryName": "Orders", "loadEnabled": true, "x:own": 1}},
               "document": "section Section1; shared Orders = #table({\\"N\\"}, {{1}});"},
             "entities": [{"$type": "LocalEntity", "name": "Orders", "attributes": [{"name": "N", "dataType": "int64"}]}]}
            """;

    private final String group = workspace.group;

    private Client.Answer importing(String export, String conflict) {
        return admin.postFile(
                group + "/imports?datasetDisplayName=model.json"
                        + (conflict.isEmpty() ? "" : "&nameConflict=" + conflict),
                "",
                export.getBytes(StandardCharsets.UTF_8));
    }

    private String imported(String export, String conflict) {
        return group + "/dataflows/"
                + importing(export, conflict)
                        .is(202)
                        .json()
                        .at("/dataflows/0/objectId")
                        .asString();
    }

    private List<String> listed(String path, String field) {
        return admin.read(path).get("value").findValuesAsString(field);
    }

    private JsonNode ended(String dataflow) {
        ServedWorkspace.await(
                "the transaction",
                () -> !admin.read(dataflow + "/transactions?top=1")
                        .at("/value/0/status")
                        .asString()
                        .equals("InProgress"));
        return admin.read(dataflow + "/transactions?%24top=1").at("/value/0");
    }

    @Test
    void aScriptCreatesImportsRefreshesExportsAndSchedules() throws IOException {
        // The real export is used where it is at hand, and one of our own everywhere else.
        Path contoso = Path.of(System.getProperty("contoso", "../../shared/contoso"));
        boolean real = Files.isDirectory(contoso);
        byte[] export = real
                ? Files.readAllBytes(contoso.resolve("Contoso.json"))
                : EXPORT.replace(
                                "#table({\\\"N\\\"}, {{1}})",
                                "Table.PromoteHeaders(Csv.Document(Web.Contents(\\\"https://files.example/n.csv\\\")))")
                        .getBytes(StandardCharsets.UTF_8);
        Client script = server.newUser("script@" + workspace.name);
        String id = script.post(GROUPS + "?workspaceV2=True", Map.of("name", "Made " + workspace.name))
                .is(200)
                .json()
                .get("id")
                .asString();
        String made = GROUPS + "/" + id;
        String own = "/api/workspaces/" + id;

        String importId = script.postFile(
                        made + "/imports?datasetDisplayName=model.json&nameConflict=Abort", "any.json", export)
                .is(202)
                .json()
                .get("id")
                .asString();
        assertThat(script.read(made + "/imports/" + importId).get("importState").asString())
                .isEqualTo("Succeeded");
        String dataflow = made + "/dataflows/"
                + script.read(made + "//dataflows/").at("/value/0/objectId").asString();
        if (real) {
            for (File file : contoso.resolve("data").toFile().listFiles()) {
                script.put(own + "/files/data/" + file.getName(), Files.readAllBytes(file.toPath()))
                        .is(200);
            }
            script.patch(
                            own + "/settings",
                            YamlEdit.read(Files.readString(contoso.resolve("workspace.yaml")), "workspace.yaml"))
                    .is(200);
        } else {
            script.put(own + "/files/data/n.csv", "N\n1\n2\n".getBytes(StandardCharsets.UTF_8))
                    .is(200);
            script.patch(own + "/settings", "{'map': {'https://files.example': 'data'}}")
                    .is(200);
        }

        Client.Answer started = script.post(
                        dataflow + "/refreshes?processType=default", "{'NotifyOption': 'NoNotification'}")
                .is(200);
        assertThat(started.text()).isEmpty();
        assertThat(script.read(dataflow + "/transactions").at("/value/0/id").asString())
                .isEqualTo(started.header("Transaction-Id"))
                .matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{7}Z@[\\p{XDigit}-]{36}\\$\\d+");
        JsonNode transaction = ended(dataflow);
        assertThat(transaction.get("status").asString())
                .as(transaction.toString())
                .isEqualTo("Success");
        assertThat(transaction.get("refreshType").asString()).isEqualTo("ViaApi");
        assertThat(script.read(made + "/dataflows/transactions/" + started.header("Transaction-Id"))
                        .get("state")
                        .asString())
                .isEqualTo("success");

        List<String> history = script.get(own + "/runs/" + started.header("Run-Id") + "/history")
                .is(200)
                .text()
                .lines()
                .toList();
        assertThat(history.get(0)).startsWith("Requested on,Dataflow name,Dataflow refresh status,Entity name");
        assertThat(history.stream().skip(1)).hasSize(real ? 11 : 1).allMatch(row -> row.contains(",Completed,"));
        for (String line :
                real ? Files.readAllLines(contoso.resolve("expected.tsv")) : List.of("SELECT SUM(N) FROM Orders\t3")) {
            String[] pair = line.split("\t");
            if (pair[0].startsWith("SELECT")) {
                assertThat(script.post(own + "/query", Map.of("sql", pair[0]))
                                .is(200)
                                .json()
                                .at("/rows/0/0")
                                .asString())
                        .as(pair[0])
                        .isEqualTo(pair[1]);
            }
        }

        assertThat(script.read(dataflow)).isEqualTo(JsonMapper.shared().readTree(export));
        script.patch(
                        dataflow + "/refreshSchedule",
                        "{'value': {'days': ['Sunday'], 'times': ['16:30'], 'enabled': true, 'localTimeZoneId': 'Tokyo Standard Time', 'NotifyOption': 'MailOnFailure'}}")
                .is(200);
        OffsetDateTime next = OffsetDateTime.parse(
                script.read(own + "/dataflows").at("/0/nextRun").asString());
        assertThat(next.getDayOfWeek() + " " + next.toOffsetTime()).isEqualTo("SUNDAY 16:30+09:00");
        script.patch(dataflow + "/refreshSchedule", "{'value': {'enabled': false, 'times': []}}")
                .is(200);
        assertThat(script.read(own + "/dataflows").at("/0/nextRun").isNull()).isTrue();

        String again = script.post(dataflow + "/refreshes?processType=processFull", "{}")
                .is(200)
                .header("Transaction-Id");
        String marked = script.post(made + "/dataflows/transactions/" + again + "/cancel", null)
                .is(200)
                .json()
                .get("status")
                .asString();
        assertThat(marked + " " + ended(dataflow).get("status").asString())
                .matches(real ? "successfullyMarked Cancelled" : "successfullyMarked Cancelled|\\w+ Success");
    }

    @Test
    void cancellingStopsASourceReadAndASecondRefreshIsRefusedMeanwhile() {
        try (HeldSource source = new HeldSource()) {
            source.feed(workspace, "Slow");
            source.hold();
            String id = admin.post(group + "/dataflows/Slow/refreshes", null)
                    .is(200)
                    .header("Transaction-Id");
            source.awaitRequests(1);
            assertThat(admin.post(group + "/dataflows/Slow/refreshes", null).refusal(400))
                    .startsWith("CdsaModelIsAlreadyRefreshing");
            assertThat(admin.delete(group + "/dataflows/Slow").refusal(400)).startsWith("CdsaModelIsAlreadyRefreshing");
            assertThat(cancel(group, id)).isEqualTo("successfullyMarked");
            assertThat(ended(group + "/dataflows/Slow").get("status").asString())
                    .isEqualTo("Cancelled");
            assertThat(cancel(group, id)).isEqualTo("alreadyConcluded");
            assertThat(cancel(new ServedWorkspace(server).group, id)).isEqualTo("notFound");
            assertThat(cancel(group, "nonsense")).isEqualTo("invalid");
        }
    }

    private String cancel(String in, String transaction) {
        return admin.post(in + "/dataflows/transactions/" + transaction + "/cancel", null)
                .is(200)
                .json()
                .get("status")
                .asString();
    }

    @Test
    void eachNameConflictDoesWhatItSays() {
        assertThat(importing(EXPORT, "Overwrite").refusal(404)).startsWith("DuplicatePackageNotFoundError");
        String first = imported(EXPORT, "createoroverwrite");
        workspace.refresh("Orders: 2024");
        importing(EXPORT, "Abort").is(409);
        for (String conflict : List.of("Overwrite", "CreateOrOverwrite")) {
            assertThat(imported(EXPORT.replace("{{1}}", "{{2}}"), conflict)).isEqualTo(first);
        }
        assertThat(workspace.query("SELECT N FROM Orders")).isEqualTo("[[1]]");
        workspace.refresh("Orders: 2024");
        assertThat(workspace.query("SELECT N FROM Orders")).isEqualTo("[[2]]");
        Stream.of("GenerateUniqueName", "Ignore", "").forEach(conflict -> imported(EXPORT, conflict));
        assertThat(listed(group + "/dataflows", "name"))
                .containsExactlyInAnyOrder("Orders: 2024", "Orders: 2024 (2)", "Orders: 2024 (3)", "Orders: 2024 (4)");
        assertThat(listed(group + "/dataflows", "objectId")).doesNotHaveDuplicates();
    }

    @Test
    void anImportThatCannotBeReadIsRefusedAndLeavesNothing() {
        assertThat(importing("{\"name\": \"x\"}", "").refusal(400)).contains("pbi:mashup");
        assertThat(importing("{\"name\": ", "").refusal(400)).contains("model.json:1", "not valid JSON");
        assertThat(importing(EXPORT.replace("{{1}})", "{{1})"), "").refusal(400))
                .contains("query Orders");
        assertThat(importing(EXPORT, "Merge").refusal(400)).contains("GenerateUniqueName");
        assertThat(admin.post(group + "/imports?datasetDisplayName=model.json", "{}")
                        .refusal(400))
                .contains("multipart");
        assertThat(workspace.folder).isEmptyDirectory();
    }

    @Test
    void aRenamedDataflowKeepsItsIdDataAndHistory() {
        workspace.dataflow("Plain", "shared P = #table({\"N\"}, {{7}});");
        String plain =
                group + "/dataflows/" + listed(group + "/dataflows", "objectId").get(0);
        String export = imported(EXPORT, "");
        workspace.refresh("Plain");
        workspace.refresh("Orders: 2024");
        admin.patch(
                        plain,
                        "{'name': 'Fancy', 'description': 'Two\\nlines', 'allowNativeQueries': 'true', 'computeEngineBehavior': 'computeOn'}")
                .is(200);
        admin.patch(export, "{'name': 'Sales'}").is(200);
        assertThat(workspace.query("SELECT p.N, o.N FROM Fancy.P p, Sales.Orders o"))
                .isEqualTo("[[7,1]]");
        assertThat(listed(plain + "/transactions", "status")).containsExactly("Success");
        assertThat(workspace.read("Fancy.yaml")).contains("computeEngine: on", "allowNativeQueries: true");
        assertThat(admin.read(plain).get("description").asString()).isEqualTo("Two\nlines");
        assertThat(admin.get(export).text()).contains("\"Sales\"", "x:unknown", "1.10", "x:own");

        admin.delete(export).is(200);
        assertThat(admin.get(export).refusal(404)).startsWith("PowerBIEntityNotFound");
        admin.post(api + "/query", "{'sql': 'SELECT * FROM Orders'}").is(400);
    }

    @Test
    void aSectionDocumentExportsAsAModelThatImportsTheSame() {
        workspace
                .dataflow(
                        "Flow",
                        "Hidden = 2;\nshared Twice = Hidden * 2;\nshared T = #table(type table [At = datetime, N = Int64.Type], {{DateTime.FixedLocalNow(), Twice}});")
                .write(
                        "Flow.yaml",
                        "entities:\n  T:\n    incremental: {column: At, store: 2 months, refresh: 1 month}");
        workspace.refresh("Flow");
        JsonNode model = admin.read(group + "/dataflows/Flow");
        assertThat(model.get("entities").toString())
                .contains("\"dataType\":\"dateTime\"", "\"rollingWindowPeriods\":2")
                .doesNotContain("Twice");
        imported(model.toString(), "GenerateUniqueName");
        workspace.refresh("Flow (2)");
        assertThat(workspace.query("SELECT N FROM \"Flow (2)\".T")).isEqualTo("[[4]]");
        assertThat(admin.read(api + "/dataflows/Flow (2)/entities/T/partitions"))
                .hasSize(3);
    }

    @Test
    void workspacesAreFilteredRenamedAndDeleted() {
        Client user = server.newUser("owner@" + workspace.name);
        String id = user.post(GROUPS, Map.of("name", "O'Brien " + workspace.name))
                .is(200)
                .json()
                .get("id")
                .asString();
        user.post(GROUPS, Map.of("name", "Second " + workspace.name)).is(200);
        user.post(GROUPS, Map.of("name", "second " + workspace.name)).is(409);
        user.post(GROUPS, "{'name': '../outside'}").is(400);
        for (String filter : List.of(
                "id+eq+'" + id + "'",
                "tolower(name)+eq+'o''brien+" + workspace.name + "'",
                "contains(name,'Bri')+or+name+eq+'x'",
                "not+startswith(name,'Second')")) {
            assertThat(user.read(GROUPS + "?%24filter=" + filter).get("value").findValuesAsString("id"))
                    .as(filter)
                    .containsExactly(id);
        }
        user.get(GROUPS + "?$filter=name gt").is(400);
        assertThat(user.read(GROUPS + "?$skip=1&$top=5").get("value")).hasSize(1);

        user.post(
                        "/api/workspaces/" + id + "/dataflows",
                        Map.of("name", "F", "text", "section S; shared T = #table({\"N\"}, {{1}});"))
                .is(201);
        user.post("/api/workspaces/" + id + "/runs?wait=60", null).is(200);
        user.patch(GROUPS + "/" + id, Map.of("name", "Third " + workspace.name)).is(200);
        assertThat(user.read(GROUPS + "/" + id).get("name").asString()).startsWith("Third");
        user.post("/api/workspaces/" + id + "/query", "{'sql': 'SELECT N FROM T'}")
                .is(200);

        user.delete(GROUPS + "/" + id).is(200);
        String again = admin.post(GROUPS, Map.of("name", "O'Brien " + workspace.name))
                .is(200)
                .json()
                .get("id")
                .asString();
        user.get(GROUPS + "/" + again).is(404);
        assertThat(admin.read("/api/workspaces/" + again + "/runs")).isEmpty();
        assertThat(admin.post("/api/workspaces/" + again + "/query", "{'sql': 'SELECT N FROM T'}")
                        .refusal(404))
                .startsWith("NoData");
    }

    @Test
    void aMemberAddsUpToItsOwnRoleAndTheLastAdminStays() {
        Client owner = member("Admin");
        Client member = member("Member");
        String users = group + "/users";
        member.post(users, "{'emailAddress': 'New@example.com', 'groupUserAccessRight': 'member'}")
                .is(200);
        member.post(users, "{'identifier': 'robot', 'principalType': 'App', 'groupUserAccessRight': 'Admin'}")
                .is(403);
        member.post(users, Map.of("emailAddress", "admin@" + workspace.name, "groupUserAccessRight", "Viewer"))
                .is(403);
        owner.put(users, "{'emailAddress': 'new@example.com', 'groupUserAccessRight': 'Viewer'}")
                .is(200);
        assertThat(listed(users, "groupUserAccessRight")).containsExactly("Admin", "Member", "Viewer");
        owner.delete(users + "/admin@" + workspace.name).is(409);
        owner.put(users, Map.of("emailAddress", "admin@" + workspace.name, "groupUserAccessRight", "Member"))
                .is(409);
        owner.delete(users + "/new@example.com").is(200);
        owner.delete(users + "/new@example.com").is(404);
    }

    @Test
    void sourcesAndUpstreamDataflowsFollowFromTheM() {
        workspace
                .dataflow("Source", """
                        Server = "db.example";
                        shared A = Sql.Database(Server, "sales"){[Schema = "dbo", Item = "A"]}[Data];
                        shared B = let Base = "https://user:secret@odata.example/" in OData.Feed(Base & "v4?key=secret");
                        """)
                .write("Source.yaml", "id: 6f1c0a52-93b7-4c0e-8a55-0d2b7e41c9aa\nparameters: {Server: other.example}")
                .dataflow("Model", "shared A = Millrace.Entity(\"Source\", \"A\");");
        assertThat(admin.read(group + "/dataflows/Source/datasources").toString())
                .contains(
                        "\"Sql\",\"connectionDetails\":{\"server\":\"other.example\",\"database\":\"sales\"}",
                        "https://odata.example/v4")
                .doesNotContain("secret");
        assertThat(listed(group + "/dataflows/Model/upstreamDataflows", "targetDataflowId"))
                .containsExactly("6f1c0a52-93b7-4c0e-8a55-0d2b7e41c9aa");
    }
}
