package io.millrace.mashup.library.convert;

import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** Dates as days since 30 December 1899, as OLE Automation and spreadsheets count them. */
public final class SerialDates {
    static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);

    private static final double MILLIS_PER_DAY = 86_400_000;
    private static final double BEFORE_YEAR_100 = -657_435;
    private static final double YEAR_10000 = 2_958_466;

    private SerialDates() {}

    public static boolean isInRange(double days) {
        return days > BEFORE_YEAR_100 && days < YEAR_10000;
    }

    /** To the nearest millisecond. Before day zero the fraction still counts forwards: -1.25 is at six in the morning. */
    public static LocalDateTime toDateTime(double days) {
        if (!isInRange(days)) {
            throw MError.dataFormat(
                    "The number is not a date: it must count days from 30 December 1899.", NumberValue.of(days));
        }
        long whole = (long) days;
        long millis = Math.round(Math.abs(days - whole) * MILLIS_PER_DAY);
        return DAY_ZERO.plusDays(whole).atStartOfDay().plus(millis, ChronoUnit.MILLIS);
    }

    /** What Number.From gives for a date, time, datetime, datetimezone or duration. */
    public static double toDays(Value value, ZoneId zone) {
        if (value instanceof DurationValue duration) {
            return (double) duration.ticks() / DurationValue.TICKS_PER_DAY;
        }
        LocalDateTime moment = Moments.local(value, zone);
        long whole = moment.toLocalDate().toEpochDay() - DAY_ZERO.toEpochDay();
        double fraction = moment.toLocalTime().toNanoOfDay() / (MILLIS_PER_DAY * 1e6);
        return whole < 0 ? whole - fraction : whole + fraction;
    }
}
