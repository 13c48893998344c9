package io.millrace.mashup.library.temporal;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.convert.Moments;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Times of day and time zones. */
final class TimeFunctions {
    private static final Names TIME_PARTS = Names.of("Hour", "Minute", "Second");
    private static final Names ZONE_PARTS = Names.of("ZoneHours", "ZoneMinutes");
    private static final Instant FILE_TIME_ZERO =
            LocalDateTime.of(1601, 1, 1, 0, 0).toInstant(ZoneOffset.UTC);

    private TimeFunctions() {}

    static void declare(Library library) {
        library.nullPropagating(
                "Time.Hour(dateTime as any) as nullable Int32.Type",
                args -> NumberValue.of(time(args).getHour()));
        library.nullPropagating(
                "Time.Minute(dateTime as any) as nullable Int32.Type",
                args -> NumberValue.of(time(args).getMinute()));
        library.nullPropagating("Time.Second(dateTime as any) as nullable number", args -> Moments.seconds(time(args)));
        library.nullPropagating(
                "Time.StartOfHour(dateTime as any) as any",
                args -> atTime(args, LocalTime.of(time(args).getHour(), 0)));
        library.nullPropagating(
                "Time.EndOfHour(dateTime as any) as any",
                args -> atTime(args, LocalTime.MAX.withHour(time(args).getHour())));
        library.function("Time.ToRecord(time as time) as record", args -> toRecord(time(args)));
        library.nullPropagating("DateTime.Time(dateTime as any) as nullable time", args -> TimeValue.of(time(args)));
        library.function("DateTime.ToRecord(dateTime as datetime) as record", TimeFunctions::dateAndTimeRecord);
        library.nullPropagating(
                "DateTime.FromFileTime(fileTime as nullable number) as nullable datetime",
                args -> DateTimeValue.of(fromFileTime(args).toLocalDateTime()));
        declareZones(library);
    }

    private static void declareZones(Library library) {
        library.nullPropagating(
                "DateTime.AddZone(dateTime as nullable datetime, timezoneHours as number, optional timezoneMinutes as nullable number) as nullable datetimezone",
                args -> DateTimeZoneValue.of(Moments.reading(args.get(0)).atOffset(offset(args))));
        library.nullPropagating(
                "DateTimeZone.FromFileTime(fileTime as nullable number) as nullable datetimezone",
                args -> DateTimeZoneValue.of(fromFileTime(args)));
        library.nullPropagating(
                "DateTimeZone.RemoveZone(dateTimeZone as nullable datetimezone) as nullable datetime",
                args -> DateTimeValue.of(zoned(args).toLocalDateTime()));
        library.nullPropagating(
                "DateTimeZone.SwitchZone(dateTimeZone as nullable datetimezone, timezoneHours as number, optional timezoneMinutes as nullable number) as nullable datetimezone",
                args -> inZone(args, offset(args)));
        library.nullPropagating(
                "DateTimeZone.ToLocal(dateTimeZone as nullable datetimezone) as nullable datetimezone",
                args -> inZone(args, args.context().zone()));
        library.nullPropagating(
                "DateTimeZone.ToUtc(dateTimeZone as nullable datetimezone) as nullable datetimezone",
                args -> inZone(args, ZoneOffset.UTC));
        library.nullPropagating(
                "DateTimeZone.ZoneHours(dateTimeZone as nullable datetimezone) as nullable number",
                TimeFunctions::zoneHours);
        library.nullPropagating(
                "DateTimeZone.ZoneMinutes(dateTimeZone as nullable datetimezone) as nullable number",
                TimeFunctions::zoneMinutes);
        library.function(
                "DateTimeZone.ToRecord(dateTimeZone as datetimezone) as record",
                args -> dateAndTimeRecord(args).merge(RecordValue.of(ZONE_PARTS, zoneHours(args), zoneMinutes(args))));
    }

    private static LocalTime time(Args args) {
        return Moments.time(args.get(0));
    }

    private static Value atTime(Args args, LocalTime time) {
        return Moments.like(args.get(0), Moments.reading(args.get(0)).with(time));
    }

    private static RecordValue toRecord(LocalTime time) {
        return RecordValue.of(
                TIME_PARTS, NumberValue.of(time.getHour()), NumberValue.of(time.getMinute()), Moments.seconds(time));
    }

    private static RecordValue dateAndTimeRecord(Args args) {
        return DateFunctions.toRecord(Moments.date(args.get(0))).merge(toRecord(time(args)));
    }

    private static OffsetDateTime zoned(Args args) {
        return ((DateTimeZoneValue) args.get(0)).dateTime();
    }

    private static Value inZone(Args args, ZoneId zone) {
        return DateTimeZoneValue.of(zoned(args).atZoneSameInstant(zone).toOffsetDateTime());
    }

    private static ZoneOffset offset(Args args) {
        return Moments.offset(args.number(1), args.has(2) ? args.number(2) : 0);
    }

    private static Value zoneHours(Args args) {
        return NumberValue.of(zoned(args).getOffset().getTotalSeconds() / 3600);
    }

    private static Value zoneMinutes(Args args) {
        return NumberValue.of(zoned(args).getOffset().getTotalSeconds() / 60 % 60);
    }

    private static OffsetDateTime fromFileTime(Args args) {
        Instant instant =
                FILE_TIME_ZERO.plus(DurationValue.ofTicks(args.count(0)).duration());
        return OffsetDateTime.ofInstant(instant, args.context().zone());
    }
}
