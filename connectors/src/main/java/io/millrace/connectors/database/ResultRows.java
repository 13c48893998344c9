package io.millrace.connectors.database;

import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.MashupException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pass over a statement's first result. It owns the connection. */
final class ResultRows implements Cursor<Lazy[]> {
    private final Database database;
    private final Connection connection;
    private final Cancellation.Registration cancellable;
    private final ResultSet result;
    private final ColumnReader[] readers;
    private final boolean omitSrid;
    private boolean ended;

    ResultRows(Database database, Connection connection, Statement statement, String sql) throws SQLException {
        this.database = database;
        this.omitSrid = database.options().getOrNull("OmitSRID").holds();
        this.connection = connection;
        this.cancellable = Evaluation.cancellation().onCancel(() -> cancel(statement));
        try {
            boolean hasRows =
                    statement instanceof PreparedStatement prepared ? prepared.execute() : statement.execute(sql);
            while (!hasRows && statement.getUpdateCount() >= 0) {
                hasRows = statement.getMoreResults();
            }
            if (!hasRows) {
                throw MError.expression("The statement gives no rows. A source query must select something.");
            }
            this.result = statement.getResultSet();
            ResultSetMetaData about = result.getMetaData();
            this.readers = new ColumnReader[about.getColumnCount()];
            for (int i = 0; i < readers.length; i++) {
                readers[i] = ColumnReader.of(about, i + 1);
            }
        } catch (SQLException | RuntimeException e) {
            cancellable.close();
            throw e;
        }
    }

    List<SqlColumn> columns() {
        try {
            return SqlColumn.of(result.getMetaData(), Map.of());
        } catch (SQLException e) {
            throw database.failure(e);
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
                row[i] = readers[i].read(result, i + 1, omitSrid);
            }
            return row;
        } catch (SQLException e) {
            // Some rows have gone out already, so try must not be able to take this for the end.
            MashupException failure = database.failure(e);
            throw failure instanceof Fault ? failure : database.fault(Fault.Reason.DATA, e, "Correct the query.");
        }
    }

    @Override
    public void close() {
        cancellable.close();
        try {
            if (ended && !connection.isClosed()) {
                connection.rollback();
                connection.close();
            }
        } catch (SQLException allRowsWereRead) {
            // The connection is dropped below.
        }
        drop(connection);
    }

    private void cancel(Statement statement) {
        try {
            database.kind().cancel(connection, statement);
        } catch (SQLException alreadyOver) {
            // Dropping the connection stops the reader either way.
        }
        drop(connection);
    }

    /** Aborts, because an orderly close makes some drivers first read all the rows that are left. */
    static void drop(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException alreadyGone) {
            // Nothing was written, so nothing is lost.
        }
    }
}
