package io.millrace.partitions.table;

import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.DataFile;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A part of an entity's data.
 *
 * @param range null for the one partition of an entity that is refreshed in full
 * @param files in the order of the rows
 * @param bookmark the greatest value of the change column when the partition was loaded
 * @param inputs a digest of the stored data that the partition was computed from, where that is known
 * @param surveyed a digest of the source's row count and latest change on each day, when they were last compared
 * @param closed whether its rows have left the refresh range, so that the source may have purged them
 */
public record Partition(
        @Nullable Range range,
        long rows,
        List<DataFile> files,
        @Nullable String bookmark,
        @Nullable String inputs,
        @Nullable String surveyed,
        boolean closed) {
    public static final String FULL_NAME = "FullRefreshPolicyPartition";
    private static final String INCREMENTAL_PREFIX = "IncrementalRefreshPolicyPartition-";

    /** The one partition of an entity that is refreshed in full. */
    public static Partition whole(long rows, List<DataFile> files) {
        return new Partition(null, rows, files, null, null, null, false);
    }

    public Partition withFiles(List<DataFile> newFiles) {
        return new Partition(range, rows, newFiles, bookmark, inputs, surveyed, closed);
    }

    public static DaySet daysOf(List<Partition> partitions) {
        return new DaySet(partitions.stream().map(Partition::days).toList());
    }

    public static String nameOf(Range range) {
        return INCREMENTAL_PREFIX + range.label();
    }

    /** The range's label in a partition's name, such as 2024Q1; empty unless it is incremental. */
    public static String labelIn(String name) {
        return name.startsWith(INCREMENTAL_PREFIX) ? name.substring(INCREMENTAL_PREFIX.length()) : "";
    }

    public String name() {
        return range == null ? FULL_NAME : nameOf(range);
    }

    /** The range of an incremental partition. */
    public Range days() {
        return Objects.requireNonNull(range, "not an incremental partition");
    }

    /** Whether this is an incremental partition with that name or label, in any case. */
    public boolean isNamed(String wanted) {
        return range != null
                && (name().equalsIgnoreCase(wanted) || range.label().equalsIgnoreCase(wanted));
    }
}
