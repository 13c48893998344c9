package io.millrace.mashup.value;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One column of a table as a list. The first pass streams; a list that is read again is kept. */
public final class ColumnList extends ListValue {
    private final TableValue table;
    private final int position;
    private final ListValue kept;
    private final AtomicBoolean read = new AtomicBoolean();
    private @Nullable Site site;
    private volatile @Nullable Result results;

    private record Result(
            String function, Value value, @Nullable Result earlier) {}

    ColumnList(TableValue table, int position) {
        this.table = table;
        this.position = position;
        this.kept = streamed(this::stream);
    }

    public TableValue table() {
        return table;
    }

    public int position() {
        return position;
    }

    /** Whether nobody has read this list yet, so that computing an aggregate some other way saves a pass. */
    public boolean isUnread() {
        return !read.get();
    }

    /** What a library function of this list alone gives. A custom column may ask for the same total in every row. */
    public Value resultOf(String function, Supplier<Value> computation) {
        for (Result known = results; known != null; known = known.earlier()) {
            if (known.function().equals(function)) {
                return known.value();
            }
        }
        Value value = computation.get();
        results = new Result(function, value, results);
        return value;
    }

    /** Where the column was named. */
    public @Nullable Site site() {
        return site;
    }

    @Override
    public void createdAt(Site place) {
        if (site == null) {
            site = place;
        }
    }

    private boolean claimFirstRead() {
        return !read.getAndSet(true);
    }

    private Cursor<Lazy> stream() {
        return table.rowsFor(position).map(row -> row[position]);
    }

    @Override
    public Cursor<Lazy> cursor() {
        return claimFirstRead() ? stream() : kept.cursor();
    }

    @Override
    public long count() {
        return claimFirstRead() ? table.rowCount() : kept.count();
    }

    @Override
    public @Nullable Lazy find(long index) {
        read.set(true);
        return kept.find(index);
    }

    @Override
    protected TypeValue ownType() {
        return TypeValue.listOf(table.columns().type(position));
    }
}
