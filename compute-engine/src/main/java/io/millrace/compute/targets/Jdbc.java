package io.millrace.compute.targets;

import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs statements on the embedded engines so that they can be cancelled, and carries values in and out. */
public final class Jdbc {
    private static final int LONGEST_REASON = 200;
    private static final long CANCEL_AGAIN_MILLIS = 200;

    /** Reads one cell of the current row. */
    private interface CellReader {
        Value read(ResultSet result, int column) throws SQLException;
    }

    /** Reads the current row. */
    public interface RowReader<T> {
        T read(ResultSet result) throws SQLException;
    }

    private Jdbc() {}

    private static CellReader reader(ColumnType type) {
        return switch (type) {
            case BINARY -> (result, column) -> orNull(result.getBytes(column), BinaryValue::of);
            case TEXT, DURATION -> (result, column) -> orNull(result.getString(column), TextValue::of);
            case INT64 -> (result, column) -> unlessNull(result, NumberValue.of(result.getLong(column)));
            case DOUBLE -> (result, column) -> unlessNull(result, NumberValue.of(result.getDouble(column)));
            case DECIMAL, WIDE_DECIMAL -> (result, column) -> orNull(result.getBigDecimal(column), NumberValue::of);
            case BOOLEAN -> (result, column) -> unlessNull(result, LogicalValue.of(result.getBoolean(column)));
            case DATE -> (result, column) -> orNull(result.getObject(column, LocalDate.class), DateValue::of);
            case TIME -> (result, column) -> orNull(result.getObject(column, LocalTime.class), TimeValue::of);
            case DATETIME ->
                (result, column) -> orNull(result.getObject(column, LocalDateTime.class), DateTimeValue::of);
            case DATETIMEZONE ->
                (result, column) ->
                        orNull(result.getString(column), text -> DateTimeZoneValue.of(OffsetDateTime.parse(text)));
        };
    }

    private static Value unlessNull(ResultSet result, Value read) throws SQLException {
        return result.wasNull() ? Value.NULL : read;
    }

    private static <T> Value orNull(@Nullable T cell, Function<T, Value> convert) {
        return cell == null ? Value.NULL : convert.apply(cell);
    }

    public static @Nullable Object objectOf(Value value, ColumnType type) {
        if (value.isNull()) {
            return null;
        }
        return switch (type) {
            case TEXT, DURATION -> value.asText();
            case BINARY -> value.asBinary().bytes();
            case INT64 -> value.asLong();
            case DOUBLE -> value.asDouble();
            case DECIMAL, WIDE_DECIMAL -> value.asNumber().decimalValue();
            case BOOLEAN -> value.asLogical();
            case DATE -> ((DateValue) value).date();
            case TIME -> ((TimeValue) value).time();
            case DATETIME -> ((DateTimeValue) value).dateTime();
            case DATETIMEZONE -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(((DateTimeZoneValue) value).dateTime());
        };
    }

    /** Gives the number of rows that the statement wrote. */
    public static long execute(Connection connection, String sql) {
        return execute(connection, sql, Evaluation.cancellation());
    }

    public static long execute(Connection connection, String sql, Cancellation cancellation) {
        try (Statement statement = connection.createStatement()) {
            Cancellation.Registration registration = cancellation.onCancel(() -> cancel(statement));
            try (registration) {
                cancellation.check();
                return statement.execute(sql) ? 0 : statement.getLargeUpdateCount();
            }
        } catch (SQLException e) {
            throw gaveUp(e);
        }
    }

    /** Not for DuckDB, whose ResultSet can hide a failure. */
    public static Cursor<Value[]> query(Connection connection, String sql, IntFunction<ColumnType> types) {
        return rows(connection, sql, Evaluation.cancellation(), width -> {
            List<CellReader> cells =
                    IntStream.range(0, width).mapToObj(types).map(Jdbc::reader).toList();
            return result -> {
                Value[] row = new Value[width];
                for (int i = 0; i < width; i++) {
                    row[i] = cells.get(i).read(result, i + 1);
                }
                return row;
            };
        });
    }

    /**
     * Not for DuckDB either.
     *
     * @param reader is told the number of columns
     */
    public static <T> Cursor<T> rows(
            Connection connection, String sql, Cancellation cancellation, IntFunction<RowReader<T>> reader) {
        try {
            Statement statement = connection.createStatement();
            Cancellation.Registration registration = cancellation.onCancel(() -> cancel(statement));
            try {
                cancellation.check();
                ResultSet result = statement.executeQuery(sql);
                return new Rows<>(
                        statement,
                        result,
                        reader.apply(result.getMetaData().getColumnCount()),
                        cancellation,
                        registration);
            } catch (SQLException | RuntimeException e) {
                registration.close();
                statement.close();
                throw e;
            }
        } catch (SQLException e) {
            throw gaveUp(e);
        }
    }

    /** A statement that is still being planned forgets a cancel, so it is told again until it has been closed. */
    public static void cancel(Statement statement) {
        try {
            if (!statement.isClosed()) {
                statement.cancel();
                CompletableFuture.delayedExecutor(CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS)
                        .execute(() -> cancel(statement));
            }
        } catch (SQLException alreadyOver) {
            // The statement has ended by itself.
        }
    }

    public static void close(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception alreadyBroken) {
            // It held nothing but memory.
        }
    }

    /** Whatever went wrong, the mashup engine can try, and has the better message if it fails too. */
    public static Unfoldable gaveUp(SQLException failure) {
        Evaluation.checkpoint();
        String message = String.valueOf(failure.getMessage());
        if (message.contains(Unfoldable.ODD_VALUE)) {
            return Unfoldable.oddValue();
        }
        String line = message.lines()
                .filter(text -> !text.contains("unsuccessful or closed pending query"))
                .findFirst()
                .orElse(message)
                .replace("; SQL statement:", "")
                .replaceFirst("^Error: ", "");
        // DuckDB's driver has no code for running out of memory, and no state.
        return Unfoldable.gaveUp(
                line.contains("Out of Memory") ? Advice.MORE_MEMORY : Advice.CLEAN_VALUES,
                line.length() > LONGEST_REASON ? line.substring(0, LONGEST_REASON) + "..." : line,
                failure);
    }

    private static final class Rows<T> implements Cursor<T> {
        private final Statement statement;
        private final ResultSet result;
        private final RowReader<T> reader;
        private final Cancellation cancellation;
        private final Cancellation.Registration registration;
        private boolean ended;

        Rows(
                Statement statement,
                ResultSet result,
                RowReader<T> reader,
                Cancellation cancellation,
                Cancellation.Registration registration) {
            this.statement = statement;
            this.result = result;
            this.reader = reader;
            this.cancellation = cancellation;
            this.registration = registration;
        }

        @Override
        public @Nullable T next() {
            Evaluation.checkpoint();
            try {
                if (!ended && result.isClosed()) {
                    throw Cursor.readAfterClosing();
                } else if (ended || !result.next()) {
                    // A driver may report a cancelled statement as one that has no more rows.
                    cancellation.check();
                    ended = true;
                    return null;
                }
                return reader.read(result);
            } catch (SQLException e) {
                throw gaveUp(e);
            }
        }

        @Override
        public void close() {
            registration.close();
            Jdbc.close(statement);
        }
    }
}
