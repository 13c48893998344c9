package io.millrace.connectors.scaffold;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.culture.DateParser;
import io.millrace.mashup.culture.NumberParser;
import io.millrace.mashup.culture.ParsedMoment;
import io.millrace.mashup.library.convert.NumberConversions;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One way to read a column's values: as numbers, dates, times or logicals, in one culture. */
public final class CellFormat {
    enum Family {
        LOGICAL,
        NUMBER,
        DATE,
        TIME,
        DURATION
    }

    /** Leading zeros, a telephone number, a part number such as 12E3, or more digits than a number keeps. */
    private static final Pattern CODE = Pattern.compile("0\\d.*|\\+[\\d ]{7,}|\\d+[eE]\\d+|\\d{19,}");

    private static final Pattern WHOLE_PART = Pattern.compile("\\d([\\d.,'’\\h]*\\d)?");
    private static final Pattern GROUPED = Pattern.compile("\\d+|[1-9]\\d{0,2}(\\D\\d{2,3})*\\D\\d{3}");
    private static final Pattern DOTTED_DATE =
            Pattern.compile("(\\d\\d?\\. ?\\d\\d?\\. ?\\d{4}|\\d\\d\\.\\d\\d\\.\\d\\d)\\b.*");
    private static final Pattern OTHER_DATE =
            Pattern.compile("(\\p{L}+,? )?(\\d{4}[-/.年]\\d\\d?[-/.月]\\d\\d?|\\d\\d?[-/]\\d\\d?[-/](\\d\\d|\\d{4})"
                    + "|\\d\\d?\\W+(de )?\\p{L}{3,}\\W+(de )?(\\d\\d|\\d{4})|\\p{L}{3,}\\W+\\d\\d?\\W+\\d{4})(\\D.*)?");
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?i)\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?( ?[ap]m)?");
    private static final LocalDate DAY_OF_WORKBOOK_TIMES = LocalDate.of(1899, 12, 31);

    final Family family;
    final Culture culture;
    long read;
    long failed;

    /** Differs between two readings if any value does. */
    int digest;

    long firstFailedRow;
    Value firstFailed = Value.NULL;
    private boolean fractional;
    private boolean allPercent = true;
    private boolean allSerialDates = true;
    private boolean timed;
    private boolean zoned;

    CellFormat(Family family, Culture culture) {
        this.family = family;
        this.culture = culture;
    }

    static boolean isCode(String text) {
        return !(text.length() < 7 && text.charAt(0) != '0' && NumberParser.plainLong(text) != NumberParser.NOT_PLAIN)
                && CODE.matcher(text).matches();
    }

    /** Notes a value that is not blank, and gives what it means, or null if it cannot be read in this way. */
    @Nullable
    Object add(Value value, long row) {
        Object meaning = value instanceof TextValue text ? fromText(text.text()) : fromTyped(value);
        if (meaning != null) {
            read++;
            digest = 31 * digest + meaning.hashCode();
        } else if (failed++ == 0) {
            firstFailed = value;
            firstFailedRow = row;
        }
        return meaning;
    }

    String type() {
        return switch (family) {
            case LOGICAL -> "type logical";
            case NUMBER -> allPercent ? "Percentage.Type" : fractional ? "type number" : "Int64.Type";
            case DATE -> zoned ? "type datetimezone" : timed ? "type datetime" : "type date";
            case TIME -> "type time";
            case DURATION -> "type duration";
        };
    }

    /** Whether every number is a whole one that a spreadsheet would show as a date from 2010 to 2036. */
    boolean mayBeSerialDates() {
        return family == Family.NUMBER && allSerialDates && !fractional;
    }

    private @Nullable Object fromTyped(Value value) {
        if (value instanceof DateTimeValue moment) {
            boolean isTime = moment.dateTime().toLocalDate().equals(DAY_OF_WORKBOOK_TIMES);
            timed = true;
            return family == (isTime ? Family.TIME : Family.DATE) ? moment.dateTime() : null;
        }
        return switch (family) {
            case LOGICAL -> value instanceof LogicalValue ? value.asLogical() : null;
            case NUMBER -> value instanceof NumberValue number ? number(number, "") : null;
            case DATE -> value instanceof DateValue date ? date.date() : null;
            case DURATION -> value instanceof DurationValue duration ? duration.duration() : null;
            case TIME -> null;
        };
    }

    private @Nullable Object fromText(String text) {
        return switch (family) {
            case LOGICAL -> text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? text : null;
            case NUMBER -> {
                NumberValue number = NumberConversions.parse(text, culture);
                yield number != null && Double.isFinite(number.doubleValue()) && isWellGrouped(text)
                        ? number(number, text)
                        : null;
            }
            case DATE -> date(text);
            case TIME -> TIME_OF_DAY.matcher(text).matches() ? DateParser.parseTime(text, culture, () -> 1) : null;
            case DURATION -> null;
        };
    }

    /** .NET would read 1,5 as fifteen. Here a group has to have three digits. */
    private boolean isWellGrouped(String text) {
        if (!Double.isNaN(NumberParser.plainDouble(text, culture.decimalSeparator()))) {
            return true;
        }
        int point = text.indexOf(culture.decimalSeparator());
        Matcher whole = WHOLE_PART.matcher(point < 0 ? text : text.substring(0, point));
        return whole.find() ? GROUPED.matcher(whole.group()).matches() : point >= 0;
    }

    private Double number(NumberValue number, String text) {
        fractional |= !number.isLong() || text.indexOf(culture.decimalSeparator()) >= 0;
        allPercent &= text.contains("%");
        allSerialDates &= number.doubleValue() >= 40_179 && number.doubleValue() < 50_000;
        return number.doubleValue();
    }

    private @Nullable Object date(String text) {
        LocalDate iso = DateParser.isoDate(text);
        if (iso != null) {
            return iso;
        }
        // Nobody writes the month first with dots.
        boolean shaped = DOTTED_DATE.matcher(text).matches()
                ? culture.dayComesFirst()
                : OTHER_DATE.matcher(text).matches();
        ParsedMoment parsed = shaped ? DateParser.parse(text, culture, () -> 1) : null;
        if (parsed != null) {
            timed |= parsed.time() != null;
            zoned |= parsed.offset() != null;
        }
        return parsed;
    }
}
