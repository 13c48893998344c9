package io.millrace.mashup.parquet;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the cells of one plain column from M's values, and says which of them need an exact copy beside them. */
public final class PlainCells {
    private final ColumnType type;
    private final int scale;
    private final int digits;
    private final Culture culture;
    private final long mostCharacters;
    private StoredColumn.Cells cells = StoredColumn.Cells.EXACT;
    private @Nullable String exact;

    /**
     * @param culture in which values of other kinds are spelled in a column of text
     * @param mostCharacters of one nested value
     */
    public PlainCells(StoredColumn column, Culture culture, long mostCharacters) {
        this.type = column.type();
        this.scale = type.scaleOf(column);
        this.digits = type.digits();
        this.culture = culture;
        this.mostCharacters = mostCharacters;
    }

    /** The nearest value of the column's type, or null if there is none. */
    public Value plain(Value given) {
        exact = null;
        Value value = given.isAnnotated() ? ValueCodec.bare(given) : given;
        if (value.kind().isStructured()) {
            ValueCodec.Json json = ValueCodec.write(value, mostCharacters);
            exact = json.exact();
            cells = StoredColumn.Cells.APPROXIMATE;
            return type == ColumnType.TEXT ? TextValue.of(json.plain()) : Value.NULL;
        }
        Value plain = value.isNull() ? value : nearest(value);
        if (plain != value || value.isAnnotated()) {
            exact = ValueCodec.write(value);
            boolean rounded = plain.kind() == value.kind() && type != ColumnType.TEXT && !value.isAnnotated();
            cells = cells.or(rounded ? StoredColumn.Cells.ROUNDED : StoredColumn.Cells.APPROXIMATE);
        }
        // H2 has no negative zero, and M finds it equal to zero.
        return plain instanceof NumberValue number && number.doubleValue() == 0 ? NumberValue.of(0) : plain;
    }

    /** The last value as {@link ValueCodec} writes it, or null if its plain cell is that very value. */
    public @Nullable String exact() {
        return exact;
    }

    /** What the cells so far have been. */
    public StoredColumn.Cells cells() {
        return cells;
    }

    /** The same object if the column holds it exactly. */
    private Value nearest(Value value) {
        return switch (type) {
            case TEXT -> value instanceof TextValue text && text.isWellFormed() ? value : TextValue.of(spelled(value));
            case INT64, DOUBLE, DECIMAL, WIDE_DECIMAL ->
                value instanceof NumberValue number ? nearest(number) : Value.NULL;
            case TIME -> value instanceof TimeValue time ? inMicroseconds(time) : Value.NULL;
            case DATETIME ->
                value instanceof DateValue day
                        ? DateTimeValue.of(day.date().atStartOfDay())
                        : value instanceof DateTimeValue moment ? inMicroseconds(moment) : Value.NULL;
            case BOOLEAN, DATE, DATETIMEZONE, DURATION, BINARY ->
                value.kind() == type.mType().base() ? value : Value.NULL;
        };
    }

    /** A date is spelled as in a column of dates, since 1/5/2026 has two readings. */
    private String spelled(Value value) {
        return switch (value.kind()) {
            case DATE, TIME, DATETIME, DATETIMEZONE -> JsonWriter.toJson(value).replace("\"", "");
            default -> Conversions.toText(value, culture);
        };
    }

    private static Value inMicroseconds(TimeValue value) {
        return value.time().getNano() % 1000 == 0
                ? value
                : TimeValue.of(value.time().truncatedTo(ChronoUnit.MICROS));
    }

    private static Value inMicroseconds(DateTimeValue value) {
        return value.isWholeMicros() ? value : DateTimeValue.ofEpochMicros(value.epochMicros());
    }

    private Value nearest(NumberValue number) {
        double approximate = number.doubleValue();
        BigDecimal own = number.exact();
        if (type == ColumnType.DOUBLE) {
            return own == null ? number : NumberValue.of(approximate);
        } else if (type == ColumnType.INT64) {
            return !number.isLong()
                    ? Value.NULL
                    : own != null || Math.abs(approximate) < NumberValue.PLAIN_LIMIT
                            ? number
                            : NumberValue.of(number.longValue());
        } else if (type == ColumnType.DECIMAL && number.isPlainCurrency()) {
            return number;
        } else if (!Double.isFinite(approximate)) {
            return Value.NULL;
        }
        BigDecimal decimal = (own == null ? BigDecimal.valueOf(approximate) : own).stripTrailingZeros();
        if (decimal.scale() > scale || decimal.setScale(scale).precision() > digits) {
            return Value.NULL;
        }
        NumberValue readBack = NumberValue.of(decimal);
        return Objects.equals(readBack.exact(), own) ? number : readBack;
    }
}
