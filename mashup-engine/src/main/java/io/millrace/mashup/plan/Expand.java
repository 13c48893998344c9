package io.millrace.mashup.plan;

import io.millrace.mashup.parallel.Batches;
import io.millrace.mashup.value.BufferedTable;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Objects;

/** Replaces a column of tables by some of their columns. A row with nothing nested is kept, with nulls. */
public final class Expand extends UnaryTable {
    private static final int CELLS_READ_AHEAD = 1 << 16;

    private final String column;
    private final List<String> inner;
    private final List<String> renamed;

    public Expand(TableValue input, String column, List<String> inner, List<String> renamed) {
        super(input);
        if (inner.size() != renamed.size()) {
            throw MError.expression(
                    "There are " + inner.size() + " columns to expand, but " + renamed.size() + " new names.");
        }
        this.column = column;
        this.inner = inner;
        this.renamed = renamed;
    }

    /** The same step on another table. */
    public Expand over(TableValue other) {
        return new Expand(other, column, inner, renamed);
    }

    /** The nested columns that are wanted. */
    public List<String> fields() {
        return inner;
    }

    /** Where the nested column is in the input, and the new ones start in the result. */
    public int position() {
        return input().columns().positionOf(column);
    }

    /** The position of each wanted column among some, or {@link Reshape#NULLS}. */
    public int[] sourcesIn(Names nested) {
        return inner.stream().mapToInt(nested::indexOf).toArray();
    }

    @Override
    protected Columns computeColumns() {
        Columns before = input().columns();
        return before.replacing(column, Columns.of(before.type(position())).expanded(inner, renamed));
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        int position = position();
        Cursor<Lazy[]> outers = input().rows();
        if (!Evaluation.executor().readsApart(this)) {
            NestedReader reader = new NestedReader(position);
            return outers.flatMap(reader::rowsOf);
        }
        // The first file goes alone, so that what all of them share is evaluated once.
        int rowsAhead = 1 + CELLS_READ_AHEAD / (inner.size() + 1);
        Cursor<Lazy[]> unclosed = outers::next;
        return outers.readThrough(unclosed.limit(1)
                .flatMap(new NestedReader(position)::rowsOf)
                .then(() -> Batches.of(unclosed.map(
                        outer -> () -> Batches.begun(new NestedReader(position).rowsOf(outer), rowsAhead)))));
    }

    /** Reads the wanted cells of nested values. Those of one column nearly always share their names. */
    private final class NestedReader {
        private final int position;
        private final Lazy[] nulls = Merge.nulls(inner.size());
        private Names names = Names.EMPTY;
        private int[] sources = sourcesIn(Names.EMPTY);
        private boolean takesAll;

        NestedReader(int position) {
            this.position = position;
        }

        Cursor<Lazy[]> rowsOf(Lazy[] outer) {
            Value cell = Lazy.forced(outer[position]);
            // What a merge on a key gives for nearly every row.
            if (cell instanceof BufferedTable table && table.rowCount() == 1) {
                int[] picked = sourcesOf(table);
                Lazy[] only = Objects.requireNonNull(table.row(0));
                return Cursor.single(replacing(outer, position, takesAll ? only : Reshape.pick(only, picked)));
            }
            return open(cell).orElse(nulls).map(cells -> replacing(outer, position, cells));
        }

        Cursor<Lazy[]> open(Value nested) {
            if (nested.isNull()) {
                return Cursor.empty();
            }
            if (nested instanceof RecordValue || nested instanceof ListValue) {
                ListValue records = nested instanceof ListValue list ? list : ListValue.of(nested);
                return records.cursor()
                        .map(item -> inner.stream()
                                .map(name -> cell(() -> item.force().isNull()
                                        ? NULL
                                        : item.force().asRecord().getOrNull(name)))
                                .toArray(Lazy[]::new));
            }
            TableValue table = nested.asTable();
            int[] picked = sourcesOf(table);
            return table.rows().map(row -> Reshape.pick(row, picked));
        }

        int[] sourcesOf(TableValue table) {
            if (table.columns().names() != names) {
                names = table.columns().names();
                sources = sourcesIn(names);
                takesAll = inner.equals(names.list());
            }
            return sources;
        }
    }
}
