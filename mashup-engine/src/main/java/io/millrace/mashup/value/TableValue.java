package io.millrace.mashup.value;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table: one node of a lazy plan. Every node can stream its own rows, which defines the right answer; the current
 * {@link TableExecutor} may get the same rows some faster way. A row is an array of lazy cells, one for each column,
 * and nobody changes it once a cursor has returned it.
 */
public abstract non-sealed class TableValue extends Value implements Origin.Traced {
    private @Nullable Origin origin;
    private volatile @Nullable Columns columns;
    private @Nullable Site site;
    private volatile @Nullable LookUps lookUps;

    protected TableValue() {
        super(Kind.TABLE);
    }

    /** A table that holds its rows. */
    public static TableValue of(Columns columns, List<Lazy[]> rows) {
        return new BufferedTable(columns, rows);
    }

    /**
     * A table computed by a function that has no plan node of its own.
     *
     * @param inputs the tables that it reads, so that explain can show their steps
     * @param rows opens a new pass, given the columns
     */
    public static TableValue computed(
            List<TableValue> inputs, Supplier<Columns> columns, Function<Columns, Cursor<Lazy[]>> rows) {
        return new TableValue() {
            @Override
            public List<TableValue> inputs() {
                return inputs;
            }

            @Override
            protected Columns computeColumns() {
                return columns.get();
            }

            @Override
            protected Cursor<Lazy[]> stream() {
                return rows.apply(columns());
            }
        };
    }

    /**
     * The value, once the columns of a table have been found. Power Query raises an error about columns when it makes
     * a table, and a node only when it is used, so whatever catches errors looks through this.
     */
    public static Value withColumnsChecked(Value value) {
        if (value instanceof TableValue table) {
            table.columns();
        }
        return value;
    }

    /** The tables that this node reads directly. */
    public List<TableValue> inputs() {
        return List.of();
    }

    /** What this node's rows are read from, for explain, if its step's name does not tell. */
    public Optional<String> sourceName() {
        return Optional.empty();
    }

    /** Whether its first row costs as much as all, as after a sort. */
    protected boolean readsAllFirst() {
        return inputs().size() == 1 && inputs().get(0).readsAllFirst();
    }

    /** Called when the columns are first needed, which may read the source. */
    protected abstract Columns computeColumns();

    /** This node's own way to its rows. It reads its inputs through {@link #rows}. */
    protected abstract Cursor<Lazy[]> stream();

    public final Columns columns() {
        Columns known = columns;
        if (known == null) {
            try {
                known = computeColumns();
            } catch (MashupException e) {
                throw e.at(site);
            }
            columns = known;
        }
        return known;
    }

    /** A new pass over the rows, in order. */
    public final Cursor<Lazy[]> rows() {
        return this instanceof BufferedTable ? stream() : Evaluation.executor().open(this);
    }

    /** A new pass in which this node runs in the mashup engine. Executors call this; others call {@link #rows}. */
    public final Cursor<Lazy[]> ownRows() {
        columns();
        Cursor<Lazy[]> rows;
        try {
            rows = stream();
        } catch (MashupException e) {
            throw e.at(site);
        } catch (OutOfMemoryError e) {
            throw Memory.exhausted().at(site);
        }
        return new Cursor.Over<Lazy[], Lazy[]>(rows) {
            private int count;

            @Override
            public Lazy @Nullable [] next() {
                try {
                    if ((++count & 0x3FF) == 0) {
                        Evaluation.checkpoint();
                    }
                    return source.next();
                } catch (MashupException e) {
                    throw e.at(site);
                } catch (OutOfMemoryError e) {
                    throw Memory.exhausted().at(site);
                }
            }
        };
    }

    /** As {@link #rows}, for a reader that looks only at the cells at some positions. The others may be null. */
    public Cursor<Lazy[]> rowsFor(int... positions) {
        return rows();
    }

    public final Cursor<RecordValue> records() {
        Names names = columns().names();
        return rows().map(row -> RecordValue.of(names, row));
    }

    public long rowCount() {
        return Evaluation.executor().rowCount(this);
    }

    /** The row at a position that is not negative, or null past the end. */
    public Lazy @Nullable [] row(long position) {
        return rows().skip(position).first();
    }

    /**
     * The rows, at most two, whose cells equal the fields of {@code key}: what {@code table{key}} chooses from.
     * Navigation tables override this to find a row without listing the others.
     */
    public List<Lazy[]> rowsMatching(RecordValue key) {
        int[] positions = columns().positionsOf(key.names().list());
        List<Lazy[]> candidates = lookUps().candidates(key);
        return (candidates == null ? rows() : Cursor.<Lazy[]>of(candidates))
                .filter(row -> {
                    for (int i = 0; i < positions.length; i++) {
                        if (!Equality.equal(
                                row[positions[i]].force(), key.field(i).force())) {
                            return false;
                        }
                    }
                    return true;
                })
                .limit(2)
                .toList();
    }

    /** Sentences for people on why no row has a key, or empty text. It may read only what {@link #rowsMatching} did. */
    public String adviceOnMissing(RecordValue key) {
        return "";
    }

    /** The way in for M code, which may ask once for each row of another table. */
    public final LookUps lookUps() {
        LookUps known = lookUps;
        if (known == null) {
            known = new LookUps(this);
            lookUps = known;
        }
        return known;
    }

    public final ListValue column(String name) {
        return new ColumnList(this, columns().positionOf(name));
    }

    /** The rows in memory, with their cells left lazy. */
    public TableValue buffered() {
        return of(columns(), rows().toList());
    }

    /** The call that made this node, with its step. */
    public final @Nullable Site site() {
        return site;
    }

    @Override
    public final void createdAt(Site place) {
        if (site == null) {
            site = place;
            for (TableValue input : inputsMadeWithThis()) {
                input.createdAt(place);
            }
        }
    }

    /** The inputs that the call which made this node may also have made. Finding them must evaluate nothing. */
    protected List<TableValue> inputsMadeWithThis() {
        return inputs();
    }

    /** A cell of this node: computed when forced, with any error placed at this node's step. */
    public final Lazy cell(Supplier<? extends Value> computation) {
        return Lazy.of(() -> {
            try {
                return computation.get();
            } catch (MashupException e) {
                throw e.at(site);
            }
        });
    }

    @Override
    protected final TypeValue ownType() {
        return columns().tableType();
    }

    @Override
    public final @Nullable Origin origin() {
        return origin;
    }

    @Override
    public final void madeBy(Origin call) {
        origin = call;
    }

    /** This table, or the one whose rows it keeps for several readers. Ask it before looking at a table's class. */
    public TableValue unshared() {
        return this;
    }
}
