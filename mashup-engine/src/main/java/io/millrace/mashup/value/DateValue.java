package io.millrace.mashup.value;

import java.time.LocalDate;

public final class DateValue extends Value {
    private final LocalDate date;

    private DateValue(LocalDate date) {
        super(Kind.DATE);
        this.date = date;
    }

    /** Raises an M error outside the years 1 to 9999. */
    public static DateValue of(LocalDate date) {
        checkYear(date.getYear());
        return new DateValue(date);
    }

    static void checkYear(int year) {
        if (year < 1 || year > 9999) {
            throw MError.expression("The date is out of range: years go from 1 to 9999, and this one is " + year + ".");
        }
    }

    public LocalDate date() {
        return date;
    }
}
