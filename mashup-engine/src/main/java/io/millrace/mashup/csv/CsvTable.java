package io.millrace.mashup.csv;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.ExtraValues;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.library.text.TextEncodings;
import io.millrace.mashup.parallel.Batches;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The plan node of {@code Csv.Document}. Every cell is text. */
public final class CsvTable extends TableValue {
    private static final int UTF_8 = 65001;

    /** Many passes want only the first rows. Other cores help with the rest. */
    private static final int ROWS_READ_ALONE = 1 << 13;

    private static final int CELLS_READ_AHEAD = 1 << 16;

    private final Value source;
    private final CsvOptions options;
    private final @Nullable Columns declared;

    private CsvTable(Value source, CsvOptions options, @Nullable Columns declared) {
        this.source = source;
        this.options = options;
        this.declared = declared;
    }

    static CsvTable of(Args args) {
        Value source = args.get(0);
        if (!(source instanceof TextValue || source instanceof BinaryValue)) {
            throw MError.mismatch(source, "binary or text");
        }
        RecordValue given = args.get(1) instanceof RecordValue record
                ? record
                : RecordValue.of(
                        Names.of("Columns", "Delimiter", "ExtraValues", "Encoding"),
                        Arrays.copyOfRange(args.values(), 1, 5, Lazy[].class));
        Value columns = given.getOrNull("Columns");
        Columns declared = columns.isNull() ? null : TableShapes.columns(columns);
        if (columns instanceof NumberValue || columns instanceof ListValue) {
            declared = textColumns(Objects.requireNonNull(declared));
        }
        Value delimiter = given.getOrNull("Delimiter");
        List<Value> separators = delimiter instanceof ListValue list
                ? list.values()
                : List.of(delimiter.isNull() ? TextValue.of(",") : delimiter);
        boolean fixed = !separators.isEmpty() && separators.get(0) instanceof NumberValue;
        Value quoteStyle = given.getOrNull("QuoteStyle");
        Value encoding = given.getOrNull("Encoding");
        Value csvStyle = given.getOrNull("CsvStyle");
        CsvOptions options = new CsvOptions(
                fixed
                        ? List.of()
                        : separators.stream()
                                .map(Value::asText)
                                .filter(text -> !text.isEmpty())
                                .toList(),
                fixed ? separators.stream().map(CsvTable::position).toList() : List.of(),
                declared == null ? OptionalInt.empty() : OptionalInt.of(declared.size()),
                encoding.isNull() ? UTF_8 : encoding.asInt(),
                quoteStyle.isNull() || quoteStyle.asInt() != 0,
                !csvStyle.isNull() && csvStyle.asInt() != 0,
                ExtraValues.of(given.getOrNull("ExtraValues"), ExtraValues.IGNORE));
        return new CsvTable(source, options, declared);
    }

    private static int position(Value given) {
        if (given.asInt() < 0) {
            throw MError.expression("A position in a line cannot be negative.", given);
        }
        return given.asInt();
    }

    private static Columns textColumns(Columns columns) {
        return new Columns(columns.names(), Collections.nCopies(columns.size(), TypeValue.TEXT.nullable()), List.of());
    }

    /** Empty if the document was given as text. */
    public Optional<BinaryValue> binary() {
        return source instanceof BinaryValue binary ? Optional.of(binary) : Optional.empty();
    }

    public CsvOptions options() {
        return options;
    }

    @Override
    protected Columns computeColumns() {
        if (declared != null) {
            return declared;
        }
        List<Value> first = fields().first();
        return textColumns(Columns.numbered(first == null ? 1 : first.size()));
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        return read(0, position -> new FieldReader());
    }

    /**
     * The rows of a step that sets types, read in one go.
     *
     * @param step its input is this table, less some first rows and with any names for the columns
     */
    public Cursor<Lazy[]> rowsOf(ConvertColumns step, long skipped) {
        Columns typed = step.columns();
        Map<Integer, ConvertColumns.Conversion> conversions = new HashMap<>();
        step.conversions().forEach(each -> conversions.put(typed.positionOf(each.column()), each));
        TableValue converted = computed(
                List.of(),
                () -> typed,
                columns -> read(skipped, position -> {
                    ConvertColumns.Conversion conversion = conversions.get(position);
                    return conversion == null ? new FieldReader() : new FieldReader(step, conversion);
                }));
        Optional.ofNullable(site()).ifPresent(converted::createdAt);
        return converted.ownRows();
    }

    private Cursor<Lazy[]> read(long skipped, IntFunction<FieldReader> readerOf) {
        int width = columns().size();
        CsvScanner scanner = scanner();
        Function<CsvScanner, Cursor<Lazy[]>> rowsOf = part ->
                cellsOf(part, IntStream.range(0, width).mapToObj(readerOf).toArray(FieldReader[]::new));
        Cursor<Lazy[]> rows = rowsOf.apply(scanner);
        Cursor<Lazy[]> unclosed = rows::next;
        Cursor<CsvScanner> parts = () -> {
            try {
                return scanner.split();
            } catch (IOException e) {
                throw source.asBinary().unreadable(e);
            }
        };
        List<Supplier<Cursor<Lazy[]>>> stages = List.of(
                () -> {
                    Cursor<List<Value>> first = fieldsOf(scanner)::next;
                    first.limit(skipped).count();
                    return unclosed.limit(ROWS_READ_ALONE);
                },
                () -> Batches.of(parts.map(
                        part -> () -> Batches.begun(rowsOf.apply(part), 1 + CELLS_READ_AHEAD / (width + 1)))),
                () -> unclosed);
        return rows.readThrough(Cursor.<Supplier<Cursor<Lazy[]>>>of(stages).flatMap(Supplier::get));
    }

    private Cursor<Lazy[]> cellsOf(CsvScanner scanner, FieldReader[] readers) {
        return new Cursor.Over<List<Value>, Lazy[]>(fieldsOf(scanner)) {
            @Override
            public Lazy @Nullable [] next() {
                Lazy[] row = options.extraValues() == ExtraValues.LIST ? null : scanner.readPlainRow(readers);
                List<Value> fields = row == null ? source.next() : null;
                if (fields == null) {
                    return row;
                }
                Lazy[] cells = options.extraValues().fit(fields, readers.length, TextValue.EMPTY);
                Arrays.setAll(cells, i -> readers[i].read(cells[i]));
                return cells;
            }
        };
    }

    /** The fields of each row, however many it has. Gives the same list each time, filled anew. */
    public Cursor<List<Value>> fields() {
        return fieldsOf(scanner());
    }

    private CsvScanner scanner() {
        return new CsvScanner(
                source instanceof BinaryValue binary
                        ? TextEncodings.reader(binary, NumberValue.of(options.codePage()))
                        : new StringReader(source.asText()),
                options);
    }

    private Cursor<List<Value>> fieldsOf(CsvScanner scanner) {
        List<Value> fields = new ArrayList<>();
        return new Cursor<>() {
            @Override
            public @Nullable List<Value> next() {
                try {
                    return scanner.readRow(fields) ? fields : null;
                } catch (IOException e) {
                    throw source.asBinary().unreadable(e);
                }
            }

            @Override
            public void close() {
                try {
                    scanner.close();
                } catch (IOException e) {
                    throw source.asBinary().unreadable(e);
                }
            }
        };
    }
}
