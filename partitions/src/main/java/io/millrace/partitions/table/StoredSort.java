package io.millrace.partitions.table;

import java.util.List;

/**
 * The order that sorts, in an entity's M or upstream, give its rows.
 *
 * @param keys the leading criteria, as far as they are plain columns that the entity still has unchanged
 * @param partial whether the last sort depends on more than those
 * @param scattered whether the files give the rows in another order, as partitions do
 */
public record StoredSort(List<Key> keys, boolean partial, boolean scattered, Ties ties) {
    public static final StoredSort NONE = new StoredSort(List.of(), false, false, Ties.FREE);
    public static final StoredSort LOST = unknown(true);

    /** @param partitions whether the rows were partitioned by it, so that those that tie in it are stored in order */
    public record Key(String column, boolean descending, boolean partitions) {}

    /** Whether an earlier sort, which the keys do not tell, orders the rows that tie in them, and whether that still holds. */
    public enum Ties {
        FREE,
        KEPT,
        LOST
    }

    /** An order that no columns tell. */
    public static StoredSort unknown(boolean scattered) {
        return new StoredSort(List.of(), true, scattered, Ties.FREE);
    }

    /** Whether a reader gets the order by sorting the stored rows again. */
    public boolean needsRestoring() {
        return scattered && !isLost();
    }

    /** Whether no reader can get the order. */
    public boolean isLost() {
        return scattered && partial && keys.stream().noneMatch(Key::partitions);
    }

    /** This order, for rows that are stored in partitions by a column. */
    public StoredSort partitionedBy(String column) {
        List<Key> marked = keys.stream()
                .map(key -> new Key(
                        key.column(),
                        key.descending(),
                        key.column().equals(column) && (!scattered || key.partitions())))
                .toList();
        boolean losesTies = ties == Ties.KEPT && marked.stream().noneMatch(Key::partitions);
        return equals(NONE) ? NONE : new StoredSort(marked, partial, true, losesTies ? Ties.LOST : ties);
    }
}
