package io.millrace.mashup.culture;

import static io.millrace.mashup.culture.DateScanner.NONE;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.chrono.IsoChronology;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Reads dates and times without a format string: ISO 8601 in every culture, then the culture's own spellings. */
public final class DateParser {
    private DateParser() {}

    /** What the text says, or null if it is no date or time. The year is asked for only if the text has none. */
    public static @Nullable ParsedMoment parse(String text, Culture culture, IntSupplier currentYear) {
        ParsedMoment iso = iso(text);
        if (iso != null) {
            return iso;
        }
        boolean japanese = culture.locale().getLanguage().equals("ja");
        return new LenientDateParser(japanese ? JapaneseEras.withCommonYear(text) : text, culture).parse(currentYear);
    }

    /** As {@link #parse}, but digits alone are a time: {@code 10}, {@code 1012} or {@code 101230}. */
    public static @Nullable ParsedMoment parseTime(String text, Culture culture, IntSupplier currentYear) {
        DateScanner in = new DateScanner(text.strip());
        LocalTime time = isoTime(in);
        return time != null && in.atEnd() ? new ParsedMoment(null, time, null) : parse(text, culture, currentYear);
    }

    /** The date of exactly {@code yyyy-MM-dd}, else null. */
    public static @Nullable LocalDate isoDate(String text) {
        return text.length() == 10 && text.charAt(4) == '-' && text.charAt(7) == '-'
                ? DateScanner.date(IsoChronology.INSTANCE, digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10))
                : null;
    }

    private static int digits(String text, int from, int to) {
        int value = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return NONE;
            }
            value = value * 10 + digit;
        }
        return value;
    }

    private static @Nullable ParsedMoment iso(String text) {
        DateScanner in = new DateScanner(text.strip());
        int year = in.number(4, 4);
        if (year == NONE) {
            return null;
        }
        boolean dashed = in.take('-');
        int month = in.atEnd() && !dashed ? 1 : in.number(2, 2);
        boolean dayLeftOut = in.atEnd() && (dashed || in.at == 4);
        int day = dayLeftOut ? 1 : dashed == in.take('-') ? in.number(2, 2) : NONE;
        LocalDate date = DateScanner.date(IsoChronology.INSTANCE, year, month, day);
        if (date == null) {
            return null;
        }
        if (in.atEnd()) {
            return new ParsedMoment(date, null, null);
        }
        boolean hasTime = in.take('T') || in.take(' ') && in.text.startsWith(":", in.at + 2);
        LocalTime time = hasTime ? isoTime(in) : null;
        ZoneOffset offset = in.atEnd() ? null : in.offset();
        return time != null && in.atEnd() ? new ParsedMoment(date, time, offset) : null;
    }

    private static @Nullable LocalTime isoTime(DateScanner in) {
        int hour = in.number(2, 2);
        boolean colons = in.take(':');
        int minute = colons || in.atDigit() ? in.number(2, 2) : 0;
        boolean hasSeconds = colons ? in.take(':') : in.atDigit();
        int second = hasSeconds ? in.number(2, 2) : 0;
        int nanos = hasSeconds && in.take('.') ? in.fraction(1, Integer.MAX_VALUE) : 0;
        return time(hour, minute, second, nanos);
    }

    static @Nullable LocalTime time(int hour, int minute, int second, int nanos) {
        boolean valid = (hour | minute | second | nanos) >= 0 && hour < 24 && minute < 60 && second < 60;
        return valid ? LocalTime.of(hour, minute, second, nanos) : null;
    }
}
