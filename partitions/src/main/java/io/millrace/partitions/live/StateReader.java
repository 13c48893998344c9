package io.millrace.partitions.live;

import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads what a {@link StateWriter} wrote. */
public final class StateReader {
    private final ByteBuffer buffer;

    public StateReader(byte[] bytes) {
        this.buffer = ByteBuffer.wrap(bytes);
    }

    public boolean hasMore() {
        return buffer.hasRemaining();
    }

    public long number() {
        long bits = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = buffer.get();
            bits |= (part & 0x7FL) << shift;
            if (part >= 0) {
                return (bits >>> 1) ^ -(bits & 1);
            }
        }
    }

    public int count() {
        return Math.toIntExact(number());
    }

    public double real() {
        return buffer.getDouble();
    }

    public byte[] bytes() {
        byte[] bytes = new byte[count()];
        buffer.get(bytes);
        return bytes;
    }

    public String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    public Value[] row() {
        Value[] row = new Value[count()];
        for (int i = 0; i < row.length; i++) {
            row[i] = value();
        }
        return row;
    }

    public Value value() {
        int tag = count();
        return switch (tag) {
            case StateWriter.NULL -> Value.NULL;
            case StateWriter.DOUBLE -> NumberValue.of(real());
            case StateWriter.EXACT -> NumberValue.of(new BigDecimal(text()));
            case StateWriter.TEXT -> TextValue.of(text());
            case StateWriter.FALSE -> LogicalValue.FALSE;
            case StateWriter.TRUE -> LogicalValue.TRUE;
            case StateWriter.DATETIME -> Micros.value(number());
            case StateWriter.DATE -> DateValue.of(LocalDate.ofEpochDay(number()));
            case StateWriter.TIME -> TimeValue.of(LocalTime.ofNanoOfDay(number()));
            case StateWriter.DURATION -> DurationValue.ofTicks(number());
            case StateWriter.LIST -> ListValue.of(row());
            case StateWriter.RECORD -> {
                Map<String, Value> fields = new LinkedHashMap<>();
                for (int left = count(); left > 0; left--) {
                    fields.put(text(), value());
                }
                yield RecordValue.of(fields);
            }
            default ->
                throw new Fault(Fault.Reason.STORAGE, "A checkpoint holds a value of the unknown kind " + tag + ".");
        };
    }
}
