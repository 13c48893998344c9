package io.millrace.mashup.excel;

import io.millrace.mashup.library.convert.SerialDates;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a number format says that a cell's number is. */
enum CellStyle {
    NUMBER,
    DATE,
    DATE_AND_TIME,
    ELAPSED;

    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|[\\\\_*].");
    private static final Pattern ELAPSED_UNIT = Pattern.compile("\\[(h+|m+|s+)]");
    private static final Pattern NOT_SPECIFIERS = Pattern.compile("\\[[^]]*]|general|standard|e[-+]");
    private static final int DAYS_FROM_1900_TO_1904 = 1462;

    /** Excel counts a 29 February 1900 that never was, so its earlier days are one off. */
    private static final int FIRST_TRUE_DAY = 60;

    /** The styles of the formats that a file need not spell out, the East Asian ones among them. */
    static CellStyle builtIn(int id) {
        return switch (id) {
            case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58 -> DATE;
            case 18, 19, 20, 21, 22, 32, 33, 34, 35, 45, 47 -> DATE_AND_TIME;
            case 46 -> ELAPSED;
            default -> NUMBER;
        };
    }

    static CellStyle of(String formatCode) {
        String code = LITERALS.matcher(formatCode.toLowerCase(Locale.ROOT)).replaceAll("");
        if (ELAPSED_UNIT.matcher(code).find()) {
            return ELAPSED;
        }
        String letters = NOT_SPECIFIERS.matcher(code).replaceAll("");
        if (letters.contains("h") || letters.contains("s")) {
            return DATE_AND_TIME;
        }
        return letters.contains("d") || letters.contains("m") || letters.contains("y") ? DATE : NUMBER;
    }

    Value read(double number, boolean countsFrom1904) {
        double days = countsFrom1904 && number >= 1
                ? number + DAYS_FROM_1900_TO_1904
                : number < FIRST_TRUE_DAY ? number + 1 : number;
        if (this == NUMBER || !SerialDates.isInRange(days) || number < 0 && this != ELAPSED) {
            return NumberValue.of(number);
        }
        if (this == ELAPSED) {
            return DurationValue.of(
                    Duration.ofMillis(Math.round(number * Duration.ofDays(1).toMillis())));
        }
        LocalDateTime moment = SerialDates.toDateTime(days);
        boolean isDate = this == DATE && moment.toLocalTime().equals(LocalTime.MIDNIGHT);
        return isDate ? DateValue.of(moment.toLocalDate()) : DateTimeValue.of(moment);
    }
}
