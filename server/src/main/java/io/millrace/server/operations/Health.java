package io.millrace.server.operations;

import io.millrace.history.HistoryException;
import io.millrace.server.cluster.ServerDatabase;
import io.millrace.server.queue.RunQueue;
import io.millrace.server.registry.WorkspaceRegistry;
import java.nio.file.Files;

/** Tells whether a server can work. */
public final class Health {
    private final RunQueue queue;
    private final WorkspaceRegistry registry;
    private final ServerDatabase database;

    public Health(RunQueue queue, WorkspaceRegistry registry, ServerDatabase database) {
        this.queue = queue;
        this.registry = registry;
        this.database = database;
    }

    /** Whether it takes runs, and can reach its root and its database. */
    public boolean isWell() {
        try {
            return queue.isTaking()
                    && Files.isDirectory(registry.root())
                    && database.first("SELECT 1", row -> true).isPresent();
        } catch (HistoryException unreachable) {
            return false;
        }
    }
}
