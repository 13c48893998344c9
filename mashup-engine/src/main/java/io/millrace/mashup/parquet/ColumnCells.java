package io.millrace.mashup.parquet;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of a {@link RowBatch}, in the physical type that Parquet gives it. */
final class ColumnCells {
    private final StoredColumn column;
    private final ColumnType type;
    final boolean[] nulls;

    /** Whole numbers, the bits of doubles, and the units of times, dates and most currencies. */
    final long[] numbers;

    /** The String of each text, and the bytes of each binary or other decimal. */
    final @Nullable Object[] objects;

    ColumnCells(StoredColumn column, int rows) {
        this.column = column;
        this.type = column.type();
        this.nulls = new boolean[rows];
        this.numbers = new long[rows];
        this.objects = new Object[rows];
    }

    void setWhole(int row, long number) {
        nulls[row] = false;
        numbers[row] = number;
    }

    /** Gives the length of a text or a binary, and otherwise zero. */
    int set(int row, Value value) {
        nulls[row] = value.isNull();
        if (nulls[row]) {
            return 0;
        }
        switch (type) {
            case INT64 -> numbers[row] = value.asLong();
            case DOUBLE -> numbers[row] = Double.doubleToLongBits(value.asDouble());
            case BOOLEAN -> numbers[row] = value.asLogical() ? 1 : 0;
            case DATE -> numbers[row] = ((DateValue) value).date().toEpochDay();
            case TIME -> numbers[row] = ((TimeValue) value).time().toNanoOfDay() / 1000;
            case DATETIME -> numbers[row] = ((DateTimeValue) value).epochMicros();
            case DECIMAL, WIDE_DECIMAL -> setDecimal(row, value.asNumber());
            case BINARY -> {
                byte[] bytes = value.asBinary().bytes();
                objects[row] = bytes;
                return bytes.length;
            }
            case TEXT, DURATION, DATETIMEZONE -> {
                String text = type == ColumnType.TEXT ? value.asText() : spelled(value);
                objects[row] = text;
                return text.length();
            }
        }
        return 0;
    }

    private String spelled(Value value) {
        return type == ColumnType.DURATION
                ? Conversions.toText(value, Culture.INVARIANT)
                : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(((DateTimeZoneValue) value).dateTime());
    }

    private void setDecimal(int row, NumberValue number) {
        if (type == ColumnType.DECIMAL && number.isPlainCurrency()) {
            numbers[row] = Math.round(number.doubleValue() * 1e4);
            objects[row] = null;
            return;
        }
        BigDecimal scaled = number.decimalValue().setScale(type.scaleOf(column), RoundingMode.HALF_EVEN);
        if (scaled.precision() > type.digits()) {
            throw new Fault(
                    Fault.Reason.DATA,
                    "The number " + number + " in column '" + column.name()
                            + "' is too large for a currency. Give the column type number.");
        }
        byte[] digits = scaled.unscaledValue().toByteArray();
        byte[] padded = new byte[bytesOf(type)];
        Arrays.fill(padded, (byte) (scaled.signum() < 0 ? -1 : 0));
        System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
        objects[row] = padded;
    }

    static int bytesOf(ColumnType decimal) {
        return decimal == ColumnType.DECIMAL ? 9 : 16;
    }
}
