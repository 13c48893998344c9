package io.millrace.mashup.parquet;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An entity's data: immutable Parquet files that Millrace wrote, read in the order given. */
public final class StoredTable extends TableValue {
    /** A smaller table is read whole, which lets the executor keep it for its next reader. */
    private static final long ROWS_WORTH_NARROWING = 100_000;

    private final String name;
    private final List<StoredColumn> schema;
    private final @Nullable String partitionColumn;
    private final List<Part> parts;
    private final View view;
    /** The entity whose cells a view for folding splits. */
    private final @Nullable StoredTable whole;

    private volatile @Nullable List<Path> files;

    private enum View {
        EXACT,
        PLAIN
    }

    /**
     * The rows whose partition date lies from {@code start} up to {@code end}.
     *
     * @param files asked for only when the rows are, because remote files are then downloaded
     */
    public record Part(LocalDate start, LocalDate end, long rows, Supplier<List<Path>> files) {}

    /** A file may lack columns of the schema, which are then null. */
    public StoredTable(String name, List<StoredColumn> schema, List<Path> files, long rows) {
        this(name, schema, null, List.of(whole(List.copyOf(files), rows)));
    }

    /** @param partitionColumn the column whose dates the parts' bounds are of; null if there is none */
    public StoredTable(String name, List<StoredColumn> schema, @Nullable String partitionColumn, List<Part> parts) {
        this(name, schema, partitionColumn, parts, View.EXACT, null);
    }

    private StoredTable(
            String name,
            List<StoredColumn> schema,
            @Nullable String partitionColumn,
            List<Part> parts,
            View view,
            @Nullable StoredTable whole) {
        this.view = view;
        this.whole = whole;
        this.name = name;
        this.schema = List.copyOf(schema);
        this.partitionColumn = partitionColumn;
        this.parts = List.copyOf(parts);
    }

    private static Part whole(List<Path> files, long rows) {
        return new Part(LocalDate.MIN, LocalDate.MAX, rows, () -> files);
    }

    /** This table less the partitions in which a column holds no day from the first to the last. Other rows may stay. */
    public StoredTable skippingOutside(String column, LocalDate first, LocalDate last) {
        boolean plainDate = schema.stream().anyMatch(each -> each.name().equals(column) && each.holdsDays());
        if (!plainDate || !column.equals(partitionColumn)) {
            return this;
        }
        List<Part> filled = parts.stream().filter(part -> part.rows() > 0).toList();
        List<Part> wanted = filled.stream()
                .filter(part -> part.end().isAfter(first) && !part.start().isAfter(last))
                .toList();
        // Engines take a table's shape from a file, so one stays.
        List<Part> kept = wanted.isEmpty()
                ? filled.stream()
                        .min(Comparator.comparingLong(Part::rows))
                        .map(List::of)
                        .orElse(parts)
                : wanted;
        return new StoredTable(name, schema, partitionColumn, kept);
    }

    /** Each part as a table of its own. */
    public List<StoredTable> pieces() {
        return parts.stream()
                .map(part -> new StoredTable(name, schema, partitionColumn, List.of(part)))
                .toList();
    }

    /** The table as outside readers and their SQL see it: each cell of its column's plain type. */
    public StoredTable plain() {
        return view == View.PLAIN ? this : new StoredTable(name, schema, partitionColumn, parts, View.PLAIN, null);
    }

    /**
     * The columns in types that folding computes with. After them comes a column of text for each that is not
     * {@linkplain StoredColumn#isPlain plain}, which holds the cells that the first lacks, as {@link ValueCodec} writes them.
     */
    public StoredTable forFolding() {
        List<StoredColumn> columns = new ArrayList<>();
        schema.forEach(column -> columns.add(new StoredColumn(
                "c" + columns.size() + " " + column.name(), column.type().forFolding())));
        schema.stream()
                .filter(column -> !column.isPlain())
                .forEach(column -> columns.add(new StoredColumn("exact " + column.name(), ColumnType.TEXT)));
        return new StoredTable(name, columns, null, parts, View.PLAIN, this);
    }

    /** Whether an engine that reads the files itself finds the {@link #plain} rows there. */
    public boolean isInFiles() {
        return whole == null;
    }

    public String name() {
        return name;
    }

    public List<StoredColumn> schema() {
        return schema;
    }

    public List<Path> files() {
        List<Path> known = files;
        if (known == null) {
            known = parts.stream().flatMap(part -> part.files().get().stream()).toList();
            files = known;
        }
        return known;
    }

    @Override
    public long rowCount() {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    @Override
    protected Columns computeColumns() {
        return Columns.of(
                        schema.stream().map(StoredColumn::name).toList(),
                        schema.stream().map(StoredColumn::mType).toList())
                .withKeys(schema.stream()
                        .flatMap(column -> column.keys().stream())
                        .toList());
    }

    @Override
    public Cursor<Lazy[]> rowsFor(int... positions) {
        if (rowCount() < ROWS_WORTH_NARROWING) {
            return rows();
        }
        Set<String> wanted = Arrays.stream(positions)
                .filter(at -> at >= 0)
                .mapToObj(columns()::name)
                .collect(Collectors.toSet());
        return wanted.isEmpty()
                ? rows()
                : computed(List.of(), this::columns, all -> read(wanted::contains))
                        .ownRows();
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        return whole == null ? read(column -> true) : split(whole);
    }

    private Cursor<Lazy[]> split(StoredTable entity) {
        int[] odd = IntStream.range(0, entity.schema.size())
                .filter(i -> !entity.schema.get(i).isPlain())
                .toArray();
        PlainCells[] cells = Arrays.stream(odd)
                .mapToObj(i -> new PlainCells(schema.get(i), Culture.INVARIANT, Integer.MAX_VALUE))
                .toArray(PlainCells[]::new);
        return entity.ownRows().map(row -> {
            Lazy[] longer = Arrays.copyOf(row, schema.size());
            for (int i = 0; i < odd.length; i++) {
                longer[odd[i]] = cells[i].plain(row[odd[i]].force());
                longer[row.length + i] = TextValue.ofNullable(cells[i].exact());
            }
            return longer;
        });
    }

    private Cursor<Lazy[]> read(Predicate<String> wanted) {
        Map<String, ColumnType> inText = schema.stream()
                .filter(column -> column.type() == ColumnType.DATETIMEZONE
                        || (column.type() == ColumnType.DURATION && view == View.EXACT))
                .collect(Collectors.toMap(StoredColumn::name, StoredColumn::type));
        return Cursor.<Path>of(files())
                .flatMap(file -> new ParquetRows(
                        RandomAccessInput.of(file),
                        columns().names().list(),
                        wanted,
                        inText,
                        view == View.EXACT,
                        cause -> unreadable(file, cause)));
    }

    private Fault unreadable(Path file, Exception cause) {
        return new Fault(
                Fault.Reason.STORAGE,
                "The stored data of " + name + " cannot be read from " + file + " (" + cause
                        + "). Write it again with refresh --full.",
                cause);
    }
}
