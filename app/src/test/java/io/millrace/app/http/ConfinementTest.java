package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.cluster.ServerDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What M can reach on a server: its own folder, and what an admin has granted. */
class ConfinementTest extends OnServer {
    @TempDir
    Path outside;

    private void reading(String binary) {
        workspace.dataflow(
                "F", "shared T = #table({\"A\"}, {{try Text.FromBinary(" + binary + ") otherwise \"caught\"}});");
    }

    private void readingFile(Object path) {
        reading("File.Contents(\"" + path + "\")");
    }

    @Test
    void aFileOutsideTheFolderNeedsAGrantByAnyWay() throws IOException {
        Path file = Files.writeString(outside.resolve("a.txt"), "outside");
        Files.createSymbolicLink(workspace.folder.resolve("link"), outside);
        member("Admin")
                .patch(
                        api + "/settings",
                        Map.of(
                                "map",
                                Map.of("https://mapped.example", outside.toString(), "C:\\Data", outside.toString())))
                .is(200);
        List<String> ways = List.of(
                "File.Contents(\"" + file + "\")",
                "File.Contents(\"" + workspace.folder.relativize(file) + "\")",
                "File.Contents(\"link/a.txt\")",
                "File.Contents(\"C:\\Data\\A.TXT\")",
                "Web.Contents(\"https://mapped.example/a.txt\")",
                "Web.Contents(\"file://" + file + "\")",
                "Folder.Files(\"" + outside + "\"){0}[Content]");
        for (String way : ways) {
            reading(way);
            assertThat(workspace.failure("F")).as(way).contains("has not been granted the path");
        }
        readingFile(outside.resolve("missing"));
        assertThat(workspace.failure("F")).contains("has not been granted the path");
        workspace.grant("{'paths': ['" + outside + "']}");
        for (String way : ways) {
            reading(way);
            workspace.refresh("F");
            assertThat(workspace.query("SELECT A FROM T")).as(way).isEqualTo("[[\"outside\"]]");
        }
    }

    @Test
    void settingsAndTheHomeStayClosedWhateverIsGranted() {
        workspace
                .write("workspace.yaml", "credentials: {db: {user: a, password: hunter2}}")
                .write(".git/config", "x");
        workspace.grant("{'paths': ['" + server.root().getParent() + "']}");
        for (Object path :
                List.of("workspace.yaml", ".git/config", server.home().resolve("secret.key"))) {
            readingFile(path);
            assertThat(workspace.failure("F")).contains("M cannot read");
        }
        for (String path : List.of("workspace.yaml", "WORKSPACE.yml", ".git/config")) {
            admin.get(api + "/files/" + path).is(403);
            admin.put(api + "/files/" + path, new byte[1]).is(403);
        }
        admin.put(api + "/files/%2E%2E/other/x.pq", new byte[1]).is(400);
        assertThat(admin.get(api + "/settings").is(200).text()
                        + admin.get(api + "/credentials").is(200).text()
                        + admin.get(api + "/files").is(200).text())
                .doesNotContain("hunter2", "config");
    }

    @Test
    void aHostNeedsAGrantAfterARedirectToo() {
        try (HeldSource first = new HeldSource();
                HeldSource second = new HeldSource()) {
            first.redirectTo(second.url());
            reading("Web.Contents(\"" + first.url() + "\")");
            assertThat(workspace.failure("F")).contains("has not been granted the host " + first.host());
            workspace.grant("{'hosts': ['" + first.host() + "']}");
            assertThat(workspace.failure("F")).contains("has not been granted the host " + second.host());
            workspace.dataflow("Db", "shared T = PostgreSQL.Database(\"" + second.host() + "\", \"db\"){0}[Data];");
            assertThat(workspace.failure("Db")).contains("has not been granted the host " + second.host());
            workspace.write(
                    "workspace.yaml",
                    "storage:\n  azure: {endpoint: '" + second.url() + "account', sas: 'sig=x', container: data}");
            assertThat(workspace.failure("F")).contains("has not been granted the host " + second.host());
            assertThat(second.requests()).isZero();

            workspace.write("workspace.yaml", "").grant("{'hosts': ['127.0.0.1']}");
            workspace.refresh("F");
            assertThat(second.requests()).isOne();
        }
    }

    @Test
    void anEnvironmentVariableNeedsAGrant() {
        try (HeldSource source = new HeldSource()) {
            source.feed(workspace, "F");
            workspace.write("workspace.yaml", "credentials: {'" + source.url() + "': {token: '${HOME}'}}");
            assertThat(workspace.failure("F")).contains("has not been granted the environment variable HOME");
            workspace.grant("{'hosts': ['" + source.host() + "'], 'variables': ['HOME']}");
            workspace.refresh("F");
            assertThat(source.authorization()).isEqualTo("Bearer " + System.getenv("HOME"));
        }
    }

    @Test
    void aStoredCredentialIsUsedByItsWorkspaceAloneAndIsNowhereInTheClear() throws IOException {
        String secret = "s3cret-" + UUID.randomUUID();
        try (HeldSource source = new HeldSource()) {
            source.feed(workspace, "F");
            admin.put(api + "/credentials", Map.of("source", source.url(), "fields", Map.of("token", secret)))
                    .is(204);
            assertThat(admin.put(api + "/credentials", Map.of("source", "x", "fields", Map.of("tokn", secret)))
                            .refusal(400))
                    .doesNotContain(secret);
            assertThat(admin.put(
                                    api + "/credentials",
                                    ("{\"source\": \"x\", \"fields\": " + secret + "}")
                                            .getBytes(StandardCharsets.UTF_8))
                            .refusal(400))
                    .doesNotContain("s3cret");
            workspace.refresh("F");
            assertThat(source.authorization()).isEqualTo("Bearer " + secret);
            for (String path : List.of(
                    api + "/credentials",
                    api + "/settings",
                    api + "/history",
                    api + "/lineage",
                    workspace.group + "/dataflows/F")) {
                assertThat(admin.get(path).is(200).text()).doesNotContain(secret);
            }
            assertThat(server.part(ServerDatabase.class)
                            .query("SELECT sealed FROM server_credential", row -> row.getString(1)))
                    .isNotEmpty()
                    .noneMatch(stored -> stored.contains(secret)
                            || stored.contains(HexFormat.of().formatHex(secret.getBytes(StandardCharsets.UTF_8))));

            ServedWorkspace other = new ServedWorkspace(server);
            source.feed(other, "F");
            other.refresh("F");
            assertThat(source.authorization()).isNull();
        }
    }

    @Test
    void anAuthorCannotBecomeAnotherWorkspaceByItsId() {
        ServedWorkspace victim = new ServedWorkspace(server);
        victim.dataflow("Secret", "shared T = #table({\"N\"}, {{1}});").refresh("Secret");
        String id = admin.read(victim.api).get("id").asString();
        Client author = member("Admin");
        author.patch(api + "/settings", Map.of("id", id)).is(400);
        author.patch(api + "/settings", "{'storage': {'azure': {}}}").is(400);
        workspace.write("workspace.yaml", "id: " + id);
        assertThat(author.read(api).get("problems").toString()).contains("belongs to another workspace");
        author.get("/api/workspaces/" + id).is(404);
        author.post(api + "/query", "{'sql': 'SELECT * FROM T'}").is(404);
    }

    @Test
    void explainSaysThatCombinedFilesAreNotTrusted() {
        for (String name : List.of("a", "b")) {
            workspace.write("days/" + name + ".csv", "N,Text\n" + "1,enough text to be worth folding\n".repeat(70_000));
        }
        workspace.dataflow("F", """
                        Read = (file) => Table.PromoteHeaders(Csv.Document(file));
                        shared T = let Added = Table.AddColumn(Folder.Files("days"), "Rows", each Read([Content]))[[Rows]],
                            Expanded = Table.ExpandTableColumn(Added, "Rows", {"N"}) in Expanded;""").refresh("F");

        assertThat(admin.read(api + "/explain").toString())
                .contains("list their folder under trustedPaths")
                .doesNotContain("twin");
    }

    @Test
    void sqlReadsNoFilesAndDuckDbOnlyTrustedOnes() {
        workspace
                .write(
                        "data/large.csv",
                        "N,Text\n"
                                + "1,some text that makes the file large enough to be worth folding\n".repeat(70_000))
                .dataflow("F", "shared T = Table.PromoteHeaders(Csv.Document(File.Contents(\"data/large.csv\")));")
                .refresh("F");
        assertThat(admin.read(api + "/explain").toString())
                .contains("trustedPaths")
                .doesNotContain("duckdb");
        workspace.grant("{'trustedPaths': ['data']}");
        assertThat(admin.post(api + "/runs?wait=100", "{'full': true}")
                        .is(200)
                        .json()
                        .at("/outcomes/0/ranOn")
                        .asString())
                .isEqualTo("duckdb");
        admin.post(
                        api + "/query",
                        Map.of("sql", "SELECT * FROM read_csv('" + workspace.folder.resolve("data/large.csv") + "')"))
                .is(400);
    }

    @Test
    void aJdbcAddressThatReachesFilesNeedsAGrantOfItsOwn() throws SQLException {
        String address = "jdbc:sqlite:" + outside.resolve("books.db");
        try (Connection books = DriverManager.getConnection(address);
                Statement statement = books.createStatement()) {
            statement.execute("CREATE TABLE books AS SELECT 7 AS n UNION ALL SELECT 1");
        }
        member("Admin")
                .patch(api + "/settings", Map.of("map", Map.of("dsn=Books", address)))
                .is(200);
        workspace.dataflow(
                "F",
                "shared T = Table.SelectRows(Odbc.DataSource(\"dsn=Books\"){[Name = \"books\"]}[Data], each [n] > 1);");
        workspace.grant("{'hosts': ['*'], 'paths': ['" + outside + "']}");
        assertThat(workspace.failure("F")).contains("jdbcAddresses");
        workspace.grant("{'jdbcAddresses': ['" + address + "']}");
        workspace.refresh("F");
        assertThat(workspace.query("SELECT n FROM T")).isEqualTo("[[7]]");
    }
}
