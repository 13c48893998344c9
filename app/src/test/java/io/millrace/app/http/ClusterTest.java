package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.servers.DatabaseServer;
import io.millrace.orchestrator.plan.RunTicket;
import io.millrace.partitions.storage.LocalStorage;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.server.operations.Housekeeping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Two servers, each a process, on one PostgreSQL database, one root and one home. */
@Tag("servers")
class ClusterTest {
    private static final int SLOT_SECONDS = 3;

    @TempDir
    Path folder;

    private void use(DatabaseServer database, String name) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("home")).resolve("server.yaml"), """
                database: {url: 'jdbc:postgresql://%s/%s', user: %s, password: %s}
                lease: 5 s
                """.formatted(
                        database.address(), name, DatabaseServer.USER, DatabaseServer.PASSWORD));
    }

    @Test
    void eachSlotRunsOnceAndWorkPassesFromAPausedOrKilledServerToTheOther() throws Exception {
        Files.createDirectories(folder.resolve("root/team"));
        try (DatabaseServer database = DatabaseServer.postgres();
                HeldSource source = new HeldSource()) {
            use(database, DatabaseServer.DATABASE);
            try (ServerProgram one = new ServerProgram(folder, true);
                    ServerProgram two = new ServerProgram(folder, true)) {
                List<ServerProgram> both = List.of(one, two);
                ServedWorkspace team = on(one);
                assertThat(two.admin().read("/api/server").get("servers").asInt())
                        .isEqualTo(2);
                source.feed(team, "Staging");
                team.dataflow(
                        "Model",
                        "shared Twice = Table.TransformColumns(Millrace.Entity(\"Staging\", \"T\"), {\"N\", each 2 * _});");
                both.forEach(server -> on(server).refresh("Staging"));
                team.write("Staging.yaml", "schedule: {cron: '0/" + SLOT_SECONDS + " * * * * ?'}");

                ServedWorkspace.await("five slots", () -> completedSlots(one).size() >= 5);
                List<Instant> slots = completedSlots(two);
                assertThat(slots)
                        .containsExactlyElementsOf(IntStream.range(0, slots.size())
                                .mapToObj(i -> slots.get(0).plusSeconds((long) i * SLOT_SECONDS))
                                .toList());

                Runnable release = source.hold();
                Busy paused = awaitBusy(database, source, both);
                paused.server().signal("STOP");
                awaitTakeOver(paused, source);
                release.run();
                paused.server().signal("CONT");
                ServedWorkspace.await(
                        "the late server to give up its run",
                        () -> paused.server().log().contains("Run " + paused.run() + " was taken over"));
                assertThat(on(paused.server()).ending(paused.run())).isEqualTo("Failed");

                source.hold();
                Busy killed = awaitBusy(database, source, both);
                killed.server().close();
                awaitTakeOver(killed, source);
                int carried = completedSlots(killed.other()).size();
                ServedWorkspace.await(
                        "more slots", () -> completedSlots(killed.other()).size() >= carried + 2);

                ServedWorkspace left = on(killed.other()).write("Staging.yaml", "");
                left.settle();
                List<String> published = new WorkspaceStore(
                                new LocalStorage(folder.resolve("home/workspaces/team")), Clock.systemUTC(), Map.of())
                        .versions()
                        .filter(version -> !version.changed().isEmpty())
                        .map(Manifest::run)
                        .toList();
                assertThat(published)
                        .doesNotHaveDuplicates()
                        .doesNotContain(paused.run(), killed.run())
                        .containsExactlyInAnyOrderElementsOf(completed(killed.other()).stream()
                                .map(run -> run.get("id").asString())
                                .toList());
                assertThat(source.requests()).as("reads of the source").isEqualTo(published.size() + 2);
                assertThat(left.query("SELECT a.N, b.N FROM T a, Twice b"))
                        .isEqualTo("[[%d,%d]]".formatted(source.requests(), 2 * source.requests()));
            }
            aDumpRestoresUsersAndHistory(database);
        }
    }

    private void aDumpRestoresUsersAndHistory(DatabaseServer database) throws Exception {
        long runs = database.number("SELECT COUNT(*) FROM refresh_run");
        database.execute("CREATE DATABASE restored");
        String url =
                "postgresql://" + DatabaseServer.USER + ":" + DatabaseServer.PASSWORD + "@" + database.address() + "/";
        Process copy = new ProcessBuilder(
                        "sh",
                        "-ec",
                        "pg_dump -Fc -f dump " + url + DatabaseServer.DATABASE + "; pg_restore -d " + url
                                + "restored dump")
                .directory(folder.toFile())
                .inheritIO()
                .start();
        assertThat(copy.waitFor()).isZero();
        use(database, "restored");
        try (TestServer server = new TestServer(folder, Files.readString(folder.resolve("home/server.yaml")))) {
            ServedWorkspace team = new ServedWorkspace(server.admin(), folder.resolve("root/team"));
            assertThat(team.runs("Staging")).hasSize((int) runs);
            team.refresh("Staging");
            server.part(Housekeeping.class).run();
            Stream.of("/dataflows", "/explain", "/history?from=2020-01-01", "/credentials")
                    .forEach(path -> server.admin().get(team.api + path).is(200));
            server.admin().get("/actuator/prometheus").is(200);
        }
    }

    private record Busy(String run, ServerProgram server, ServerProgram other) {}

    private ServedWorkspace on(ServerProgram server) {
        return new ServedWorkspace(server.admin(), folder.resolve("root/team"));
    }

    /** The run that waits for the held source. Only the server that has it can say what it is working on. */
    private Busy awaitBusy(DatabaseServer database, HeldSource source, List<ServerProgram> both) throws SQLException {
        ServedWorkspace.await("a run to wait for the source", () -> source.waiting() > 0);
        assertThat(database.number("SELECT COUNT(*) FROM server_queue WHERE started"))
                .isOne();
        String run = both.get(0)
                .admin()
                .read("/api/workspaces/team/runs")
                .valueStream()
                .filter(each -> each.get("status").asString().equals("InProgress"))
                .findFirst()
                .orElseThrow()
                .get("id")
                .asString();
        boolean first = !both.get(0)
                .admin()
                .read("/api/workspaces/team/runs/" + run)
                .get("working")
                .isEmpty();
        return new Busy(run, both.get(first ? 0 : 1), both.get(first ? 1 : 0));
    }

    private void awaitTakeOver(Busy busy, HeldSource source) {
        source.passNew();
        assertThat(on(busy.other()).ending(busy.run())).isEqualTo("Failed");
        String retry = busy.other()
                .admin()
                .read("/api/workspaces/team/runs/" + busy.run())
                .at("/run/error")
                .asString()
                .replaceFirst(".*as run (.*)\\.", "$1");
        ServedWorkspace.await(
                "the second attempt",
                () -> completed(busy.other()).stream()
                        .anyMatch(run -> run.get("id").asString().equals(retry)));
    }

    private static List<JsonNode> completed(ServerProgram server) {
        return server.admin()
                .read("/api/workspaces/team/runs?limit=1000")
                .valueStream()
                .filter(run -> run.get("status").asString().equals("Completed"))
                .toList();
    }

    private static List<Instant> completedSlots(ServerProgram server) {
        return completed(server).stream()
                .filter(run -> run.get("trigger").asString().equals("Scheduled"))
                .map(run -> RunTicket.timeOf(run.get("id").asString()))
                .sorted()
                .toList();
    }
}
