package io.millrace.mashup.parquet;

import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Some rows on their way to a {@link ParquetSink}. They are held by column and mostly without objects, which is quick to encode. */
public final class RowBatch {
    private static final int MOST_CELLS = 1 << 14;
    private static final int MOST_ROWS = 1 << 11;
    private static final int MOST_LENGTH = 1 << 20;

    final ColumnCells[] columns;
    final List<Exact> exact = new ArrayList<>();
    private final int capacity;
    private int size;
    private long length;

    record Exact(int row, int column, String cell) {}

    public RowBatch(List<StoredColumn> columns) {
        this.capacity = Math.min(MOST_ROWS, 1 + MOST_CELLS / columns.size());
        this.columns = columns.stream()
                .map(column -> new ColumnCells(column, capacity))
                .toArray(ColumnCells[]::new);
    }

    /** Sets a cell of the next row to null, or to a value of its column's type. */
    public void set(int column, Value plain) {
        length += columns[column].set(size, plain);
    }

    /** As {@link #set}, in a column of whole numbers. */
    public void setWhole(int column, long number) {
        columns[column].setWhole(size, number);
    }

    /** @param cell what {@link PlainCells#exact} gave */
    public void setExact(int column, String cell) {
        exact.add(new Exact(size, column, cell));
        length += cell.length();
    }

    /** Adds the row whose cells have all been set, and tells whether the batch is now full. */
    public boolean endRow() {
        return ++size == capacity || length >= MOST_LENGTH;
    }

    /** Whether it has cells so large that few such batches fit in memory. */
    public boolean isLarge() {
        return length >= 4 * MOST_LENGTH;
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
        length = 0;
        exact.clear();
    }
}
