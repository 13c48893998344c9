package io.millrace.connectors.database;

import io.millrace.mashup.culture.DurationText;
import io.millrace.mashup.plugin.DatabaseKind;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Until it is closed, a cancellation or a time-out stops what runs on a connection, on the server too, and drops the connection. */
final class StatementGuard implements AutoCloseable {
    private final DatabaseKind kind;
    private final Connection connection;
    private final @Nullable Statement statement;
    private final Cancellation.Registration cancellable;

    /** @param statement null if there are several, or the driver makes its own */
    StatementGuard(DatabaseKind kind, Connection connection, @Nullable Statement statement) {
        this.kind = kind;
        this.connection = connection;
        this.statement = statement;
        this.cancellable = Evaluation.cancellation().onCancel(this::stop);
    }

    /** A driver's own time-out may cover the reading of the rows too, or be missing. Zero is no limit. */
    <T> T within(Duration timeout, Database.Work<T> work) throws SQLException {
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        answered.completeOnTimeout(false, timeout.isZero() ? Long.MAX_VALUE : timeout.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        new Thread(this::stop, "database-time-out").start();
                    }
                });
        try {
            T result = work.run(connection);
            if (answered.complete(true)) {
                return result;
            }
        } catch (SQLException | RuntimeException e) {
            if (answered.complete(true)) {
                throw e;
            }
        }
        throw new SQLTimeoutException("It gave no rows within " + DurationText.format(timeout) + ".");
    }

    private void stop() {
        try {
            kind.cancel(connection, statement);
        } catch (SQLException alreadyOver) {
            // Dropping the connection stops the reader either way.
        }
        Connections.drop(connection);
    }

    @Override
    public void close() {
        cancellable.close();
    }
}
