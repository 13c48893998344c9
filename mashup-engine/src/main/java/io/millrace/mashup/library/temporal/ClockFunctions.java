package io.millrace.mashup.library.temporal;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.convert.Moments;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;

/** The functions that read the clock. */
final class ClockFunctions {
    private ClockFunctions() {}

    static void declare(Library library) {
        library.function(
                "DateTime.LocalNow() as datetime",
                args -> DateTimeValue.of(LocalDateTime.now(args.context().observedClock())));
        library.function("DateTime.FixedLocalNow() as datetime", args -> DateTimeValue.of(fixedNow(args)));
        library.function(
                "DateTimeZone.LocalNow() as datetimezone",
                args -> at(
                        args.context().observedClock().instant(), args.context().zone()));
        library.function(
                "DateTimeZone.FixedLocalNow() as datetimezone",
                args -> at(started(args), args.context().zone()));
        library.function(
                "DateTimeZone.UtcNow() as datetimezone",
                args -> at(args.context().observedClock().instant(), ZoneOffset.UTC));
        library.function("DateTimeZone.FixedUtcNow() as datetimezone", args -> at(started(args), ZoneOffset.UTC));
        library.nullPropagating(
                "Date.IsInYearToDate(dateTime as any) as nullable logical",
                args -> LogicalValue.of(ahead(args, Period.YEAR) == 0 && ahead(args, Period.DAY) <= 0));
        for (Period period : Period.values()) {
            declareTests(library, period);
        }
    }

    /** Date.IsInCurrentDay, DateTime.IsInNextNHours and their like. Next and previous leave out the current period. */
    private static void declareTests(Library library, Period period) {
        String prefix = period.isOfClock() ? "DateTime.IsIn" : "Date.IsIn";
        String name = period.title();
        String one = name + "(dateTime as any) as nullable logical";
        String some =
                "N" + name + "s(dateTime as any, " + name.toLowerCase(Locale.ROOT) + "s as number) as nullable logical";
        library.nullPropagating(prefix + "Current" + one, args -> within(ahead(args, period), 0, 0));
        library.nullPropagating(prefix + "Next" + one, args -> within(ahead(args, period), 1, 1));
        library.nullPropagating(prefix + "Previous" + one, args -> within(ahead(args, period), -1, -1));
        library.nullPropagating(
                prefix + "Next" + some,
                args -> within(ahead(args, period), 1, args.get(1).asLong()));
        library.nullPropagating(
                prefix + "Previous" + some,
                args -> within(-ahead(args, period), 1, args.get(1).asLong()));
    }

    private static Value within(long number, long from, long to) {
        return LogicalValue.of(number >= from && number <= to);
    }

    /** How many periods after the current one the first argument is. */
    private static long ahead(Args args, Period period) {
        if (args.get(0) instanceof TimeValue) {
            throw MError.mismatch(args.get(0), "date, datetime or datetimezone");
        }
        Context context = args.context();
        return period.between(
                fixedNow(args),
                Moments.local(args.get(0), context.zone()),
                context.culture().firstDayOfWeek());
    }

    private static LocalDateTime fixedNow(Args args) {
        return LocalDateTime.ofInstant(started(args), args.context().zone());
    }

    private static Instant started(Args args) {
        args.context().sources().observeLive();
        return args.context().started();
    }

    private static Value at(Instant instant, ZoneId zone) {
        return DateTimeZoneValue.of(OffsetDateTime.ofInstant(instant, zone));
    }
}
