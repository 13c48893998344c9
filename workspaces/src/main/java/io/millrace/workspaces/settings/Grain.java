package io.millrace.workspaces.settings;

import java.time.LocalDate;
import java.util.Locale;

/** The length of a calendar period, from the shortest to the longest. */
public enum Grain {
    DAY,
    MONTH,
    QUARTER,
    YEAR;

    /** The first day of the period that holds a date. */
    public LocalDate floor(LocalDate date) {
        return switch (this) {
            case DAY -> date;
            case MONTH -> date.withDayOfMonth(1);
            case QUARTER -> LocalDate.of(date.getYear(), date.getMonth().firstMonthOfQuarter(), 1);
            case YEAR -> date.withDayOfYear(1);
        };
    }

    public LocalDate plus(LocalDate date, long periods) {
        return switch (this) {
            case DAY -> date.plusDays(periods);
            case MONTH -> date.plusMonths(periods);
            case QUARTER -> date.plusMonths(3 * periods);
            case YEAR -> date.plusYears(periods);
        };
    }

    /** Such as {@code 3 years}. */
    public String times(long count) {
        return count + " " + name().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
    }

    /** Power BI's label for the period that holds a date: 2018, 2018Q3, 2018Q308 or 2018Q30815. */
    public String label(LocalDate date) {
        return switch (this) {
            case YEAR -> Integer.toString(date.getYear());
            case QUARTER -> YEAR.label(date) + "Q" + (date.getMonthValue() + 2) / 3;
            case MONTH -> QUARTER.label(date) + twoDigits(date.getMonthValue());
            case DAY -> MONTH.label(date) + twoDigits(date.getDayOfMonth());
        };
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }
}
