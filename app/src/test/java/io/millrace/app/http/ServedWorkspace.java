package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.registry.WorkspaceFiles;
import io.millrace.workspaces.settings.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** A workspace on a server, as a test works with it. */
public final class ServedWorkspace {
    private static final AtomicInteger COUNT = new AtomicInteger();

    public final String name;
    public final Path folder;
    /** The start of its paths in our API, and in Power BI's. */
    public final String api;

    public final String group;

    private final Client admin;

    /** The workspace in a folder under a server's root, which is made if it is missing. */
    public ServedWorkspace(Client admin, Path folder) {
        this.admin = admin;
        this.folder = folder;
        this.name = folder.getFileName().toString();
        this.api = "/api/workspaces/" + name;
        this.group = "/v1.0/myorg/groups/" + name;
        folder.toFile().mkdirs();
    }

    /** A new, empty one. */
    public ServedWorkspace(TestServer server) {
        this(server.admin(), server.root().resolve("w" + COUNT.incrementAndGet()));
    }

    /** Writes a file on disk, whole or not at all, as Git does. */
    public ServedWorkspace write(String file, String text) {
        folder.resolve(file).getParent().toFile().mkdirs();
        WorkspaceFiles.write(folder.resolve(file), text);
        return this;
    }

    public String read(String file) {
        return TextFiles.read(folder.resolve(file));
    }

    public ServedWorkspace dataflow(String dataflow, String members) {
        return write(dataflow + ".pq", "section Section1;\n" + members + "\n");
    }

    public void grant(String json) {
        admin.put(api + "/grants", json).is(200);
    }

    /** Refreshes a dataflow, and gives the run once it has ended. */
    public JsonNode attempt(String dataflow) {
        return admin.post(api + "/runs?wait=100", Map.of("dataflow", dataflow))
                .is(200)
                .json()
                .get("run");
    }

    /** The id of a refresh that must complete. */
    public String refresh(String dataflow) {
        JsonNode run = attempt(dataflow);
        assertThat(run.get("status").asString()).as(run.toString()).isEqualTo("Completed");
        return run.get("id").asString();
    }

    /** The error of a refresh that must fail. */
    public String failure(String dataflow) {
        JsonNode run = attempt(dataflow);
        assertThat(run.get("status").asString()).isEqualTo("Failed");
        return run.get("error").asString();
    }

    /** Queues a refresh, and gives its id. */
    public String start(String dataflow) {
        return admin.post(api + "/runs", Map.of("dataflow", dataflow))
                .json()
                .at("/run/id")
                .asString();
    }

    /** A run's status, once it has ended. */
    public String ending(String run) {
        return admin.read(api + "/runs/" + run + "?wait=100").at("/run/status").asString();
    }

    /** Each run of a dataflow as its trigger and status, newest first. */
    public List<String> runs(String dataflow) {
        return admin.read(api + "/runs?limit=1000&dataflow=" + dataflow)
                .valueStream()
                .map(run ->
                        run.get("trigger").asString() + " " + run.get("status").asString())
                .toList();
    }

    /** Waits until nothing is queued or running. */
    public void settle() {
        await(
                "the queue to empty",
                () -> admin.read(api + "/runs")
                        .valueStream()
                        .noneMatch(run -> run.get("status").asString().matches("Queued|InProgress")));
    }

    /** The rows of a query, as JSON. */
    public String query(String sql) {
        return admin.post(api + "/query", Map.of("sql", sql))
                .is(200)
                .json()
                .get("rows")
                .toString();
    }

    public static void await(String what, BooleanSupplier condition) {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() < end).as("waiting for " + what).isTrue();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
    }
}
