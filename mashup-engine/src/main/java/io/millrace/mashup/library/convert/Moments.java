package io.millrace.mashup.library.convert;

import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Treats dates, times, datetimes and datetimezones alike, as readings of a wall clock. */
public final class Moments {
    private static final int MAX_OFFSET_MINUTES = 14 * 60;

    private Moments() {}

    /** The reading, ignoring any offset. A date is at midnight, and a time is on day zero. */
    public static LocalDateTime reading(Value value) {
        return switch (value.kind()) {
            case DATE -> ((DateValue) value).date().atStartOfDay();
            case TIME -> SerialDates.DAY_ZERO.atTime(((TimeValue) value).time());
            case DATETIME -> ((DateTimeValue) value).dateTime();
            case DATETIMEZONE -> ((DateTimeZoneValue) value).dateTime().toLocalDateTime();
            default -> throw MError.mismatch(value, "date, time, datetime or datetimezone");
        };
    }

    /** The reading in a time zone, to which only a datetimezone needs converting. */
    public static LocalDateTime local(Value value, ZoneId zone) {
        return value instanceof DateTimeZoneValue zoned
                ? zoned.dateTime().atZoneSameInstant(zone).toLocalDateTime()
                : reading(value);
    }

    /** The date of a value that must have one. */
    public static LocalDate date(Value value) {
        return switch (value.kind()) {
            case DATE -> ((DateValue) value).date();
            case DATETIME, DATETIMEZONE -> reading(value).toLocalDate();
            default -> throw MError.mismatch(value, "date, datetime or datetimezone");
        };
    }

    /** The time of a value that must have one. */
    public static LocalTime time(Value value) {
        return switch (value.kind()) {
            case TIME, DATETIME, DATETIMEZONE -> reading(value).toLocalTime();
            default -> throw MError.mismatch(value, "time, datetime or datetimezone");
        };
    }

    /** A value of the same kind and offset as {@code original}, with another reading. */
    public static Value like(Value original, LocalDateTime reading) {
        return switch (original.kind()) {
            case DATE -> DateValue.of(reading.toLocalDate());
            case TIME -> TimeValue.of(reading.toLocalTime());
            case DATETIMEZONE ->
                DateTimeZoneValue.of(reading.atOffset(
                        ((DateTimeZoneValue) original).dateTime().getOffset()));
            default -> DateTimeValue.of(reading);
        };
    }

    public static ZoneOffset offset(double hours, double minutes) {
        double total = hours * 60 + minutes;
        if (!(Math.abs(total) <= MAX_OFFSET_MINUTES) || Math.abs(total - Math.rint(total)) > 1e-9) {
            throw MError.expression("A time zone's offset must be whole minutes, from -14 to 14 hours.");
        }
        return ZoneOffset.ofTotalSeconds((int) Math.rint(total) * 60);
    }

    public static NumberValue seconds(LocalTime time) {
        return NumberValue.of((time.getSecond() * 1e9 + time.getNano()) / 1e9);
    }
}
