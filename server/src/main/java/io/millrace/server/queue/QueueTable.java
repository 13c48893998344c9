package io.millrace.server.queue;

import io.millrace.orchestrator.plan.FollowUp;
import io.millrace.server.cluster.ServerDatabase;
import io.millrace.server.cluster.StoredJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table of queued and running runs. All servers of a home share it, and it survives restarts. */
public final class QueueTable {
    /**
     * @param node the server that runs it, or the one that must run it because a command is waiting there
     * @param followUps noted just before it publishes, so that they outlast a crash just after
     */
    public record Item(
            QueuedRun order, @Nullable String node, boolean started, boolean cancelled, List<FollowUp> followUps) {}

    private final ServerDatabase database;
    private final Map<String, QueuedRun> parsed = new ConcurrentHashMap<>();

    QueueTable(ServerDatabase database) {
        this.database = database;
    }

    /** Oldest first. */
    List<Item> items() {
        List<Item> items = database.query("SELECT * FROM server_queue ORDER BY serial", this::item);
        parsed.keySet().retainAll(items.stream().map(item -> item.order().id()).collect(Collectors.toSet()));
        return items;
    }

    Optional<Item> find(String id) {
        return database.first("SELECT * FROM server_queue WHERE id = ?", this::item, id);
    }

    private Item item(ResultSet row) throws SQLException {
        String json = row.getString("order_json");
        String followUps = row.getString("follow_ups_json");
        return new Item(
                parsed.computeIfAbsent(row.getString("id"), id -> StoredJson.fromJson(json, QueuedRun.class)),
                row.getString("node"),
                row.getBoolean("started"),
                row.getBoolean("cancelled"),
                followUps.equals("[]") ? List.of() : List.of(StoredJson.fromJson(followUps, FollowUp[].class)));
    }

    <T> T transact(Supplier<T> work) {
        return database.transact(ServerDatabase.Lock.QUEUE, work);
    }

    /** Does work that may be slow, while no run is queued or started. */
    <T> T holding(Supplier<T> work) {
        return database.holding(ServerDatabase.Lock.QUEUE, work);
    }

    void add(QueuedRun order, @Nullable String node) {
        database.update(
                "INSERT INTO server_queue (id, order_json, follow_ups_json, node, started, cancelled) VALUES (?, ?, '[]', ?, FALSE, FALSE)",
                order.id(),
                StoredJson.toJson(order),
                node);
    }

    /** Gives a run to a server. */
    void start(String id, String node) {
        database.update("UPDATE server_queue SET node = ?, started = TRUE WHERE id = ?", node, id);
    }

    /** False if the run is no longer that server's, or has been cancelled. */
    boolean confirm(String id, String node, List<FollowUp> followUps) {
        return transact(() -> database.update(
                        "UPDATE server_queue SET follow_ups_json = ? WHERE id = ? AND node = ? AND NOT cancelled",
                        StoredJson.toJson(followUps),
                        id,
                        node)
                == 1);
    }

    void markCancelled(String id) {
        database.update("UPDATE server_queue SET cancelled = TRUE WHERE id = ?", id);
    }

    /** False if the run is no longer that server's. */
    boolean remove(String id, String node) {
        return database.update("DELETE FROM server_queue WHERE id = ? AND node = ?", id, node) == 1;
    }
}
