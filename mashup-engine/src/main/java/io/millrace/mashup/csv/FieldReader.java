package io.millrace.mashup.csv;

import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes one column's cells from the characters of its fields, for one thread. Plain numbers and ISO datetimes never become text, and a
 * field that it has met lately gives the same cell again.
 */
final class FieldReader {
    /** With so few, a number is exact as a double, and within the range of a currency. */
    private static final int MOST_DIGITS = 14;

    private static final double[] POWERS_OF_TEN = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13
    };
    private static final int DATETIME_LENGTH = "0000-00-00 00:00:00".length();
    private static final int SLOTS = 64;
    private static final int LONGEST_REMEMBERED = 40;

    private final UnaryOperator<Lazy> conversion;
    private final char point;
    private final boolean takesDateTimes;

    /** How many decimals a number may have and stay as it is. Negative if the column is not of numbers. */
    private final int mostDecimals;

    private char[] @Nullable [] fields = new char[0][];
    private Lazy[] cells = new Lazy[0];

    /** Remembering stops when it runs out. */
    private int credit = 2 * SLOTS;

    /** A column that stays text. */
    FieldReader() {
        this.conversion = text -> text;
        this.point = '.';
        this.takesDateTimes = false;
        this.mostDecimals = -1;
    }

    FieldReader(ConvertColumns step, ConvertColumns.Conversion conversion) {
        this.conversion = text -> step.convert(text, conversion.converter());
        this.point = step.culture().decimalSeparator();
        this.takesDateTimes = conversion.type().base() == Kind.DATETIME;
        this.mostDecimals = conversion.type().base() != Kind.NUMBER
                ? -1
                : switch (Objects.requireNonNullElse(conversion.type().name(), "Double.Type")) {
                    case "Int64.Type" -> 0;
                    case "Currency.Type" -> 4;
                    case "Double.Type" -> MOST_DIGITS;
                    default -> -1;
                };
    }

    Lazy read(Lazy field) {
        return conversion.apply(field);
    }

    Lazy read(char[] chars, int start, int end) {
        Value plain =
                mostDecimals >= 0 ? number(chars, start, end) : takesDateTimes ? dateTime(chars, start, end) : null;
        if (plain != null) {
            return plain;
        }
        return credit > 0 && end - start <= LONGEST_REMEMBERED
                ? remembered(chars, start, end)
                : read(CsvScanner.text(chars, start, end));
    }

    private Lazy remembered(char[] chars, int start, int end) {
        if (cells.length == 0) {
            fields = new char[SLOTS][];
            cells = new Lazy[SLOTS];
        }
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = 31 * hash + chars[i];
        }
        int slot = (hash ^ hash >>> 7) & (SLOTS - 1);
        char[] known = fields[slot];
        if (known != null && Arrays.equals(known, 0, known.length, chars, start, end)) {
            credit++;
            return cells[slot];
        }
        credit--;
        Lazy cell = read(CsvScanner.text(chars, start, end));
        // An error gathers the places through which it passes, so two cells cannot share one.
        if (cell instanceof Value) {
            fields[slot] = Arrays.copyOfRange(chars, start, end);
            cells[slot] = cell;
        }
        return cell;
    }

    private @Nullable Value number(char[] chars, int start, int end) {
        int first = start < end && chars[start] == '-' ? start + 1 : start;
        int decimals = 0;
        long digits = 0;
        for (int i = first; i < end; i++) {
            char c = chars[i];
            if (c >= '0' && c <= '9') {
                digits = 10 * digits + (c - '0');
            } else if (c == point && decimals == 0 && i > first && i < end - 1) {
                decimals = end - 1 - i;
            } else {
                return null;
            }
        }
        if (first == end || end - first > MOST_DIGITS || decimals > mostDecimals) {
            return null;
        }
        long signed = first > start ? -digits : digits;
        // Both operands are exact, so the quotient is correctly rounded.
        return NumberValue.of(decimals == 0 ? signed : signed / POWERS_OF_TEN[decimals]);
    }

    private static @Nullable Value dateTime(char[] chars, int start, int end) {
        if (end - start != DATETIME_LENGTH
                || chars[start + 4] != '-'
                || chars[start + 7] != '-'
                || (chars[start + 10] != ' ' && chars[start + 10] != 'T')
                || chars[start + 13] != ':'
                || chars[start + 16] != ':') {
            return null;
        }
        int year = 100 * pair(chars, start) + pair(chars, start + 2);
        int month = pair(chars, start + 5);
        int day = pair(chars, start + 8);
        int hour = pair(chars, start + 11);
        int minute = pair(chars, start + 14);
        int second = pair(chars, start + 17);
        boolean exists = year > 0
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year))
                && (hour | minute | second) >= 0
                && hour < 24
                && minute < 60
                && second < 60;
        return !exists
                ? null
                : DateTimeValue.ofEpochMicros(1_000_000
                        * (((LocalDate.of(year, month, day).toEpochDay() * 24 + hour) * 60 + minute) * 60 + second));
    }

    /** Far below zero unless both are digits. */
    private static int pair(char[] chars, int at) {
        int tens = chars[at] - '0';
        int ones = chars[at + 1] - '0';
        return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : -100_000;
    }
}
