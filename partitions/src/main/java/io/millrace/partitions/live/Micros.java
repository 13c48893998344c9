package io.millrace.partitions.live;

import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Stream time is a count of microseconds since 1970, in UTC. */
public final class Micros {
    public static final long SECOND = 1_000_000;

    /** Before and after every real time, with room left to add a window's length. */
    public static final long DAWN = Long.MIN_VALUE / 4;

    public static final long END = Long.MAX_VALUE / 4;

    private Micros() {}

    public static long of(Instant instant) {
        return instant.getEpochSecond() * SECOND + instant.getNano() / 1000;
    }

    public static long of(Value dateTime) {
        LocalDateTime at = ((DateTimeValue) dateTime).dateTime();
        return at.toEpochSecond(ZoneOffset.UTC) * SECOND + at.getNano() / 1000;
    }

    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(Math.floorDiv(micros, SECOND), Math.floorMod(micros, SECOND) * 1000);
    }

    public static Value value(long micros) {
        return DateTimeValue.of(LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, SECOND), (int) Math.floorMod(micros, SECOND) * 1000, ZoneOffset.UTC));
    }

    /** The first multiple of a step that is not before a time. */
    public static long roundUp(long time, long step) {
        return -Math.floorDiv(-time, step) * step;
    }
}
