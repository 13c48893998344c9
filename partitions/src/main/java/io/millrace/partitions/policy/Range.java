package io.millrace.partitions.policy;

import io.millrace.workspaces.settings.Grain;
import java.time.LocalDate;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The days from {@code start} up to, and not including, {@code end}. */
public record Range(LocalDate start, LocalDate end) {
    /** The day after the last that M has. Rows with no date are placed on it, so that they have a range too. */
    public static final LocalDate NO_DATE = LocalDate.of(10_000, 1, 1);

    public static final Range UNDATED = new Range(NO_DATE, NO_DATE.plusDays(1));

    public Range {
        if (!start.isBefore(end)) {
            throw new IllegalArgumentException("the range from " + start + " to " + end + " is empty");
        }
    }

    /** The period that holds a date. */
    public static Range around(Grain grain, LocalDate date) {
        return new Range(grain.floor(date), grain.plus(grain.floor(date), 1));
    }

    /** All the days from one on. */
    public static Range from(LocalDate start) {
        return new Range(start, NO_DATE);
    }

    /** False for the ranges of future and undated rows. */
    public boolean isBounded() {
        return end.isBefore(NO_DATE);
    }

    /** Its first day; null for undated rows. */
    public @Nullable LocalDate firstDay() {
        return equals(UNDATED) ? null : start;
    }

    /** The day after its last; null for future and undated rows. */
    public @Nullable LocalDate dayAfter() {
        return isBounded() ? end : null;
    }

    public boolean contains(Range other) {
        return !other.start.isBefore(start) && !other.end.isAfter(end);
    }

    public Optional<Range> intersection(Range other) {
        LocalDate from = start.isAfter(other.start) ? start : other.start;
        LocalDate to = end.isBefore(other.end) ? end : other.end;
        return from.isBefore(to) ? Optional.of(new Range(from, to)) : Optional.empty();
    }

    /** The kind of calendar period that this is, if it is exactly one. */
    public Optional<Grain> grain() {
        return Stream.of(Grain.values())
                .filter(grain -> Range.around(grain, start).equals(this))
                .findFirst();
    }

    /** Power BI's label for a calendar period. Any other range is labelled with its first and last days. */
    public String label() {
        if (!isBounded()) {
            return equals(UNDATED) ? "Undated" : "Future";
        }
        return grain().map(grain -> grain.label(start))
                .orElseGet(() -> Grain.DAY.label(start) + "-" + Grain.DAY.label(end.minusDays(1)));
    }
}
