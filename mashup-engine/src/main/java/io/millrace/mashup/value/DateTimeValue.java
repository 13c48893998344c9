package io.millrace.mashup.value;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** A date and a time of day, in ticks of 100 ns. One that is only passed from a source to storage never needs its calendar date. */
public final class DateTimeValue extends Value {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long FIRST_MICROS = microsOf(LocalDateTime.of(1, 1, 1, 0, 0));
    private static final long END_MICROS = microsOf(LocalDateTime.of(10_000, 1, 1, 0, 0));
    private static final long UNKNOWN = Long.MIN_VALUE;

    private final long epochMicros;
    private @Nullable LocalDateTime dateTime;

    private DateTimeValue(long epochMicros, @Nullable LocalDateTime dateTime) {
        super(Kind.DATETIME);
        this.epochMicros = epochMicros;
        this.dateTime = dateTime;
    }

    /** Raises an M error outside the years 1 to 9999. */
    public static DateTimeValue of(LocalDateTime dateTime) {
        DateValue.checkYear(dateTime.getYear());
        return new DateTimeValue(UNKNOWN, dateTime.minusNanos(dateTime.getNano() % DurationValue.NANOS_PER_TICK));
    }

    /** From microseconds since 1970. Raises an M error outside the years 1 to 9999. */
    public static DateTimeValue ofEpochMicros(long micros) {
        return micros >= FIRST_MICROS && micros < END_MICROS ? new DateTimeValue(micros, null) : of(dateTimeOf(micros));
    }

    public LocalDateTime dateTime() {
        LocalDateTime known = dateTime;
        if (known == null) {
            known = dateTimeOf(epochMicros);
            dateTime = known;
        }
        return known;
    }

    /** Microseconds since 1970, without any ticks beyond them. */
    public long epochMicros() {
        return epochMicros == UNKNOWN ? microsOf(dateTime()) : epochMicros;
    }

    /** Whether {@link #epochMicros} loses nothing. */
    public boolean isWholeMicros() {
        return epochMicros != UNKNOWN || dateTime().getNano() % 1000 == 0;
    }

    private static long microsOf(LocalDateTime at) {
        return at.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND + at.getNano() / 1000;
    }

    private static LocalDateTime dateTimeOf(long micros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND),
                (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000,
                ZoneOffset.UTC);
    }
}
