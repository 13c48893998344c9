package io.millrace.partitions.live;

import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Writes the bytes of a checkpoint. They are a stored format: add tags, and never change one. */
public final class StateWriter {
    static final int NULL = 0;
    static final int DOUBLE = 1;
    static final int EXACT = 2;
    static final int TEXT = 3;
    static final int FALSE = 4;
    static final int TRUE = 5;
    static final int DATETIME = 6;
    static final int DATE = 7;
    static final int TIME = 8;
    static final int DURATION = 9;
    static final int LIST = 10;
    static final int RECORD = 11;

    private static final int LARGEST = Integer.MAX_VALUE - 16;

    private ByteBuffer buffer = ByteBuffer.allocate(1 << 10);

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            if ((long) buffer.position() + bytes > LARGEST) {
                throw new Fault(
                        Fault.Reason.LIMIT,
                        "The open windows and joins hold more than 2 GB. Shorten them, or keep fewer fields before them.");
            }
            buffer = ByteBuffer.allocate((int) Math.min(LARGEST, 2L * buffer.capacity() + bytes))
                    .put(buffer.flip());
        }
        return buffer;
    }

    /** Small numbers take few bytes. */
    public StateWriter number(long number) {
        ByteBuffer out = room(10);
        long rest = (number << 1) ^ (number >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
        return this;
    }

    public StateWriter real(double number) {
        room(Double.BYTES).putDouble(number);
        return this;
    }

    public StateWriter bytes(byte[] bytes) {
        number(bytes.length).room(bytes.length).put(bytes);
        return this;
    }

    public StateWriter text(String text) {
        return bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    public StateWriter row(Value[] row) {
        number(row.length);
        for (Value cell : row) {
            value(cell);
        }
        return this;
    }

    public StateWriter value(Value value) {
        return switch (value.kind()) {
            case NULL -> number(NULL);
            case NUMBER -> {
                BigDecimal exact = value.asNumber().exact();
                yield exact == null
                        ? number(DOUBLE).real(value.asDouble())
                        : number(EXACT).text(exact.toString());
            }
            case TEXT -> number(TEXT).text(value.asText());
            case LOGICAL -> number(value.asLogical() ? TRUE : FALSE);
            case DATETIME -> number(DATETIME).number(Micros.of(value));
            case DATE -> number(DATE).number(((DateValue) value).date().toEpochDay());
            case TIME -> number(TIME).number(((TimeValue) value).time().toNanoOfDay());
            case DURATION -> number(DURATION).number(((DurationValue) value).ticks());
            case LIST -> number(LIST).row(value.asList().values().toArray(Value[]::new));
            case RECORD -> {
                number(RECORD).number(value.asRecord().size());
                value.asRecord().toMap().forEach((name, field) -> text(name).value(field.force()));
                yield this;
            }
            default -> throw new IllegalArgumentException("no event holds a " + value.kind());
        };
    }

    public int size() {
        return buffer.position();
    }

    public byte[] toBytes() {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }
}
