package io.millrace.compute.targets.duckdb;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.function.UnaryOperator;

/** Turns the cells of {@link ChunkRows} into M's values. DuckDB may hold a number or a date in a wider type than the column's. */
public final class CellValues {
    private CellValues() {}

    static UnaryOperator<Object> of(ColumnType type) {
        return switch (type) {
            case BINARY -> cell -> BinaryValue.of((byte[]) cell);
            case TEXT, DURATION -> cell -> TextValue.of(cell.toString());
            case INT64 -> cell -> NumberValue.of(((Number) cell).longValue());
            case DOUBLE -> cell -> NumberValue.of(((Number) cell).doubleValue());
            case DECIMAL, WIDE_DECIMAL -> cell -> NumberValue.of(exact(cell));
            case BOOLEAN -> cell -> LogicalValue.of((Boolean) cell);
            case DATE -> cell -> DateValue.of(LocalDate.from((TemporalAccessor) cell));
            case TIME -> cell -> TimeValue.of((LocalTime) cell);
            case DATETIME -> cell -> DateTimeValue.of(moment(cell));
            case DATETIMEZONE -> cell -> DateTimeZoneValue.of(OffsetDateTime.parse((String) cell));
        };
    }

    public static BigDecimal exact(Object cell) {
        return cell instanceof BigDecimal number ? number : new BigDecimal(cell.toString());
    }

    public static LocalDateTime moment(Object cell) {
        return cell instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) cell;
    }
}
