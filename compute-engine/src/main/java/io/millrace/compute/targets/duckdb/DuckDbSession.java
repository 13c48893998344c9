package io.millrace.compute.targets.duckdb;

import io.millrace.compute.Target;
import io.millrace.compute.files.CsvLayout;
import io.millrace.compute.spool.Scratch;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.Types;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.Jdbc;
import io.millrace.compute.targets.ParquetWriting;
import io.millrace.compute.targets.SqlSession;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.ParquetSink;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Value;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** DuckDB reads every table in place, from files, so each statement defines the tables that it names. */
public final class DuckDbSession extends SqlSession implements ParquetWriting {
    private static final Set<String> VIRTUAL_COLUMNS = Set.of("file_index", "file_row_number", "filename");
    private static final String ROW = Dialect.quote(SqlTable.ROW.name());
    /** With DuckDB's own limit, a tenth of a write goes into dictionaries that it then gives up. */
    private static final int MOST_DICTIONARY_VALUES = 4096;

    /** DuckDB's usual buffers of 32 MB are slower, cannot spill, and find no room in a statement that fills its memory. */
    private static final int CSV_BUFFER_BYTES = 4_000_000;

    private final DuckDb duckDb;
    private final Scratch scratch;
    private final Copies<Long> copies;
    private final Predicate<Path> trusted;
    private final Dialect dialect = algebra().expressions().dialect();
    private final List<String> names = new ArrayList<>();
    private final List<CsvLayout> layouts = new ArrayList<>();
    private final List<Path> temporary = new ArrayList<>();

    private final List<Connection> connections = new ArrayList<>();
    private final List<Cursor<?>> cursors = new ArrayList<>();

    public DuckDbSession(
            DuckDb duckDb, Scratch scratch, Copies<Long> copies, Predicate<Path> trusted, Consumer<String> log) {
        super(Target.DUCKDB, new DuckDbDialect(), log);
        this.duckDb = duckDb;
        this.scratch = scratch;
        this.copies = copies;
        this.trusted = trusted;
    }

    /** A fault in native code would end the process, so on a server it parses only files that an admin trusts. */
    public Path requireTrusted(Path source) {
        if (!trusted.test(source)) {
            throw Unfoldable.because(
                    Advice.TRUST_FILES,
                    "on a server, SQL reads a source file only if the workspace's grants list it under trustedPaths");
        }
        return source;
    }

    /** Whether DuckDB, which ignores case in names, reads and writes these columns as they are called. */
    public static boolean canName(List<StoredColumn> columns) {
        Set<String> taken = new HashSet<>(VIRTUAL_COLUMNS);
        return columns.stream()
                .map(StoredColumn::name)
                .allMatch(name -> !name.isEmpty()
                        && name.indexOf('\0') < 0
                        && Expressions.isPortable(name)
                        && taken.add(name.toLowerCase(Locale.ROOT)));
    }

    @Override
    public SqlTable stored(StoredTable entity) {
        if (entity.isInFiles() && canName(entity.schema())) {
            return parquet(entity.name(), entity.schema(), entity.files());
        }
        // The file stays for the run, so that other statements need not make it again.
        Path kept = scratch.newFile("parquet");
        copies.once(
                List.of(entity.files(), entity.schema()), kept, () -> write(kept, entity.schema(), valuesOf(entity)));
        return parquet(
                entity.name(), numbered(entity.schema()), SqlTable.columnsFor(entity.schema(), true), List.of(kept));
    }

    @Override
    public SqlTable load(String name, List<StoredColumn> columns, long count, Cursor<Value[]> rows) {
        Path file = temporaryFile("parquet");
        write(file, columns, rows);
        return parquet(name, numbered(columns), SqlTable.columnsFor(columns, true), List.of(file));
    }

    private static List<StoredColumn> numbered(List<StoredColumn> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).named("c" + i))
                .toList();
    }

    private static long write(Path file, List<StoredColumn> columns, Cursor<Value[]> rows) {
        try (rows;
                ParquetSink sink = new ParquetSink(file, numbered(columns))) {
            for (Value[] row = rows.next(); row != null; row = rows.next()) {
                sink.write(row);
            }
            return sink.rows();
        }
    }

    @Override
    public boolean hasTemporaryTables() {
        return true;
    }

    @Override
    public RelNode temporaryTable(RelNode staged) {
        List<StoredColumn> columns = numbered(Types.columnsOf(staged.getRowType()));
        RelNode named = algebra()
                .projectExactly(
                        staged,
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> Algebra.field(staged, i))
                                .toList(),
                        columns.stream().map(StoredColumn::name).toList());
        Path file = temporaryFile("parquet");
        copy(named, file, () -> {}, () -> {});
        return algebra().scan(parquet("earlier steps", columns, List.of(file)));
    }

    /** A file that is removed when this session ends. */
    public Path temporaryFile(String extension) {
        Path file = scratch.newFile(extension);
        temporary.add(file);
        return file;
    }

    /** Parquet files as one numbered table. A column that a file lacks is null. */
    public SqlTable parquet(String name, List<StoredColumn> schema, List<Path> files) {
        if (!canName(schema)) {
            throw Unfoldable.because("DuckDB cannot tell the names of its columns apart");
        }
        return parquet(name, schema, SqlTable.columnsFor(schema, true), files);
    }

    SqlTable parquet(String name, List<StoredColumn> inFiles, List<StoredColumn> columns, List<Path> files) {
        if (files.isEmpty()) {
            String nulls = named(columns, columns, (column, i) -> "CAST(NULL AS " + dialect.typeName(column) + ")");
            return table(name, columns, "SELECT " + nulls + " WHERE FALSE", files);
        } else if (files.size() == 1) {
            return table(name, columns, oneFile(inFiles, columns, files.get(0)), files);
        }
        String schema = each(
                inFiles,
                (column, i) -> Dialect.literal(column.name()) + ": {name: 'c" + i + "', type: '"
                        + dialect.typeName(column) + "', default_value: NULL}");
        String selected = named(inFiles, columns, (column, i) -> "c" + i);
        String number = "(CAST(file_index AS BIGINT) << 40) + file_row_number";

        return table(
                name,
                columns,
                "SELECT " + selected + ", " + number + " AS " + ROW + " FROM read_parquet(" + listed(files)
                        + ", hive_partitioning = false, can_have_nan = true, schema = MAP {" + schema + "})",
                files);
    }

    /** Given a schema, DuckDB reads a file on one thread. So an empty branch supplies the columns that the file lacks. */
    private String oneFile(List<StoredColumn> inFile, List<StoredColumn> columns, Path file) {
        String selected = named(
                inFile,
                columns,
                (column, i) -> "CAST(" + Dialect.quote(column.name()) + " AS " + dialect.typeName(column) + ")");
        String nulls = each(inFile, (column, i) -> "NULL AS " + Dialect.quote(column.name()));
        return "SELECT " + selected + ", file_row_number AS " + ROW
                + " FROM (SELECT *, file_row_number FROM read_parquet(" + unglobbed(file)
                + ", hive_partitioning = false, can_have_nan = true) UNION ALL BY NAME SELECT " + nulls
                + " WHERE FALSE)";
    }

    /**
     * CSV files as one table, with a further column for the position of each row's file. Only a {@link FileGuard} can tell
     * whether DuckDB reads them as M does.
     */
    public SqlTable csv(String name, List<Path> files, CsvLayout layout, List<StoredColumn> schema, boolean numbered) {
        List<StoredColumn> columns = SqlTable.columnsFor(
                Stream.concat(schema.stream(), Stream.of(new StoredColumn("file", ColumnType.INT64)))
                        .toList(),
                true);
        layouts.add(layout);
        // DuckDB parses a decimal of 18 digits several times faster than one of 19.
        String types = each(
                schema,
                (column, i) -> "c" + i + ": '"
                        + (column.type() == ColumnType.DECIMAL ? "DECIMAL(18, 4)" : dialect.typeName(column))
                        + "'");
        // DuckDB's force_not_null picks the wrong columns when only some are read, so empty text is restored here.
        String selected = named(schema, columns, (column, i) -> switch (column.type()) {
            case DECIMAL -> "CAST(c" + i + " AS " + dialect.typeName(column) + ")";
            case TEXT -> "COALESCE(c" + i + ", '')";
            default -> "c" + i;
        });
        String read = "read_csv("
                + listed(files)
                + ", auto_detect = false, hive_partitioning = false, compression = 'none', header = " + layout.header()
                + ", delim = " + Dialect.literal(String.valueOf(layout.delimiter()))
                + ", quote = '\"', escape = '\"', new_line = '" + (layout.crlf() ? "\\r\\n" : "\\n")
                + "', columns = {" + types + "}, buffer_size = " + CSV_BUFFER_BYTES + ")";
        return table(
                name,
                columns,
                "SELECT " + selected + ", " + (files.size() > 1 ? "CAST(file_index AS BIGINT)" : "0") + " AS "
                        + Dialect.quote(columns.get(schema.size()).name()) + ", " + (numbered ? "ordinality" : "0")
                        + " AS " + ROW + " FROM " + read + (numbered ? " WITH ORDINALITY" : ""),
                files);
    }

    /** A JSON Lines file as a table. Only a {@link FileGuard} can tell whether DuckDB reads it as M does. */
    public SqlTable jsonLines(Path file, List<StoredColumn> fields, boolean numbered) {
        List<StoredColumn> columns = SqlTable.columnsFor(fields, true);
        String types = each(
                fields, (field, i) -> Dialect.literal(field.name()) + ": '" + dialect.typeName(field.type()) + "'");
        String selected = named(fields, columns, (field, i) -> "c" + i);
        String read = "read_json(" + unglobbed(file)
                + ", format = 'newline_delimited', records = true, hive_partitioning = false, compression = 'uncompressed', columns = {"
                + types + "})";
        return table(
                String.valueOf(file.getFileName()),
                columns,
                "SELECT " + selected + ", " + (numbered ? "n" : "0") + " AS " + ROW + " FROM " + read
                        + (numbered ? " WITH ORDINALITY" : "") + " AS t(" + each(fields, (field, i) -> "c" + i)
                        + (numbered ? ", n)" : ")"),
                List.of(file));
    }

    /** The items of some JSON arrays, in one column whose real type is the one given. */
    public SqlTable jsonArray(String name, List<Path> files, String type, boolean numbered) {
        String read = "read_json(" + listed(files)
                + ", format = 'array', records = false, auto_detect = false, hive_partitioning = false, compression = 'uncompressed', columns = {item: "
                + Dialect.literal(type) + "})";
        return table(
                name,
                SqlTable.columnsFor(List.of(new StoredColumn("item", ColumnType.TEXT)), true),
                "SELECT item, " + (numbered ? "ordinality" : "0") + " AS " + ROW + " FROM " + read
                        + (numbered ? " WITH ORDINALITY" : ""),
                files);
    }

    SqlTable table(String name, List<StoredColumn> columns, String definition, List<Path> files) {
        names.add(name);
        return new SqlTable(Algebra.distinctNames(names).get(names.size() - 1), columns, definition, files);
    }

    private static String each(List<StoredColumn> columns, BiFunction<StoredColumn, Integer, String> spell) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> spell.apply(columns.get(i), i))
                .collect(Collectors.joining(", "));
    }

    /** A select list of a file's fields, under the names of a table's columns. */
    private static String named(
            List<StoredColumn> fields, List<StoredColumn> columns, BiFunction<StoredColumn, Integer, String> spell) {
        return each(
                fields,
                (field, i) -> spell.apply(field, i) + " AS "
                        + Dialect.quote(columns.get(i).name()));
    }

    private static String listed(List<Path> files) {
        return files.stream().map(DuckDbSession::unglobbed).collect(Collectors.joining(", ", "[", "]"));
    }

    static String unglobbed(Path file) {
        return Dialect.literal(file.toAbsolutePath().normalize().toString().replaceAll("[*?\\[]", "[$0]"));
    }

    @Override
    public Cursor<Value[]> query(String sql, Collection<SqlTable> tables, IntFunction<ColumnType> types) {
        return read(sql, filesOf(tables), types);
    }

    private Cursor<Value[]> read(String sql, List<Path> files, IntFunction<ColumnType> types) {
        Cursor<@Nullable Object[]> rows =
                ChunkRows.of(connect(files), sql, Evaluation.cancellation(), i -> CellValues.of(types.apply(i)));
        cursors.add(rows);
        return rows.map(cells -> {
            Value[] row = new Value[cells.length];
            Arrays.setAll(row, i -> cells[i] instanceof Value value ? value : Value.NULL);
            return row;
        });
    }

    @Override
    public Connection readerConnection(Collection<SqlTable> tables) {
        return connect(filesOf(tables));
    }

    /** Runs a statement that writes one of this session's temporary files, and gives the number of rows. */
    public long execute(String sql, Collection<SqlTable> tables) {
        return Jdbc.execute(connect(filesOf(tables)), sql);
    }

    /** The turn ends with the first row, by when merges, groups and sorts have read their input. */
    @Override
    public Cursor<Lazy[]> rows(RelNode query, List<Optional<ColumnType>> types) {
        return duckDb.inTurn(filesOf(Algebra.tablesOf(query)), () -> super.rows(query, types));
    }

    @Override
    public boolean canWrite(List<StoredColumn> columns) {
        return canName(columns);
    }

    @Override
    public long copy(RelNode query, Path file, Runnable before, Runnable after) {
        String sql = logged(sqlOf(query));
        String statement = "COPY (" + sql + ") TO "
                + Dialect.literal(file.toAbsolutePath().normalize().toString())
                + " (FORMAT parquet, USE_TMP_FILE false, DICTIONARY_SIZE_LIMIT " + MOST_DICTIONARY_VALUES + ")";
        List<Path> inputs = filesOf(Algebra.tablesOf(query));
        List<Path> files = Stream.concat(inputs.stream(), Stream.of(file)).toList();
        return copies.once(sql + layouts, file, () -> {
            long rows = duckDb.inTurn(inputs, () -> {
                before.run();
                return Jdbc.execute(connect(files), statement);
            });
            after.run();
            return rows;
        });
    }

    @Override
    public void discard(Path file) {
        copies.forget(file);
        Scratch.delete(file);
    }

    @Override
    public List<StoredColumn> emptyColumns(Path file, List<StoredColumn> columns) {
        // The footer's counts spare a second pass over the rows.
        String sql = "SELECT column_id, path_in_schema FROM parquet_metadata(" + unglobbed(file)
                + ") GROUP BY ALL HAVING sum(num_values) > sum(coalesce(stats_null_count, 0))";
        Set<String> filled = Set.copyOf(read(sql, List.of(file), i -> ColumnType.TEXT)
                .map(row -> row[1].asText())
                .toList());
        return columns.stream()
                .filter(column -> !filled.contains(column.name()))
                .toList();
    }

    private static List<Path> filesOf(Collection<SqlTable> tables) {
        return tables.stream().flatMap(table -> table.files().stream()).toList();
    }

    private Connection connect(List<Path> files) {
        Connection connection = duckDb.connect(files);
        connections.add(connection);
        return connection;
    }

    @Override
    public void close() {
        // A cursor may be reading ahead, from memory that its connection frees.
        cursors.forEach(Cursor::close);
        connections.forEach(Jdbc::close);
        temporary.forEach(Scratch::delete);
    }
}
