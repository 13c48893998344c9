package io.millrace.orchestrator.incremental;

import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.PlannedPartition.Change;
import io.millrace.workspaces.settings.Grain;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares a survey of the source with what is stored, day by day. Use it within {@link Evaluator#run}. */
final class ChangeDetector {
    private final IncrementalSettings policy;
    private final Survey source;
    private final HeldRows held;
    private DaySet editedUnderBookmark = DaySet.NONE;

    ChangeDetector(IncrementalSettings policy, Survey source, HeldRows held) {
        this.policy = policy;
        this.source = source;
        this.held = held;
    }

    /**
     * Finds edits that a change column of dates hides, because they were made on the day of the last refresh. The rows
     * that are marked with such a date are compared with the stored ones.
     *
     * @param days the stored days in which changes are looked for
     */
    void findSameDayEdits(
            RowOperations operations, RangeSource rows, DaySet days, List<Partition> stored, LocalDate loadedOn) {
        List<@Nullable String> bookmarks = new ArrayList<>();
        stored.forEach(partition -> bookmarks.add(partition.bookmark()));
        String highest = Survey.latestOf(bookmarks);
        LocalDate newest = Survey.wholeDay(highest).orElse(null);
        String changeColumn = policy.changeColumn();
        if (newest == null || changeColumn == null || !held.hasChangeColumn()) {
            return;
        }
        // The source may be a time zone behind, so yesterday is compared too. An older newest day is compared only
        // when the rows are already copied, which makes that cheap, or when a later day has appeared.
        boolean comparesNewest = rows.copy().isPresent() || Survey.isPast(source.latest(days), highest);
        LocalDate since = comparesNewest && newest.isBefore(loadedOn) ? newest : loadedOn.minusDays(1);
        DaySet unsure = DaySet.of(source.days(days)
                .filter(day -> Survey.wholeDay(source.on(day).latest())
                        .filter(latest -> !latest.isBefore(since) && !latest.isAfter(newest))
                        .isPresent()));
        held.on(unsure).ifPresent(before -> {
            StoredTable now = rows.fetch(
                    unsure,
                    table -> operations.where(
                            table, operations.compareWithDay(table, changeColumn, BinaryOp.GREATER_OR_EQUAL, since)));
            List<String> shared = held.columns().stream()
                    .filter(now.columns().names()::contains)
                    .toList();
            editedUnderBookmark =
                    Survey.daysOf(operations, operations.notMatching(now, before, shared), policy.column());
        });
    }

    /** Why a partition of the refresh range must be loaded again, if it must. Deleted rows count here. */
    Optional<String> inRefreshRange(Partition partition) {
        DaySet days = DaySet.of(partition.days());
        if (!Objects.equals(source.latest(days), partition.bookmark())) {
            return Optional.of("The latest " + policy.changeColumn() + " changed.");
        }
        if (source.rows(days) != partition.rows()) {
            return Optional.of("Its row count changed from " + partition.rows() + " to " + source.rows(days) + ".");
        }
        boolean differs = editedUnderBookmark.overlaps(partition.days())
                || (partition.surveyed() != null && !partition.surveyed().equals(source.digest(partition.days())));
        return differs ? Optional.of("Some of its rows changed.") : Optional.empty();
    }

    /** The older days with new or edited rows. Rows that are only missing were purged, which is no change. */
    List<Change> inHistory(Partition partition, DaySet days, boolean keyed) {
        List<Change> changes = new ArrayList<>();
        if (source.rows(days) > 0 && !source.digest(partition.days()).equals(partition.surveyed())) {
            Survey before = held.survey(partition);
            changes.add(new Change(
                    DaySet.of(source.days(days).filter(day -> hasRisen(partition, day))),
                    keyed,
                    "The latest " + policy.changeColumn() + " rose."));
            changes.add(new Change(
                    DaySet.of(source.days(days)
                            .filter(day ->
                                    source.on(day).rows() > before.on(day).rows())),
                    keyed,
                    "It has new rows."));
        }
        changes.add(new Change(editedUnderBookmark.within(days), keyed, "Some of its rows changed."));
        return changes;
    }

    /** A day without a value of its own was stored before the change column was, so the partition's stands in. */
    private boolean hasRisen(Partition partition, LocalDate day) {
        String before = held.survey(partition).on(day).latest();
        return Survey.isPast(source.on(day).latest(), before == null ? partition.bookmark() : before);
    }

    /**
     * Reloads days that the source may have purged. One for which it has fewer rows than are stored takes them by key, or
     * without a key stays as it is unless it was edited.
     */
    List<Change> sparingPurged(Partition partition, DaySet days, boolean keyed, String reason) {
        Survey before = held.survey(partition);
        List<LocalDate> shrunk = before.days(days)
                .filter(day -> source.on(day).rows() < before.on(day).rows())
                .toList();
        DaySet rest = days.minus(DaySet.of(shrunk.stream()));
        DaySet partly = DaySet.of(shrunk.stream()
                .filter(day -> source.on(day).rows() > 0)
                .filter(day -> keyed
                        || hasRisen(partition, day)
                        || editedUnderBookmark.overlaps(Range.around(Grain.DAY, day))));
        return List.of(
                new Change(source.rows(rest) == 0 ? DaySet.NONE : rest, false, reason),
                new Change(partly, keyed, reason));
    }
}
