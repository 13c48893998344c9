package io.millrace.compute.readers.run;

import io.millrace.compute.readers.SqlInput;
import io.millrace.compute.readers.SqlType;
import io.millrace.compute.readers.SqlValues;
import io.millrace.compute.readers.expression.Type;
import io.millrace.compute.targets.duckdb.CellValues;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads an answer's cells from an engine, and gives them as M's values where those are wanted. */
final class Cells {
    /** Npgsql, and so Power BI, fails on a numeric with more. */
    private static final MathContext MOST_DIGITS = new MathContext(28);

    interface Reader {
        @Nullable
        Object read(ResultSet result, int column) throws SQLException;
    }

    private Cells() {}

    static Reader reader(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> (result, column) -> unlessNull(result.getBoolean(column), result);
            case SMALLINT, INTEGER, BIGINT -> (result, column) -> unlessNull(result.getLong(column), result);
            case DOUBLE -> (result, column) -> unlessNull(result.getDouble(column), result);
            case NUMERIC -> (result, column) -> numeric(result.getBigDecimal(column), type);
            case TEXT -> ResultSet::getString;
            case BINARY -> ResultSet::getBytes;
            case DATE -> (result, column) -> result.getObject(column, LocalDate.class);
            case TIME -> (result, column) -> result.getObject(column, LocalTime.class);
            case TIMESTAMP -> (result, column) -> result.getObject(column, LocalDateTime.class);
            case TIMESTAMPTZ ->
                (result, column) -> {
                    LocalDateTime utc = result.getObject(column, LocalDateTime.class);
                    return utc == null ? null : utc.toInstant(ZoneOffset.UTC);
                };
            case INTERVAL ->
                (result, column) -> {
                    String text = result.getString(column);
                    return text == null ? null : SqlInput.parse(text, SqlType.INTERVAL, ZoneOffset.UTC);
                };
        };
    }

    /** DuckDB may hold a number in another type than PostgreSQL would. */
    static UnaryOperator<Object> fromVector(Type type) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT ->
                cell -> cell instanceof Long ? cell : Long.valueOf(((Number) cell).longValue());
            case DOUBLE -> cell -> cell instanceof Double ? cell : Double.valueOf(((Number) cell).doubleValue());
            case NUMERIC -> cell -> Objects.requireNonNull(numeric(CellValues.exact(cell), type));
            case TIMESTAMP -> CellValues::moment;
            case TIMESTAMPTZ -> cell -> CellValues.moment(cell).toInstant(ZoneOffset.UTC);
            case INTERVAL -> cell -> SqlInput.parse((String) cell, SqlType.INTERVAL, ZoneOffset.UTC);
            default -> cell -> cell;
        };
    }

    private static @Nullable Object unlessNull(Object cell, ResultSet result) throws SQLException {
        return result.wasNull() ? null : cell;
    }

    private static @Nullable BigDecimal numeric(@Nullable BigDecimal number, Type type) {
        if (number == null || !type.loose()) {
            return number == null ? null : number.setScale(type.scale(), RoundingMode.HALF_UP);
        }
        BigDecimal shortest = number.round(MOST_DIGITS).stripTrailingZeros();
        return shortest.scale() < 0 ? shortest.setScale(0) : shortest;
    }

    static TypeValue mType(SqlType type) {
        return switch (type) {
            case SMALLINT, INTEGER, BIGINT, NUMERIC -> TypeValue.NUMBER;
            case DOUBLE -> ColumnType.DOUBLE.mType();
            case BOOLEAN -> ColumnType.BOOLEAN.mType();
            case TEXT, INTERVAL -> ColumnType.TEXT.mType();
            case BINARY -> ColumnType.BINARY.mType();
            case DATE -> ColumnType.DATE.mType();
            case TIME -> ColumnType.TIME.mType();
            case TIMESTAMP -> ColumnType.DATETIME.mType();
            case TIMESTAMPTZ -> ColumnType.DATETIMEZONE.mType();
        };
    }

    /** An interval is text, since a duration has no months. */
    static Value mValue(@Nullable Object cell, SqlType type) {
        return cell == null
                ? Value.NULL
                : switch (type) {
                    case BOOLEAN -> LogicalValue.of((Boolean) cell);
                    case SMALLINT, INTEGER, BIGINT -> NumberValue.of(BigDecimal.valueOf((Long) cell));
                    case NUMERIC -> NumberValue.of((BigDecimal) cell);
                    case DOUBLE -> NumberValue.of(((Double) cell).doubleValue());
                    case TEXT, INTERVAL -> TextValue.of(SqlValues.text(cell, ZoneOffset.UTC));
                    case BINARY -> BinaryValue.of((byte[]) cell);
                    case DATE -> DateValue.of((LocalDate) cell);
                    case TIME -> TimeValue.of((LocalTime) cell);
                    case TIMESTAMP -> DateTimeValue.of((LocalDateTime) cell);
                    case TIMESTAMPTZ -> DateTimeZoneValue.of(((Instant) cell).atOffset(ZoneOffset.UTC));
                };
    }
}
