package io.millrace.mashup.value;

import java.time.LocalTime;

/** A time of day, in ticks of 100 ns. */
public final class TimeValue extends Value {
    private final LocalTime time;

    private TimeValue(LocalTime time) {
        super(Kind.TIME);
        this.time = time;
    }

    public static TimeValue of(LocalTime time) {
        return new TimeValue(time.minusNanos(time.getNano() % DurationValue.NANOS_PER_TICK));
    }

    public LocalTime time() {
        return time;
    }
}
