package io.millrace.mashup.value;

import java.time.LocalDateTime;

/** A date and a time of day, in ticks of 100 ns. */
public final class DateTimeValue extends Value {
    private final LocalDateTime dateTime;

    private DateTimeValue(LocalDateTime dateTime) {
        super(Kind.DATETIME);
        this.dateTime = dateTime;
    }

    /** Raises an M error outside the years 1 to 9999. */
    public static DateTimeValue of(LocalDateTime dateTime) {
        DateValue.checkYear(dateTime.getYear());
        return new DateTimeValue(dateTime.minusNanos(dateTime.getNano() % DurationValue.NANOS_PER_TICK));
    }

    public LocalDateTime dateTime() {
        return dateTime;
    }
}
