package io.millrace.mashup.spill;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Rows by their keys, both in the order in which they were added. Those that go to disk have their cells evaluated. */
public final class RowsByKey {
    private final Holding holding = new Holding();
    private final Holding keys = new Holding();
    private final @Nullable Map<ValueKey, ValueKey> firstSpellings;
    private Map<ValueKey, InMemory> inMemory = new LinkedHashMap<>();
    private @Nullable BucketFile file;

    /** The rows of one key. */
    public interface Bucket {
        /** As it was first added. */
        ValueKey key();

        List<Lazy[]> rows();

        /** Call it only after the last row has been added. */
        void mark();

        boolean isMarked();
    }

    private static final class InMemory implements Bucket {
        private final ValueKey key;
        private List<Lazy[]> rows = List.of();
        private boolean marked;

        InMemory(ValueKey key) {
            this.key = key;
        }

        /** Most keys of a merge have one row, which needs no growing list. */
        void add(Lazy[] row) {
            if (rows.isEmpty()) {
                rows = Collections.singletonList(row);
                return;
            }
            if (rows.size() == 1) {
                rows = new ArrayList<>(rows);
            }
            rows.add(row);
        }

        @Override
        public ValueKey key() {
            return key;
        }

        @Override
        public List<Lazy[]> rows() {
            return rows;
        }

        @Override
        public void mark() {
            marked = true;
        }

        @Override
        public boolean isMarked() {
            return marked;
        }
    }

    /** @param equality an empty map that compares keys as they should be. If that is by a comparer, the keys stay in memory */
    public RowsByKey(Map<ValueKey, ValueKey> equality) {
        this.firstSpellings = equality instanceof SortedMap ? equality : null;
    }

    /**
     * Adds a row, and tells whether its key is new.
     *
     * @param row null to add only the key
     */
    public boolean add(ValueKey spelled, Lazy @Nullable [] row) {
        ValueKey key = firstSpellings == null
                ? spelled
                : Objects.requireNonNullElse(firstSpellings.putIfAbsent(spelled, spelled), spelled);
        if (file != null) {
            return file.add(key, row);
        }
        int before = inMemory.size();
        InMemory bucket = inMemory.computeIfAbsent(key, InMemory::new);
        boolean isNew = inMemory.size() > before;
        if (row != null) {
            bucket.add(row);
        }
        if ((row != null && holding.overflowsWith(row)) || (isNew && keys.overflowsWith(key.values()))) {
            spill();
        }
        return isNew;
    }

    private void spill() {
        BucketFile created = new BucketFile(holding.segments());
        for (Iterator<InMemory> buckets = inMemory.values().iterator(); buckets.hasNext(); buckets.remove()) {
            InMemory bucket = buckets.next();
            if (bucket.rows.isEmpty()) {
                created.add(bucket.key, null);
            }
            bucket.rows.forEach(row -> created.add(bucket.key, row));
        }
        inMemory = Map.of();
        file = created;
    }

    public @Nullable Bucket find(ValueKey spelled) {
        ValueKey key = firstSpellings == null ? spelled : firstSpellings.get(spelled);
        return key == null ? null : file == null ? inMemory.get(key) : file.find(key);
    }

    /** In the order in which their keys first appeared. */
    public Cursor<Bucket> buckets() {
        return file == null ? Cursor.of(inMemory.values()) : file.buckets();
    }
}
