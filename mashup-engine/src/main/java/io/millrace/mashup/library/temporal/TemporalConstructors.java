package io.millrace.mashup.library.temporal;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.convert.Moments;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;

/** #date, #time and the like. */
final class TemporalConstructors {
    private TemporalConstructors() {}

    static void declare(Library library) {
        library.function(
                "#date(year as number, month as number, day as number) as date", args -> DateValue.of(date(args)));
        library.function(
                "#time(hour as number, minute as number, second as number) as time",
                args -> TimeValue.of(isEndOfDay(args) ? LocalTime.MIDNIGHT : time(args, 0)));
        library.function(
                "#datetime(year as number, month as number, day as number, hour as number, minute as number, second as number) as datetime",
                args -> DateTimeValue.of(date(args).atTime(time(args, 3))));
        library.function(
                "#datetimezone(year as number, month as number, day as number, hour as number, minute as number, second as number, offsetHours as number, offsetMinutes as number) as datetimezone",
                args -> DateTimeZoneValue.of(
                        OffsetDateTime.of(date(args), time(args, 3), Moments.offset(args.number(6), args.number(7)))));
        library.function(
                "#duration(days as number, hours as number, minutes as number, seconds as number) as duration",
                TemporalConstructors::duration);
    }

    private static LocalDate date(Args args) {
        try {
            return LocalDate.of(args.integer(0), args.integer(1), args.integer(2));
        } catch (DateTimeException e) {
            throw MError.expression("There is no date with the year " + args.get(0) + ", month " + args.get(1)
                    + " and day " + args.get(2) + ".");
        }
    }

    private static boolean isEndOfDay(Args args) {
        return args.number(0) == 24 && args.number(1) == 0 && args.number(2) == 0;
    }

    private static LocalTime time(Args args, int first) {
        int hour = args.integer(first);
        int minute = args.integer(first + 1);
        double second = args.number(first + 2);
        if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || !(second >= 0 && second < 60)) {
            throw MError.expression("There is no time with the hour " + hour + ", minute " + minute + " and second "
                    + args.get(first + 2) + ".");
        }
        long ticks = Math.min(Math.round(second * DurationValue.TICKS_PER_SECOND), DurationValue.TICKS_PER_MINUTE - 1);
        return LocalTime.of(hour, minute).plusNanos(ticks * DurationValue.NANOS_PER_TICK);
    }

    private static Value duration(Args args) {
        long[] units = {
            DurationValue.TICKS_PER_DAY,
            DurationValue.TICKS_PER_HOUR,
            DurationValue.TICKS_PER_MINUTE,
            DurationValue.TICKS_PER_SECOND
        };
        long ticks = 0;
        try {
            for (int i = 0; i < units.length; i++) {
                // The whole part is kept apart, since a double cannot hold every count of ticks.
                long whole = (long) args.number(i);
                long fraction = DurationValue.nearest((args.number(i) - whole) * units[i])
                        .ticks();
                ticks = Math.addExact(ticks, Math.addExact(Math.multiplyExact(whole, units[i]), fraction));
            }
        } catch (ArithmeticException e) {
            throw DurationValue.overflow();
        }
        return DurationValue.ofTicks(ticks);
    }
}
