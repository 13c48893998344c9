package io.millrace.mashup.value;

import java.time.Duration;

/** A length of time, in ticks of 100 ns. */
public final class DurationValue extends Value {
    public static final int NANOS_PER_TICK = 100;
    public static final long TICKS_PER_SECOND = 10_000_000L;
    public static final long TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND;
    public static final long TICKS_PER_HOUR = 60 * TICKS_PER_MINUTE;
    public static final long TICKS_PER_DAY = 24 * TICKS_PER_HOUR;

    private final long ticks;

    private DurationValue(long ticks) {
        super(Kind.DURATION);
        this.ticks = ticks;
    }

    public static DurationValue ofTicks(long ticks) {
        return new DurationValue(ticks);
    }

    /** The nearest duration. Raises an M error if there is none. */
    public static DurationValue nearest(double ticks) {
        if (!(Math.abs(ticks) <= 0x1p63)) {
            throw overflow();
        }
        return ofTicks((long) Math.rint(ticks));
    }

    public static DurationValue of(Duration duration) {
        return ofTicks(duration.getSeconds() * TICKS_PER_SECOND + duration.getNano() / NANOS_PER_TICK);
    }

    public static MError overflow() {
        return MError.expression("The duration is out of range: it can be at most 10,675,199 days.");
    }

    public long ticks() {
        return ticks;
    }

    public Duration duration() {
        return Duration.ofSeconds(ticks / TICKS_PER_SECOND, ticks % TICKS_PER_SECOND * NANOS_PER_TICK);
    }
}
