package io.millrace.compute.targets.duckdb;

import io.millrace.compute.targets.Jdbc;
import io.millrace.mashup.parallel.Futures;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/** The one way to read rows from DuckDB. Its ResultSet may end without a word at a failure that follows the first rows. */
public final class ChunkRows implements Cursor<@Nullable Object[]> {
    private static final Executor READERS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "read ahead");
        thread.setDaemon(true);
        return thread;
    });

    private final Connection connection;
    private final String sql;
    private final Vectors vectors;
    private final DuckDBPreparedStatement statement;
    private final List<UnaryOperator<Object>> conversions;
    private final Cancellation cancellation;
    private final Cancellation.Registration registration;
    private @Nullable DuckDBChunkedResult result;
    private @Nullable Object @Nullable [][] rows = new Object[0][];
    private @Nullable CompletableFuture<Chunk> ahead;
    private long chunksRead;
    private int next;
    private boolean closed;

    /** With neither rows nor a failure, it is the end. */
    private record Chunk(
            @Nullable Object @Nullable [][] rows, @Nullable SQLException failure) {}

    private ChunkRows(
            Connection connection,
            String sql,
            Cancellation cancellation,
            IntFunction<UnaryOperator<Object>> conversions)
            throws SQLException {
        this.connection = connection;
        this.sql = sql;
        this.vectors = Vectors.prepare(connection, sql);
        this.statement = vectors.statement();
        this.conversions =
                IntStream.range(0, vectors.width()).mapToObj(conversions).toList();
        this.cancellation = cancellation;
        this.registration = cancellation.onCancel(() -> Jdbc.cancel(statement));
    }

    /**
     * Runs a query as far as its first rows.
     *
     * @param conversions by column, counted from 0. Each is given its cells that are not null
     */
    public static Cursor<@Nullable Object[]> of(
            Connection connection,
            String sql,
            Cancellation cancellation,
            IntFunction<UnaryOperator<Object>> conversions) {
        ChunkRows rows;
        try {
            rows = new ChunkRows(connection, sql, cancellation, conversions);
        } catch (SQLException e) {
            throw Jdbc.gaveUp(e);
        }
        try {
            rows.start();
            return rows;
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    private void start() {
        cancellation.check();
        try {
            result = statement.query();
        } catch (SQLException e) {
            throw explained(e);
        }
    }

    @Override
    public @Nullable Object @Nullable [] next() {
        while (rows != null && next == rows.length) {
            if (closed) {
                throw Cursor.readAfterClosing();
            }
            advance();
        }
        return rows == null ? null : rows[next++];
    }

    private void advance() {
        Evaluation.checkpoint();
        Chunk chunk = ahead == null ? read() : Futures.await(ahead);
        if (chunk.failure() != null) {
            throw explained(chunk.failure());
        }
        rows = chunk.rows();
        next = 0;
        // A long answer is converted on another core while its rows are used.
        ahead = rows != null && ++chunksRead > 1 ? CompletableFuture.supplyAsync(this::read, READERS) : null;
    }

    private Chunk read() {
        DuckDBChunkedResult chunks = Objects.requireNonNull(result);
        try {
            if (chunks.nextChunk()) {
                return new Chunk(vectors.rowsOf(chunks.chunk(), conversions), null);
            }
            requireNoFailure(chunks);
            return new Chunk(null, null);
        } catch (SQLException e) {
            return new Chunk(null, e);
        }
    }

    /** The driver ends a failed result as it ends a whole one, and its check is not public. */
    private static void requireNoFailure(DuckDBChunkedResult chunks) throws SQLException {
        try {
            Method check = DuckDBChunkedResult.class.getDeclaredMethod("checkError");
            check.setAccessible(true);
            check.invoke(chunks);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("DuckDB's driver has changed", e);
        }
    }

    /**
     * A thread of DuckDB's that fails interrupts the others, and a reader of rows is sometimes told only of that. A
     * statement that gives no rows is always told the reason, so the query runs once more as one.
     */
    private RuntimeException explained(SQLException failure) {
        if (!cancellation.isCancelled() && String.valueOf(failure.getMessage()).contains("INTERRUPT Error")) {
            Jdbc.execute(connection, "EXPLAIN ANALYZE " + sql, cancellation);
        }
        return Jdbc.gaveUp(failure);
    }

    @Override
    public void close() {
        closed = true;
        registration.close();
        if (ahead != null && !ahead.isDone()) {
            // Closing frees the memory that the other thread reads.
            Jdbc.cancel(statement);
            ahead.handle((chunk, failure) -> true).join();
        }
        Jdbc.close(statement);
    }
}
