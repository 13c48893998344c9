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
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** A server's tables in the metadata database. */
public final class Tables {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    /** What only one thread of one server may change at a time. Take them in this order. */
    public enum Turn {
        ACCOUNTS,
        FILES,
        QUEUE
    }

    private final Sql sql;
    private final boolean shared;
    private final Map<Turn, ReentrantLock> locks = new ConcurrentHashMap<>();

    /** @param shared whether other servers can be using the database */
    public Tables(Sql sql, boolean shared) {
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

    /** Does brief work on the tables in one transaction, while nobody else has the turn. */
    public <T> T inTurn(Turn turn, Supplier<T> work) {
        return holding(turn, () -> sql.transact(work));
    }

    /**
     * Does work that may be slow, such as on files, while nobody else has the turn. It keeps nobody from writing to the
     * database, and its own statements need not be one transaction.
     */
    public <T> T holding(Turn turn, Supplier<T> work) {
        // Threads wait here first, so that they hold no connection while they do.
        ReentrantLock local = locks.computeIfAbsent(turn, unused -> new ReentrantLock(true));
        local.lock();
        try {
            return shared ? sql.transact(() -> againstOtherServers(turn, work)) : work.get();
        } finally {
            local.unlock();
        }
    }

    private <T> T againstOtherServers(Turn turn, Supplier<T> work) {
        query(
                "SELECT name FROM server_lock WHERE name = ? FOR UPDATE",
                row -> true,
                turn.name().toLowerCase(Locale.ROOT));
        return work.get();
    }

    public void doInTurn(Turn turn, Runnable work) {
        inTurn(turn, () -> {
            work.run();
            return true;
        });
    }

    public static String toJson(Object value) {
        return JSON.writeValueAsString(value);
    }

    public static <T> T fromJson(String json, Class<T> type) {
        return JSON.readValue(json, type);
    }
}
