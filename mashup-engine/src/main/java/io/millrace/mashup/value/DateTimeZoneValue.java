package io.millrace.mashup.value;

import java.time.OffsetDateTime;

/** A date, a time of day in ticks of 100 ns, and an offset from UTC. */
public final class DateTimeZoneValue extends Value {
    private final OffsetDateTime dateTime;

    private DateTimeZoneValue(OffsetDateTime dateTime) {
        super(Kind.DATETIMEZONE);
        this.dateTime = dateTime;
    }

    /** Raises an M error outside the years 1 to 9999. */
    public static DateTimeZoneValue of(OffsetDateTime dateTime) {
        DateValue.checkYear(dateTime.getYear());
        return new DateTimeZoneValue(dateTime.minusNanos(dateTime.getNano() % DurationValue.NANOS_PER_TICK));
    }

    public OffsetDateTime dateTime() {
        return dateTime;
    }
}
