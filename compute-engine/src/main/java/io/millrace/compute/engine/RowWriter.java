package io.millrace.compute.engine;

import io.millrace.compute.WriteRequest;
import io.millrace.compute.spool.Scratch;
import io.millrace.compute.spool.WriteBehind;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.parallel.RowWork;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.PlainCells;
import io.millrace.mashup.parquet.RowBatch;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows from the mashup engine, or from SQL, to Parquet. The first rows suggest each column's plain type. No value
 * is lost if a later one does not fit it, so the file is then simply written again.
 */
final class RowWriter {
    private static final int ROWS_PER_REPORT = 1 << 13;
    private static final int ROWS_LOOKED_AT = 256;
    private static final long MOST_CHARACTERS_IN_A_CELL = 64L << 20;

    /** Where the editor's "Combine files" puts the name of each row's file. */
    private static final String FILE_COLUMN = "Source.Name";

    private final StoredSchema schema;
    private final WriteRequest request;
    private final List<UnaryOperator<Value>> conversions;
    private final ColumnFit[] fits;
    private final int fileColumn;
    private final CellErrorList errors = new CellErrorList();
    private long count;

    record Result(List<StoredColumn> columns, long rows, List<String> warnings, CellErrorList errors) {}

    RowWriter(StoredSchema schema, WriteRequest request) {
        this.schema = schema;
        this.request = request;
        this.conversions = schema.outputs().stream().map(this::conversion).toList();
        this.fits = schema.outputs().stream()
                .map(output -> new ColumnFit(output.column().mType()))
                .toArray(ColumnFit[]::new);
        this.fileColumn = schema.outputs().stream()
                .map(output -> output.column().name())
                .toList()
                .indexOf(FILE_COLUMN);
    }

    private UnaryOperator<Value> conversion(StoredSchema.Output output) {
        Context context = request.context();
        return output.conversion() == null
                ? UnaryOperator.identity()
                : Conversions.to(output.conversion().mType(), context.culture(), context.clock());
    }

    /** @param positions where each of the schema's columns is in a row */
    Result write(Cursor<Lazy[]> rows, int[] positions, Scratch scratch) {
        List<StoredColumn> columns;
        try (Cursor<Lazy[]> evaluated = RowWork.evaluated(rows, positions)) {
            Cursor<Lazy[]> unclosed = evaluated::next;
            List<Value[]> first =
                    unclosed.limit(ROWS_LOOKED_AT).map(this::values).toList();
            try (Draft draft = new Draft(suited())) {
                first.forEach(draft::write);
                if (first.size() == ROWS_LOOKED_AT) {
                    for (Lazy[] row = evaluated.next(); row != null; row = evaluated.next()) {
                        draft.observeAndWrite(row);
                    }
                }
                columns = draft.columns();
            }
        } catch (MashupException later) {
            // An error cell that fails the table came before whatever stopped the search for more.
            boolean cancelled = later instanceof Fault fault && fault.reason() == Fault.Reason.CANCELLED;
            throw errors.isEmpty() || request.nullOnCellError() || cancelled ? later : errors.refusal();
        }
        List<StoredColumn> suited = suited();
        List<StoredColumn> written = columns;
        if (IntStream.range(0, suited.size())
                .anyMatch(i -> suited.get(i).type() != written.get(i).type()
                        || suited.get(i).scale() != written.get(i).scale())) {
            columns = writeAgain(written, suited, scratch);
        }
        List<String> warnings = new ArrayList<>(schema.warnings());
        warnings.addAll(errors.warnings());
        return new Result(settled(columns, suited), count, warnings, errors);
    }

    private List<StoredColumn> suited() {
        return IntStream.range(0, fits.length)
                .mapToObj(i -> {
                    StoredSchema.Output output = schema.outputs().get(i);
                    return output.fixed() ? output.column() : fits[i].suited(output.column());
                })
                .toList();
    }

    /** Only the last row shows that a column has nothing but nulls. */
    private static List<StoredColumn> settled(List<StoredColumn> written, List<StoredColumn> suited) {
        return IntStream.range(0, written.size())
                .mapToObj(i -> written.get(i).cells() == StoredColumn.Cells.EXACT ? suited.get(i) : written.get(i))
                .toList();
    }

    private List<StoredColumn> writeAgain(List<StoredColumn> written, List<StoredColumn> suited, Scratch scratch) {
        Path earlier = scratch.newFile("parquet");
        try {
            Files.move(request.file(), earlier);
            try (Draft draft = new Draft(suited);
                    Cursor<Lazy[]> rows = new StoredTable("The rows", written, List.of(earlier), count).ownRows()) {
                for (Lazy[] row = rows.next(); row != null; row = rows.next()) {
                    draft.write(row);
                }
                return draft.columns();
            }
        } catch (IOException e) {
            throw scratch.unwritable(e);
        } finally {
            Scratch.delete(earlier);
        }
    }

    /** The file, in one choice of plain types. */
    private final class Draft implements AutoCloseable {
        private final List<StoredColumn> columns;
        private final PlainCells[] cells;
        private final boolean[] takesWhole;
        private final WriteBehind sink;

        Draft(List<StoredColumn> columns) {
            this.columns = columns;
            this.cells = columns.stream()
                    .map(column -> new PlainCells(column, request.context().culture(), MOST_CHARACTERS_IN_A_CELL))
                    .toArray(PlainCells[]::new);
            this.takesWhole = new boolean[cells.length];
            for (int i = 0; i < cells.length; i++) {
                ColumnType conversion = schema.outputs().get(i).conversion();
                takesWhole[i] = columns.get(i).type() == ColumnType.INT64
                        && (conversion == null || conversion == ColumnType.INT64);
            }
            this.sink = new WriteBehind(request.file(), columns);
        }

        /** A row whose values have been converted and observed. */
        void write(Lazy[] row) {
            for (int i = 0; i < cells.length; i++) {
                set(i, row[i].force());
            }
            sink.endRow();
        }

        void observeAndWrite(Lazy[] row) {
            countRow();
            RowBatch batch = sink.batch();
            for (int i = 0; i < cells.length; i++) {
                if (takesWhole[i] && row[i] instanceof NumberValue number && number.isPlainWhole()) {
                    fits[i].observeWhole(number);
                    batch.setWhole(i, number.longValue());
                } else {
                    set(i, observed(row, i));
                }
            }
            sink.endRow();
        }

        private void set(int column, Value value) {
            sink.batch().set(column, plain(column, value));
            String exact = cells[column].exact();
            if (exact != null) {
                sink.batch().setExact(column, exact);
            }
        }

        private Value plain(int column, Value value) {
            try {
                return cells[column].plain(value);
            } catch (Fault fault) {
                throw fault.reason() != Fault.Reason.LIMIT
                        ? fault
                        : new Fault(
                                        fault.reason(),
                                        "Column '" + columns.get(column).name() + "', row " + (sink.rows() + 1) + ": "
                                                + fault.summary(),
                                        fault)
                                .at(fault.site().orElse(null));
            }
        }

        List<StoredColumn> columns() {
            return IntStream.range(0, cells.length)
                    .mapToObj(i -> columns.get(i)
                            .storedAs(columns.get(i).type(), columns.get(i).scale(), cells[i].cells()))
                    .toList();
        }

        @Override
        public void close() {
            sink.close();
        }
    }

    private Value[] values(Lazy[] row) {
        countRow();
        Value[] values = new Value[row.length];
        Arrays.setAll(values, i -> observed(row, i));
        return values;
    }

    private void countRow() {
        if (++count % ROWS_PER_REPORT == 0) {
            request.progress().accept(count);
        }
    }

    private Value observed(Lazy[] row, int index) {
        Value value = value(row, index);
        fits[index].observe(value);
        return value;
    }

    private Value value(Lazy[] row, int index) {
        Value unconverted = null;
        try {
            unconverted = Lazy.forced(row[index]);
            Value value = conversions.get(index).apply(unconverted);
            if (value instanceof BinaryValue binary) {
                // A file that is missing, or a request that fails, is an error of its cell.
                return BinaryValue.of(binary.bytes());
            }
            return value;
        } catch (MError error) {
            errors.add(
                    count,
                    fileOf(row),
                    schema.outputs().get(index).column().name(),
                    unconverted instanceof BinaryValue ? null : unconverted,
                    error);
            return Value.NULL;
        }
    }

    private @Nullable String fileOf(Lazy[] row) {
        return fileColumn >= 0 && row[fileColumn] instanceof TextValue name ? name.text() : null;
    }
}
