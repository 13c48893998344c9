package io.millrace.history;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Statements on the metadata database, with values bound as parameters. A statement joins the transaction of its thread,
 * if there is one. Every failure is a {@link HistoryException}.
 */
public final class Sql {
    private final DataSource writers;
    private final JdbcTemplate reading;
    private final JdbcTemplate writing;
    private final TransactionTemplate snapshots;
    private final TransactionTemplate transactions;

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** @param readers connections for queries outside a transaction, so that those never wait for a writer */
    public Sql(DataSource readers, DataSource writers) {
        this.writers = writers;
        this.reading = new JdbcTemplate(readers);
        this.writing = new JdbcTemplate(writers);
        this.snapshots = new TransactionTemplate(new JdbcTransactionManager(readers));
        this.transactions = new TransactionTemplate(new JdbcTransactionManager(writers));
    }

    /** Does work in one transaction. SQLite has one writer at a time, so the work must not wait for anything else. */
    public <T> T transact(Supplier<T> work) {
        return explained(() -> Objects.requireNonNull(transactions.execute(status -> work.get())));
    }

    /** Makes several queries on one connection. A query whose row reader makes another needs this. */
    <T> T together(Supplier<T> queries) {
        return isWriting()
                ? queries.get()
                : explained(() -> Objects.requireNonNull(snapshots.execute(status -> queries.get())));
    }

    private boolean isWriting() {
        return TransactionSynchronizationManager.hasResource(writers);
    }

    public int update(String statement, @Nullable Object... values) {
        return explained(() -> writing.update(statement, bound(values)));
    }

    public <T> List<T> query(String statement, RowReader<T> reader, @Nullable Object... values) {
        JdbcTemplate jdbc = isWriting() ? writing : reading;
        return explained(() -> jdbc.query(statement, (row, number) -> reader.read(row), bound(values)));
    }

    /** SQLite's driver stores a timestamp as a number that sorts, and any other time as text that does not. */
    private static @Nullable Object[] bound(@Nullable Object[] values) {
        return Stream.of(values)
                .map(value -> value instanceof OffsetDateTime time ? Timestamp.from(time.toInstant()) : value)
                .toArray();
    }

    /** A column that was given an {@link OffsetDateTime}. The database keeps only the moment. */
    public static @Nullable OffsetDateTime time(ResultSet row, String column, ZoneOffset offset) throws SQLException {
        Timestamp time = row.getTimestamp(column);
        return time == null ? null : time.toInstant().atOffset(offset);
    }

    static @Nullable Long number(ResultSet row, String column) throws SQLException {
        long number = row.getLong(column);
        return row.wasNull() ? null : number;
    }

    private static <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (DataAccessException | TransactionException e) {
            // SQLite rolls back by itself when the disk is full. Ours then fails too, and would hide why.
            if (e instanceof TransactionSystemException rollback
                    && rollback.getApplicationException() instanceof HistoryException first) {
                throw first;
            }
            throw new HistoryException(
                    "The metadata database could not be read or written ("
                            + String.valueOf(e.getMostSpecificCause().getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse("")
                            + "). Check that it is up, and that its disk has free space.",
                    e);
        }
    }
}
