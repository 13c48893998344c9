package io.millrace.partitions.table;

import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * How one partition of a layout is to be made.
 *
 * @param stored the partitions that have some of its days, oldest first
 * @param replaced the days whose rows all come from the source
 * @param patched the days that get the source's rows, and keep their own unless the source has given their key
 * @param reason why it is loaded; empty if nothing is
 */
public record PlannedPartition(Range range, List<Partition> stored, DaySet replaced, DaySet patched, String reason) {
    /** Days that must be loaded again. */
    public record Change(DaySet days, boolean byKey, String reason) {}

    /** The plan for a range: the days that changed and those that are not stored are loaded. */
    public static PlannedPartition of(Range range, List<Partition> all, List<Change> changes) {
        List<Partition> stored = all.stream()
                .filter(partition -> partition.days().intersection(range).isPresent())
                .toList();
        DaySet replaced = DaySet.of(range).minus(Partition.daysOf(stored));
        DaySet patched = DaySet.NONE;
        String reason = null;
        for (Change change : changes) {
            DaySet days = change.days().within(range);
            reason = reason == null && !days.isEmpty() ? change.reason() : reason;
            if (change.byKey()) {
                patched = patched.plus(days);
            } else {
                replaced = replaced.plus(days);
            }
        }
        return new PlannedPartition(
                range,
                stored,
                replaced,
                patched.minus(replaced),
                Objects.requireNonNullElse(reason, replaced.isEmpty() ? "" : "It is new."));
    }

    /** The days to read from the source. */
    public DaySet loads() {
        return replaced.plus(patched);
    }

    /** The days on which rows of a stored partition stay. */
    public DaySet keptOf(Partition partition) {
        return DaySet.of(range).within(partition.days()).minus(replaced);
    }

    /** The stored partitions of which some days stay. */
    public List<Partition> sources() {
        return stored.stream().filter(partition -> !keptOf(partition).isEmpty()).toList();
    }

    /** The stored partition that this is, if nothing about it changes. */
    public Optional<Partition> kept() {
        return stored.stream()
                .filter(partition -> partition.days().equals(range) && loads().isEmpty())
                .findFirst();
    }
}
