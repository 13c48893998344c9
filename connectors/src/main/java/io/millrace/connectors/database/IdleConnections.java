package io.millrace.connectors.database;

import io.millrace.mashup.source.Sources;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Hands the connection of a read that has ended to the next read of a run. Otherwise each of 120 partitions signs in, and has a
 * new server process fill its caches. Unlike a pool it opens nothing, and never leaves a run more connections than it once used at the same time.
 */
final class IdleConnections implements Sources.Resource {
    private static final long KEPT_MILLIS = 1_000;
    private static final int ANSWER_SECONDS = 2;

    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Executor later;
    private boolean closed;

    /** Compared by identity, since a connection may be idle again when the time of an earlier wait is up. */
    private static final class Idle {
        final Object database;
        final Connection connection;

        Idle(Object database, Connection connection) {
            this.database = database;
            this.connection = connection;
        }
    }

    IdleConnections() {
        this(CompletableFuture.delayedExecutor(KEPT_MILLIS, TimeUnit.MILLISECONDS));
    }

    /** @param later runs a task when a connection has been idle for long enough */
    IdleConnections(Executor later) {
        this.later = later;
    }

    /** Empty if the caller must open one. Then one to another database is closed, if there is any. */
    Optional<Connection> take(Object database) {
        Idle found;
        synchronized (this) {
            found = idle.stream()
                    .filter(each -> each.database.equals(database))
                    .findFirst()
                    .orElse(idle.peekLast());
            if (found == null) {
                return Optional.empty();
            }
            idle.remove(found);
        }
        if (found.database.equals(database) && isAlive(found.connection)) {
            return Optional.of(found.connection);
        }
        Connections.close(found.connection);
        return Optional.empty();
    }

    /** @param connection its transaction has ended, and only statements that Millrace wrote have run on it */
    void keep(Object database, Connection connection) {
        Idle kept = new Idle(database, connection);
        if (add(kept)) {
            later.execute(() -> expire(kept));
        } else {
            Connections.close(connection);
        }
    }

    @Override
    public void close() {
        List<Idle> all;
        synchronized (this) {
            closed = true;
            all = List.copyOf(idle);
        }
        all.forEach(this::expire);
    }

    private synchronized boolean add(Idle kept) {
        return !closed && idle.offerFirst(kept);
    }

    private void expire(Idle kept) {
        synchronized (this) {
            if (!idle.remove(kept)) {
                return;
            }
        }
        Connections.close(kept.connection);
    }

    private static boolean isAlive(Connection connection) {
        try {
            return connection.isValid(ANSWER_SECONDS);
        } catch (SQLException broken) {
            return false;
        }
    }
}
