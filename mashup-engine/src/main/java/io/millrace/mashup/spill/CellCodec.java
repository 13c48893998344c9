package io.millrace.mashup.spill;

import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** Writes rows as bytes. Cells with no plain form, such as errors and nested values, stay in memory. */
public final class CellCodec {
    private static final byte KEPT = 0;
    private static final byte NULL = 1;
    private static final byte NUMBER = 2;
    private static final byte DECIMAL = 3;
    private static final byte TEXT = 4;
    private static final byte LOGICAL = 5;
    private static final byte DATE = 6;
    private static final byte TIME = 7;
    private static final byte DATETIME = 8;
    private static final byte DATETIMEZONE = 9;
    private static final byte DURATION = 10;
    private static final byte SMALL_WHOLE = 11;
    private static final int LARGEST_FIXED = 32;

    private final List<Lazy> kept = new ArrayList<>();
    private ByteBuffer buffer = ByteBuffer.allocate(1 << 10);

    /** The bytes of a row whose cells have been evaluated. They hold until the next call. */
    public ByteBuffer encode(Lazy[] row) {
        buffer.clear();
        for (Lazy cell : row) {
            reserve(LARGEST_FIXED);
            if (!(cell instanceof Value value) || value.isAnnotated() || !putPlain(value)) {
                buffer.put(KEPT).putInt(kept.size());
                kept.add(cell);
            }
        }
        return buffer.flip();
    }

    private void reserve(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
        }
    }

    private boolean putPlain(Value value) {
        switch (value.kind()) {
            case NULL -> buffer.put(NULL);
            case LOGICAL -> buffer.put(LOGICAL).put((byte) (value.asLogical() ? 1 : 0));
            case DATE -> buffer.put(DATE).putLong(((DateValue) value).date().toEpochDay());
            case TIME -> buffer.put(TIME).putLong(((TimeValue) value).time().toNanoOfDay());
            case DURATION -> buffer.put(DURATION).putLong(((DurationValue) value).ticks());
            case DATETIME -> put(DATETIME, ((DateTimeValue) value).dateTime());
            case DATETIMEZONE -> {
                OffsetDateTime zoned = ((DateTimeZoneValue) value).dateTime();
                put(DATETIMEZONE, zoned.toLocalDateTime())
                        .putInt(zoned.getOffset().getTotalSeconds());
            }
            case NUMBER -> {
                BigDecimal exact = value.asNumber().exact();
                if (exact == null && isSmallWhole(value.asDouble())) {
                    buffer.put(SMALL_WHOLE).putInt((int) value.asDouble());
                } else if (exact == null) {
                    buffer.put(NUMBER).putDouble(value.asDouble());
                } else {
                    put(DECIMAL, exact.toString());
                }
            }
            case TEXT -> {
                if (!((TextValue) value).isWellFormed()) {
                    return false;
                }
                put(TEXT, value.asText());
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Negative zero is not. */
    private static boolean isSmallWhole(double number) {
        return Double.doubleToRawLongBits((int) number) == Double.doubleToRawLongBits(number);
    }

    private ByteBuffer put(byte tag, LocalDateTime moment) {
        return buffer.put(tag)
                .putLong(moment.toLocalDate().toEpochDay())
                .putLong(moment.toLocalTime().toNanoOfDay());
    }

    private void put(byte tag, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        reserve(bytes.length + LARGEST_FIXED);
        buffer.put(tag).putInt(bytes.length).put(bytes);
    }

    /** Any thread may call it, once all rows are encoded. */
    public Lazy[] decode(int width, byte[] bytes) {
        ByteBuffer cells = ByteBuffer.wrap(bytes);
        Lazy[] row = new Lazy[width];
        for (int i = 0; i < width; i++) {
            row[i] = switch (cells.get()) {
                case NULL -> Value.NULL;
                case NUMBER -> NumberValue.of(cells.getDouble());
                case SMALL_WHOLE -> NumberValue.of(cells.getInt());
                case DURATION -> DurationValue.ofTicks(cells.getLong());
                case DECIMAL -> NumberValue.of(new BigDecimal(text(cells)));
                case TEXT -> TextValue.of(text(cells));
                case LOGICAL -> LogicalValue.of(cells.get() != 0);
                case DATE -> DateValue.of(LocalDate.ofEpochDay(cells.getLong()));
                case TIME -> TimeValue.of(LocalTime.ofNanoOfDay(cells.getLong()));
                case DATETIME -> DateTimeValue.of(moment(cells));
                case DATETIMEZONE ->
                    DateTimeZoneValue.of(moment(cells).atOffset(ZoneOffset.ofTotalSeconds(cells.getInt())));
                default -> kept.get(cells.getInt());
            };
        }
        return row;
    }

    private static LocalDateTime moment(ByteBuffer cells) {
        return LocalDate.ofEpochDay(cells.getLong()).atTime(LocalTime.ofNanoOfDay(cells.getLong()));
    }

    private static String text(ByteBuffer cells) {
        int length = cells.getInt();
        String text = new String(cells.array(), cells.position(), length, StandardCharsets.UTF_8);
        cells.position(cells.position() + length);
        return text;
    }
}
