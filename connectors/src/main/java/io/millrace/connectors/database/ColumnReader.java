package io.millrace.connectors.database;

import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.util.ByteConverter;

/** How the cells of one column are read. It is chosen once for a result, which keeps the row loop short. */
enum ColumnReader {
    WHOLE(TypeValue.INT64),
    SINGLE(TypeValue.NUMBER),
    DOUBLE(TypeValue.NUMBER),
    DECIMAL(TypeValue.NUMBER.named("Decimal.Type")),
    MONEY(TypeValue.CURRENCY),
    LOGICAL(TypeValue.LOGICAL),
    DATE(TypeValue.of(Kind.DATE)),
    TIME(TypeValue.of(Kind.TIME)),
    DATETIME(TypeValue.of(Kind.DATETIME)),
    /** PostgreSQL's timestamp in its binary form, which counts microseconds from 2000. */
    DATETIME_BYTES(TypeValue.of(Kind.DATETIME)),
    DATETIMEZONE(TypeValue.of(Kind.DATETIMEZONE)),
    BINARY(TypeValue.of(Kind.BINARY)),
    GEOGRAPHY(TypeValue.TEXT),
    GEOMETRY(TypeValue.TEXT),
    TEXT(TypeValue.TEXT);

    private static final long MICROS_BEFORE_2000 = LocalDate.of(2000, 1, 1).toEpochDay() * 86_400_000_000L;

    private final TypeValue type;

    ColumnReader(TypeValue type) {
        this.type = type;
    }

    TypeValue type() {
        return type;
    }

    static ColumnReader of(ResultSetMetaData result, int position) throws SQLException {
        String nativeType = String.valueOf(result.getColumnTypeName(position)).toLowerCase(Locale.ROOT);
        // These are the numbers of Microsoft's driver. Other servers have types of the same names.
        if (result.getColumnType(position) == microsoft.sql.Types.GEOGRAPHY) {
            return GEOGRAPHY;
        } else if (result.getColumnType(position) == microsoft.sql.Types.GEOMETRY) {
            return GEOMETRY;
        }
        if (nativeType.matches("timestamp_?l?tz|datetimeoffset|timestamp.* with (local )?time zone")) {
            return DATETIMEZONE;
        }
        if (nativeType.equals("money") || nativeType.equals("smallmoney")) {
            return MONEY;
        }
        // Oracle's and SQLite's drivers give these no fitting number.
        if (nativeType.matches("binary_double|binary_float|double precision")) {
            return DOUBLE;
        } else if (nativeType.equals("time")) {
            return TIME;
        }
        if (nativeType.equals("timetz") || (nativeType.equals("bit") && result.getPrecision(position) > 1)) {
            return TEXT;
        }
        return switch (result.getColumnType(position)) {
            case Types.BIT, Types.BOOLEAN -> LOGICAL;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> WHOLE;
            case Types.BIGINT -> nativeType.equals("bigint unsigned") || nativeType.equals("number") ? DECIMAL : WHOLE;
            case Types.NUMERIC, Types.DECIMAL -> DECIMAL;
            case Types.REAL -> SINGLE;
            case Types.FLOAT, Types.DOUBLE -> DOUBLE;
            case Types.DATE -> DATE;
            case Types.TIME -> TIME;
            case Types.TIMESTAMP ->
                result instanceof PGResultSetMetaData own && own.getFormat(position) == 1 ? DATETIME_BYTES : DATETIME;
            case Types.TIMESTAMP_WITH_TIMEZONE -> DATETIMEZONE;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BINARY;
            default -> TEXT;
        };
    }

    /** A value that M cannot hold, such as the date infinity, is an error in its cell. */
    Lazy read(ResultSet row, int position, boolean omitSrid) throws SQLException {
        try {
            return switch (this) {
                case WHOLE -> unlessNull(row, NumberValue.of(row.getLong(position)));
                case SINGLE -> unlessNull(row, NumberValue.of((double) row.getFloat(position)));
                case DOUBLE -> unlessNull(row, NumberValue.of(row.getDouble(position)));
                case DECIMAL -> orNull(row.getObject(position), ColumnReader::decimal);
                case MONEY -> orNull(row.getString(position), ColumnReader::money);
                case LOGICAL -> unlessNull(row, LogicalValue.of(row.getBoolean(position)));
                case DATE -> orNull(row.getObject(position, LocalDate.class), DateValue::of);
                case TIME -> orNull(row.getString(position), text -> TimeValue.of(LocalTime.parse(text)));
                case DATETIME -> orNull(row.getObject(position, LocalDateTime.class), DateTimeValue::of);
                case DATETIME_BYTES -> {
                    byte[] micros = row.getBytes(position);
                    yield micros == null
                            ? Value.NULL
                            : DateTimeValue.ofEpochMicros(
                                    Math.addExact(ByteConverter.int8(micros, 0), MICROS_BEFORE_2000));
                }
                case DATETIMEZONE -> orNull(row.getObject(position, OffsetDateTime.class), DateTimeZoneValue::of);
                case BINARY -> orNull(row.getBytes(position), BinaryValue::of);
                case GEOGRAPHY, GEOMETRY -> {
                    byte[] stored = row.getBytes(position);
                    yield stored == null
                            ? Value.NULL
                            : TextValue.of(SpatialText.of(stored, this == GEOGRAPHY, omitSrid));
                }
                case TEXT -> TextValue.ofNullable(row.getString(position));
            };
        } catch (MError | DateTimeException | NumberFormatException | ArithmeticException e) {
            return Lazy.failed(MError.dataFormat(
                    "The column '" + row.getMetaData().getColumnLabel(position) + "' holds a value that M cannot.",
                    TextValue.ofNullable(row.getString(position))));
        }
    }

    /** PostgreSQL's numeric also holds NaN and the infinities, which its driver gives as doubles. */
    private static Value decimal(Object number) {
        if (number instanceof BigDecimal exact) {
            return NumberValue.of(exact);
        }
        return number instanceof Double || number instanceof Float
                ? NumberValue.of(((Number) number).doubleValue())
                : NumberValue.of(new BigDecimal(number.toString()));
    }

    /** PostgreSQL writes money for the server's locale. Only the spelling with dollars is known for certain. */
    private static Value money(String text) {
        return NumberValue.of(
                new BigDecimal(text.matches("-?\\$[\\d,]+\\.\\d\\d") ? text.replaceAll("[$,]", "") : text));
    }

    private static Value unlessNull(ResultSet row, Value read) throws SQLException {
        return row.wasNull() ? Value.NULL : read;
    }

    private static <T> Value orNull(@Nullable T read, Function<T, Value> convert) {
        return read == null ? Value.NULL : convert.apply(read);
    }
}
