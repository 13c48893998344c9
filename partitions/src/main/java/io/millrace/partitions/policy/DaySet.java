package io.millrace.partitions.policy;

import io.millrace.workspaces.settings.Grain;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A set of days.
 *
 * @param ranges oldest first, with a gap between any two
 */
public record DaySet(List<Range> ranges) {
    public static final DaySet NONE = new DaySet(List.of());

    public DaySet {
        List<Range> joined = new ArrayList<>();
        for (Range range :
                ranges.stream().sorted(Comparator.comparing(Range::start)).toList()) {
            Range last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (last == null || last.end().isBefore(range.start())) {
                joined.add(range);
            } else if (last.end().isBefore(range.end())) {
                joined.set(joined.size() - 1, new Range(last.start(), range.end()));
            }
        }
        ranges = List.copyOf(joined);
    }

    public static DaySet of(Range range) {
        return new DaySet(List.of(range));
    }

    public static DaySet of(Stream<LocalDate> days) {
        return new DaySet(days.map(day -> Range.around(Grain.DAY, day)).toList());
    }

    /** Every day from one on, and {@link Range#NO_DATE}. */
    public static DaySet from(LocalDate start) {
        return of(new Range(start, Range.UNDATED.end()));
    }

    public boolean isEmpty() {
        return ranges.isEmpty();
    }

    public boolean contains(Range other) {
        return ranges.stream().anyMatch(range -> range.contains(other));
    }

    public boolean overlaps(Range other) {
        return !within(other).isEmpty();
    }

    /** From the first day to the last. The set must not be empty. */
    public Range span() {
        return new Range(ranges.get(0).start(), ranges.get(ranges.size() - 1).end());
    }

    public DaySet plus(DaySet other) {
        return other.isEmpty()
                ? this
                : new DaySet(
                        Stream.concat(ranges.stream(), other.ranges.stream()).toList());
    }

    public DaySet within(Range other) {
        return isEmpty()
                ? this
                : new DaySet(ranges.stream()
                        .flatMap(range -> range.intersection(other).stream())
                        .toList());
    }

    public DaySet within(DaySet other) {
        return minus(minus(other));
    }

    public DaySet minus(DaySet other) {
        List<Range> rest = new ArrayList<>();
        for (Range range : ranges) {
            LocalDate reached = range.start();
            for (Range cut : other.within(range).ranges) {
                if (reached.isBefore(cut.start())) {
                    rest.add(new Range(reached, cut.start()));
                }
                reached = cut.end();
            }
            if (reached.isBefore(range.end())) {
                rest.add(new Range(reached, range.end()));
            }
        }
        return new DaySet(rest);
    }
}
