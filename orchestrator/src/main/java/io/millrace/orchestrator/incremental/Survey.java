package io.millrace.orchestrator.incremental;

import io.millrace.mashup.plan.Group;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.Digest;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How many rows a table has on each day, and the greatest value of its change column on each. */
final class Survey {
    private static final String DAY = "Millrace day";
    private static final DateTimeFormatter SORTABLE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    static final Survey EMPTY = new Survey();

    /** @param latest the greatest value of the change column; null if there is none */
    record Day(long rows, @Nullable String latest) {
        private static final Day EMPTY = new Day(0, null);
    }

    private final TreeMap<LocalDate, Day> days = new TreeMap<>();

    private Survey() {}

    /**
     * Runs one grouped query. Call it within {@link Evaluator#run}.
     *
     * @param stored whether the rows come from our own files
     */
    static Survey of(
            RowOperations operations, TableValue table, String column, @Nullable String changeColumn, boolean stored) {
        List<Group.Aggregate> latest =
                changeColumn == null ? List.of() : List.of(operations.maximum(table, changeColumn, "Latest"));
        TableValue grouped = operations.count(operations.withDay(table, column, DAY), List.of(DAY), "Rows", latest);
        Survey survey = new Survey();
        (stored
                        ? operations.store(grouped)
                        : operations.load(() -> grouped, Map.of()).table())
                .rows()
                .forEach(survey::add);
        return survey;
    }

    /** The days on which stored rows lie. */
    static DaySet daysOf(RowOperations operations, TableValue stored, String column) {
        return DaySet.of(of(operations, stored, column, null, true).days.keySet().stream());
    }

    private void add(Lazy[] row) {
        days.put(
                row[0].force() instanceof DateValue day ? day.date() : Range.NO_DATE,
                new Day(row[1].force().asLong(), row.length > 2 ? bookmark(row[2].force()) : null));
    }

    /** The date of a bookmark that has no time of day, and so does not rise with a second change on that day. */
    static Optional<LocalDate> wholeDay(@Nullable String bookmark) {
        return Optional.ofNullable(bookmark)
                .filter(text -> text.endsWith("T00:00:00.000000"))
                .map(text -> LocalDate.parse(text, SORTABLE));
    }

    /** Text that orders as the value does. */
    private static @Nullable String bookmark(Value value) {
        if (value instanceof DateTimeValue time) {
            return SORTABLE.format(time.dateTime());
        } else if (value instanceof DateTimeZoneValue time) {
            return SORTABLE.format(time.dateTime().withOffsetSameInstant(ZoneOffset.UTC));
        } else if (value instanceof DateValue day) {
            return SORTABLE.format(day.date().atStartOfDay());
        } else if (value instanceof NumberValue number) {
            return number.decimalValue().stripTrailingZeros().toPlainString();
        } else if (value.isNull()) {
            return null;
        }
        throw new Fault(
                Fault.Reason.DEFINITION,
                "The change column must hold dates, datetimes or numbers, but it holds " + Literals.describe(value)
                        + ". Give it one of those types.");
    }

    /** Whether a bookmark is later than another. Any bookmark is later than null. */
    static boolean isPast(@Nullable String bookmark, @Nullable String other) {
        if (bookmark == null || other == null) {
            return bookmark != null;
        }
        return NUMBER.matcher(bookmark).matches() && NUMBER.matcher(other).matches()
                ? new BigDecimal(bookmark).compareTo(new BigDecimal(other)) > 0
                : bookmark.compareTo(other) > 0;
    }

    /** The greatest of some bookmarks; null if all are. */
    static @Nullable String latestOf(List<@Nullable String> bookmarks) {
        String latest = null;
        for (String bookmark : bookmarks) {
            latest = isPast(bookmark, latest) ? bookmark : latest;
        }
        return latest;
    }

    Day on(LocalDate day) {
        return days.getOrDefault(day, Day.EMPTY);
    }

    /** The days of a set that have rows, oldest first. */
    Stream<LocalDate> days(DaySet among) {
        return among.ranges().stream().flatMap(range -> days.subMap(range.start(), range.end()).keySet().stream());
    }

    Optional<LocalDate> firstDay() {
        return days.keySet().stream().findFirst();
    }

    long rows(DaySet among) {
        return days(among).mapToLong(day -> on(day).rows()).sum();
    }

    @Nullable
    String latest(DaySet among) {
        List<@Nullable String> bookmarks = new ArrayList<>();
        days(among).forEach(day -> bookmarks.add(on(day).latest()));
        return latestOf(bookmarks);
    }

    /** Changes whenever the figures of a day in a range do. */
    String digest(Range range) {
        return Digest.of(days(DaySet.of(range))
                .map(day -> day + " " + on(day).rows() + " " + on(day).latest())
                .toList());
    }
}
