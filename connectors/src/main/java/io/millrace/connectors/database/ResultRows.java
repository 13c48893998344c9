package io.millrace.connectors.database;

import io.millrace.connectors.database.kinds.AnyDriver;
import io.millrace.mashup.plugin.DatabaseKind;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over a statement's first result. It owns the connection. */
final class ResultRows implements Cursor<Lazy[]> {
    private static final int FETCH_ROWS = 10_000;
    private static final int FEWEST_FETCH_ROWS = 2_000;
    private static final AtomicInteger OPEN = new AtomicInteger();

    private final AtomicBoolean closed = new AtomicBoolean();
    private final Database database;
    private final Connection connection;
    private final Statement statement;
    private final Consumer<Connection> afterLastRow;
    private final Cancellation cancellation = Evaluation.cancellation();
    private final StatementGuard guard;
    private final ResultSet result;
    private final ColumnReader[] readers;
    private final boolean omitSrid;
    private final @Nullable DriverCells foreign;
    private boolean ended;

    /**
     * @param sql null if the statement is prepared
     * @param afterLastRow takes over the connection if all went well
     */
    ResultRows(
            Database database,
            Connection connection,
            Statement statement,
            @Nullable String sql,
            Duration timeout,
            Consumer<Connection> afterLastRow)
            throws SQLException {
        this.statement = statement;
        this.afterLastRow = afterLastRow;
        this.database = database;
        this.omitSrid = database.options().getOrNull("OmitSRID").holds();
        this.connection = connection;
        DatabaseKind kind = database.kind();
        this.guard = new StatementGuard(kind, connection, statement);
        try {
            if (!guard.within(timeout, same -> execute(statement, sql))) {
                throw MError.expression("The statement gives no rows. A source query must select something.");
            }
            this.result = statement.getResultSet();
            this.foreign = kind instanceof AnyDriver ? new DriverCells(result, new BitSet()) : null;
            ResultSetMetaData about = result.getMetaData();
            this.readers = new ColumnReader[about.getColumnCount()];
            for (int i = 0; i < readers.length; i++) {
                readers[i] = ColumnReader.of(about, i + 1);
            }
        } catch (SQLException | RuntimeException e) {
            guard.close();
            throw e;
        }
        OPEN.incrementAndGet();
    }

    /** Goes on to the first result that has rows, and tells whether there is one. */
    private static boolean execute(Statement statement, @Nullable String sql) throws SQLException {
        boolean hasRows = sql == null ? ((PreparedStatement) statement).execute() : statement.execute(sql);
        while (!hasRows && statement.getUpdateCount() >= 0) {
            hasRows = statement.getMoreResults();
        }
        return hasRows;
    }

    /** Many results at once hide each other's waits for the network, and their buffers together would keep the collector busy. */
    static int fetchSize() {
        return Math.max(FEWEST_FETCH_ROWS, FETCH_ROWS / Math.max(1, OPEN.get() / 2));
    }

    List<SqlColumn> columns() {
        try {
            return SqlColumn.of(result.getMetaData(), Map.of());
        } catch (SQLException e) {
            throw database.errors().of(e);
        }
    }

    @Override
    public Lazy @Nullable [] next() {
        try {
            if (ended || !result.next()) {
                // A driver may report a cancelled statement as one that has no more rows.
                Evaluation.checkpoint();
                ended = true;
                return null;
            }
            Lazy[] row = new Lazy[readers.length];
            for (int i = 0; i < row.length; i++) {
                row[i] = foreign == null ? readers[i].read(result, i + 1, omitSrid) : foreign.read(readers[i], i + 1);
            }
            return row;
        } catch (SQLException e) {
            // Some rows have gone out already, so try must not be able to take this for the end.
            throw database.errors().uncatchable(e, Fault.Reason.DATA, "Correct the query.");
        }
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        OPEN.decrementAndGet();
        guard.close();
        try {
            if (ended && !cancellation.isCancelled()) {
                statement.close();
                afterLastRow.accept(connection);
                return;
            }
        } catch (SQLException allRowsWereRead) {
            // The connection is dropped below.
        }
        Connections.drop(connection);
    }
}
