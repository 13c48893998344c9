package io.millrace.mashup.library.convert;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.culture.DateFormat;
import io.millrace.mashup.culture.DateParser;
import io.millrace.mashup.culture.DurationText;
import io.millrace.mashup.culture.ParsedMoment;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Converts values to dates, times and durations, and those to text.
 *
 * @param clock gives the local time zone, and the year of a date written without one
 */
public record TemporalConversions(Culture culture, Clock clock) {
    /** What text says as a date or time in this culture, or null. */
    public @Nullable ParsedMoment parse(String text) {
        return DateParser.parse(text, culture, this::currentYear);
    }

    public Value toDate(Value value) {
        if (value instanceof TextValue text) {
            LocalDate iso = DateParser.isoDate(text.text());
            return iso != null ? DateValue.of(iso) : fromText(Kind.DATE, text, null);
        }
        if (value instanceof TimeValue) {
            throw MError.mismatch(value, "date");
        }
        return value instanceof DateValue ? value : DateValue.of(local(value).toLocalDate());
    }

    public Value toDateTime(Value value) {
        if (value instanceof TextValue text) {
            return fromText(Kind.DATETIME, text, null);
        }
        return value instanceof DateTimeValue ? value : DateTimeValue.of(local(value));
    }

    public Value toDateTimeZone(Value value) {
        if (value instanceof TextValue text) {
            return fromText(Kind.DATETIMEZONE, text, null);
        }
        return value instanceof DateTimeZoneValue ? value : DateTimeZoneValue.of(withLocalOffset(local(value)));
    }

    public Value toTime(Value value) {
        if (value instanceof TextValue text) {
            return fromText(Kind.TIME, text, null);
        }
        if (value instanceof NumberValue number) {
            if (!(number.doubleValue() >= 0 && number.doubleValue() < 1)) {
                throw MError.expression(
                        "A number converts to a time only from 0 up to 1, as a fraction of a day.", value);
            }
            long ticks = Math.min(
                    Math.round(number.doubleValue() * DurationValue.TICKS_PER_DAY), DurationValue.TICKS_PER_DAY - 1);
            return TimeValue.of(LocalTime.ofNanoOfDay(ticks * DurationValue.NANOS_PER_TICK));
        }
        if (value instanceof DateValue) {
            throw MError.mismatch(value, "time");
        }
        return TimeValue.of(local(value).toLocalTime());
    }

    public static Value toDuration(Value value) {
        if (value instanceof NumberValue days) {
            return DurationValue.nearest(days.doubleValue() * DurationValue.TICKS_PER_DAY);
        }
        if (!(value instanceof TextValue text)) {
            return value.as(DurationValue.class, Kind.DURATION);
        }
        Duration duration = DurationText.parse(text.text());
        if (duration == null && !text.text().isBlank()) {
            throw MError.expression("We couldn't parse the Duration literal.", value)
                    .advise("Write days.hours:minutes:seconds, with hours up to 23.");
        }
        return duration == null ? Value.NULL : DurationValue.of(duration);
    }

    /** Writes a date, time, datetime or datetimezone; without a format, as Text.From does. */
    public static String toText(Value value, @Nullable String format, Culture culture) {
        LocalDateTime reading = Moments.reading(value);
        ZoneOffset offset =
                value instanceof DateTimeZoneValue zoned ? zoned.dateTime().getOffset() : null;
        if (format != null && !format.isEmpty()) {
            return DateFormat.of(
                            value instanceof DateValue ? DateFormat.withCapitalsAsSpecifiers(format) : format, culture)
                    .format(reading, offset);
        }
        String standard = value instanceof DateValue ? "d" : value instanceof TimeValue ? "t" : "G";
        String text = DateFormat.of(standard, culture).format(reading, offset);
        return offset == null ? text : text + DateFormat.of(" zzz", culture).format(reading, offset);
    }

    public Value fromText(Kind kind, TextValue value, @Nullable String format) {
        String text = value.text();
        if (text.isBlank()) {
            return Value.NULL;
        }
        ParsedMoment parsed = format != null
                ? DateFormat.of(format, culture).parse(text, this::currentYear)
                : kind == Kind.TIME ? DateParser.parseTime(text, culture, this::currentYear) : parse(text);
        Value result = parsed == null ? null : assemble(kind, parsed, format != null);
        if (result == null) {
            throw MError.dataFormat("We couldn't parse the input provided as a " + title(kind) + " value.", value)
                    .advise(format != null ? "It does not have the format '" + format + "'." : advice(text, parsed));
        }
        return result;
    }

    /** Null if the text lacks a part that the kind needs, or unless asked by a format, has one that it would lose. */
    private @Nullable Value assemble(Kind kind, ParsedMoment parsed, boolean byFormat) {
        LocalDate date = parsed.date();
        LocalTime time = parsed.time();
        ZoneOffset offset = parsed.offset();
        if (kind == Kind.DATE) {
            boolean losesTime = !byFormat && time != null && !time.equals(LocalTime.MIDNIGHT);
            return date == null || losesTime ? null : DateValue.of(date);
        }
        if (kind == Kind.TIME && (time == null || date != null && !byFormat)) {
            return null;
        }
        if (kind == Kind.TIME && time != null && offset == null) {
            return TimeValue.of(time);
        }
        LocalDateTime reading =
                (date == null ? LocalDate.now(clock) : date).atTime(time == null ? LocalTime.MIDNIGHT : time);
        if (kind == Kind.DATETIMEZONE) {
            return DateTimeZoneValue.of(offset == null ? withLocalOffset(reading) : reading.atOffset(offset));
        }
        LocalDateTime local =
                offset == null ? reading : LocalDateTime.ofInstant(reading.toInstant(offset), clock.getZone());
        return kind == Kind.TIME ? TimeValue.of(local.toLocalTime()) : DateTimeValue.of(local);
    }

    private String advice(String text, @Nullable ParsedMoment parsed) {
        if (parsed != null) {
            return parsed.date() != null && parsed.time() != null
                    ? "It has a date and a time: convert it to datetime first."
                    : "";
        }
        String other = culture.dayComesFirst() ? "en-US" : "en-GB";
        return DateParser.parse(text, Culture.of(other), this::currentYear) == null
                ? ""
                : "It is not a date in the culture '" + culture + "'. If the "
                        + (culture.dayComesFirst() ? "month" : "day") + " comes first, give a culture such as " + other
                        + ".";
    }

    private static String title(Kind kind) {
        return switch (kind) {
            case DATE -> "Date";
            case TIME -> "Time";
            case DATETIME -> "DateTime";
            default -> "DateTimeZone";
        };
    }

    private LocalDateTime local(Value value) {
        return value instanceof NumberValue days
                ? SerialDates.toDateTime(days.doubleValue())
                : Moments.local(value, clock.getZone());
    }

    private OffsetDateTime withLocalOffset(LocalDateTime reading) {
        // Before time zones, Java gives local mean time, whose offset has seconds.
        int seconds = clock.getZone().getRules().getOffset(reading).getTotalSeconds();
        return reading.atOffset(ZoneOffset.ofTotalSeconds(seconds - seconds % 60));
    }

    private int currentYear() {
        return LocalDate.now(clock).getYear();
    }
}
