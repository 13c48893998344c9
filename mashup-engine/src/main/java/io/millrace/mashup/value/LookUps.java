package io.millrace.mashup.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What M code asks of one table from outside its plan: a row, a column, a count. The first few questions each read the
 * table. One that is asked more often, as in a custom column of another table, keeps what it reads, so that the whole
 * takes linear time.
 */
public final class LookUps {
    private static final int BEFORE_KEEPING = 32;
    private static final int BEFORE_KEEPING_ALL = 2;
    private static final int BEFORE_INDEXING_ALL = 4;
    private static final int GROWTH_AFTER_A_SORT = 16;
    private static final int MOST_ROWS_KEPT = 2_000_000;
    private static final int MOST_ROWS_SPILLED = 1_000_000_000;

    /** The table's first rows. If they are not {@code all}, {@code stuck} tells that no more can be kept. */
    private record Prefix(List<Lazy[]> rows, boolean all, boolean stuck) {}

    private final TableValue table;
    private final AtomicInteger asked = new AtomicInteger();
    private final AtomicInteger rowsAsked = new AtomicInteger();
    private volatile @Nullable Kept kept;

    private static final class Kept {
        final Map<String, ListValue> columns = new ConcurrentHashMap<>();
        final Map<List<String>, Optional<Map<ValueKey, List<Lazy[]>>>> indexes = new ConcurrentHashMap<>();
        volatile Prefix prefix = new Prefix(List.of(), false, false);
        volatile long count = -1;
    }

    LookUps(TableValue table) {
        this.table = table;
    }

    /** Counts a question. Null while there have been few. */
    private @Nullable Kept ask() {
        if (kept == null && asked.incrementAndGet() > BEFORE_KEEPING) {
            kept = new Kept();
        }
        return kept;
    }

    public ListValue column(String name) {
        Kept memory = ask();
        if (memory == null) {
            return table.column(name);
        }
        table.columns();
        return memory.columns.computeIfAbsent(name, table::column);
    }

    public long rowCount() {
        Kept memory = ask();
        if (memory == null) {
            return table.rowCount();
        }
        if (memory.count < 0) {
            memory.count = table.rowCount();
        }
        return memory.count;
    }

    /** As {@link TableValue#row}. */
    public Lazy @Nullable [] row(long position) {
        if (table instanceof BufferedTable) {
            return table.row(position);
        }
        if (kept == null && rowsAsked.incrementAndGet() > BEFORE_KEEPING_ALL && table.readsAllFirst()) {
            kept = new Kept();
        }
        Kept memory = ask();
        int most = Evaluation.executor().spillSpace().isPresent() ? MOST_ROWS_SPILLED : MOST_ROWS_KEPT;
        if (memory == null || position >= most) {
            return table.row(position);
        }
        Prefix prefix = prefix(memory, (int) position + 1, most);
        if (position < prefix.rows().size()) {
            return prefix.rows().get((int) position);
        }
        return prefix.all() ? null : table.row(position);
    }

    /**
     * In order, a few rows among which are all those whose cells equal the key's fields. Null if the whole table must
     * be searched, which is also how an error in a key or a cell gets raised where it would be without an index.
     */
    public @Nullable List<Lazy[]> candidates(RecordValue key) {
        if (kept == null && asked.get() >= BEFORE_INDEXING_ALL && table.readsAllFirst()) {
            kept = new Kept();
        }
        Kept memory = ask();
        if (memory == null) {
            return null;
        }
        List<String> names = key.names().list();
        Optional<Map<ValueKey, List<Lazy[]>>> index = memory.indexes.get(names);
        if (index == null) {
            index = index(prefix(memory, MOST_ROWS_KEPT, MOST_ROWS_KEPT), names);
            memory.indexes.put(names, index);
        }
        if (index.isEmpty()) {
            return null;
        }
        ValueKey wanted = bucket(key.size(), key::field);
        return wanted == null ? null : index.get().getOrDefault(wanted, List.of());
    }

    private Optional<Map<ValueKey, List<Lazy[]>>> index(Prefix prefix, List<String> names) {
        if (!prefix.all()
                || prefix.rows().size() > MOST_ROWS_KEPT
                || !names.stream().allMatch(table.columns().names()::contains)) {
            return Optional.empty();
        }
        int[] positions = table.columns().positionsOf(names);
        Map<ValueKey, List<Lazy[]>> index = new HashMap<>();
        for (Lazy[] row : prefix.rows()) {
            ValueKey key = bucket(positions.length, i -> row[positions[i]]);
            if (key == null) {
                return Optional.empty();
            }
            index.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(row);
        }
        return Optional.of(index);
    }

    /** The same for all cells that may be equal. Null unless every cell is a plain value. */
    private static @Nullable ValueKey bucket(int count, IntFunction<Lazy> cells) {
        Value[] values = new Value[count];
        for (int i = 0; i < count; i++) {
            if (!(Lazy.attempt(cells.apply(i)) instanceof Value value)
                    || value.kind().compareTo(Kind.BINARY) >= 0) {
                return null;
            }
            values[i] = value instanceof NumberValue number ? NumberValue.of(number.doubleValue()) : value;
        }
        return new ValueKey(values);
    }

    /** Reads twice as far each time, so that no pass is left open and the passes together are linear. */
    private Prefix prefix(Kept memory, int needed, int most) {
        Prefix known = memory.prefix;
        if (known.all() || known.stuck() || known.rows().size() >= needed) {
            return known;
        }
        long twice = Math.max(needed, 2L * known.rows().size());
        long wanted = Math.min(
                most, table.readsAllFirst() ? Math.max(GROWTH_AFTER_A_SORT * twice, MOST_ROWS_KEPT - 1) : twice);
        boolean[] raised = {false};
        Cursor<Lazy[]> rows = Cursor.single(table).flatMap(TableValue::rows).limit(wanted);
        List<Lazy[]> read = Evaluation.executor().hold(rows.readThrough(() -> {
            try {
                Lazy[] row = rows.next();
                return row == null ? null : unforced(row);
            } catch (MError raisedAgainForWhoeverReadsThatFar) {
                raised[0] = true;
                return null;
            }
        }));
        Prefix prefix = read.size() < most
                ? new Prefix(read, !raised[0] && read.size() < wanted, raised[0])
                : new Prefix(known.rows(), false, true);
        memory.prefix = prefix;
        return prefix;
    }

    /** A cell may itself ask this table for a row, so it is not evaluated on its way to disk. */
    private static Lazy[] unforced(Lazy[] row) {
        Lazy[] cells = row;
        for (int i = 0; i < row.length; i++) {
            if (!(row[i] instanceof Value)) {
                cells = cells == row ? Arrays.copyOf(row, row.length, Lazy[].class) : cells;
                cells[i] = new Lazy.Link(row[i]);
            }
        }
        return cells;
    }
}
