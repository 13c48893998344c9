package io.millrace.server.cluster;

import io.millrace.history.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A server's tables in the metadata database, and the locks under which they change. */
public final class ServerDatabase {

    /** What only one thread of one server may change at a time. Take them in this order. */
    public enum Lock {
        ACCOUNTS,
        FILES,
        QUEUE
    }

    private final Sql sql;
    private final boolean shared;
    private final Map<Lock, ReentrantLock> locks = new ConcurrentHashMap<>();

    /** @param shared whether other servers can be using the database */
    public ServerDatabase(Sql sql, boolean shared) {
        this.sql = sql;
        this.shared = shared;
    }

    public int update(String statement, @Nullable Object... values) {
        return sql.update(statement, values);
    }

    public <T> List<T> query(String statement, Sql.RowReader<T> reader, @Nullable Object... values) {
        return sql.query(statement, reader, values);
    }

    public <T> Optional<T> first(String statement, Sql.RowReader<T> reader, @Nullable Object... values) {
        return query(statement, reader, values).stream().findFirst();
    }

    /** Does brief work on the tables in one transaction, while nobody else holds the lock. */
    public <T> T transact(Lock lock, Supplier<T> work) {
        return holding(lock, () -> sql.transact(work));
    }

    /**
     * Does work that may be slow, such as on files, while nobody else holds the lock. It keeps nobody from writing to the
     * database, and its own statements need not be one transaction.
     */
    public <T> T holding(Lock lock, Supplier<T> work) {
        // Threads wait here first, so that they hold no connection while they do.
        ReentrantLock local = locks.computeIfAbsent(lock, unused -> new ReentrantLock(true));
        local.lock();
        try {
            return shared ? sql.transact(() -> againstOtherServers(lock, work)) : work.get();
        } finally {
            local.unlock();
        }
    }

    private <T> T againstOtherServers(Lock lock, Supplier<T> work) {
        query(
                "SELECT name FROM server_lock WHERE name = ? FOR UPDATE",
                row -> true,
                lock.name().toLowerCase(Locale.ROOT));
        return work.get();
    }

    public void run(Lock lock, Runnable work) {
        transact(lock, () -> {
            work.run();
            return true;
        });
    }
}
