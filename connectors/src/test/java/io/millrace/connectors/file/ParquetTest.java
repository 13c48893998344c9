package io.millrace.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.mashup.Queries;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.ParquetSink;
import io.millrace.mashup.parquet.ParquetTable;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest {
    private static final List<StoredColumn> EVERY_TYPE = Arrays.stream(ColumnType.values())
            .map(type -> new StoredColumn("a." + type, type))
            .toList();
    private static final String ROWS = """
            {{"é😀", 9007199254740993, -1.5, -922337203685477.5807, true, #date(1, 1, 1), #time(23, 59, 59.999999),
              #datetime(1969, 12, 31, 23, 59, 59.5), #datetimezone(2024, 2, 29, 10, 0, 0, 5, 30),
              Decimal.From("12345678901234567891"), #duration(-10, 0, 0, -0.0000001), #binary({0, 255})},
             {null, null, null, null, null, null, null, null, null, null, null, null},
             {"", 0, #nan, 0.0001, false, #date(9999, 12, 31), #time(0, 0, 0), #datetime(2024, 1, 1, 0, 0, 0),
              #datetimezone(2024, 1, 1, 0, 0, 0, 0, 0), 0, #duration(0, 0, 0, 0), #binary({})}}""";

    @TempDir
    Path folder;

    private Path writeEveryType() {
        Path file = folder.resolve("a.parquet");
        try (ParquetSink sink = new ParquetSink(file, EVERY_TYPE)) {
            for (Value row : Queries.value(Sources.NONE, ROWS).asList().values()) {
                sink.write(row.asList().values().toArray(Value[]::new));
            }
        }
        return file;
    }

    private static String rowsOf(TableValue table) {
        return Literals.write(ListValue.of(table.rows().map(ListValue::of).toList()));
    }

    private Sources sources() {
        return new WorkspaceSources(folder, Map.of(), Map.of());
    }

    private void duckDb(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute(sql.replace("@", folder + "/"));
        }
    }

    @Test
    void everyStoredTypeComesBackAsItWasWritten() {
        StoredTable table = new StoredTable("T", EVERY_TYPE, List.of(writeEveryType()), 3);
        assertThat(rowsOf(table)).isEqualTo(Queries.evaluate(Sources.NONE, ROWS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd", "gzip", "lz4", "brotli", "uncompressed"})
    void duckDbReadsOurFilesAndWeReadItsCopies(String codec) throws SQLException {
        writeEveryType();
        duckDb("COPY (FROM '@a.parquet') TO '@b.parquet' (COMPRESSION " + codec + ")");
        StoredTable table = new StoredTable("T", EVERY_TYPE, List.of(folder.resolve("b.parquet")), 3);
        assertThat(rowsOf(table)).isEqualTo(Queries.evaluate(Sources.NONE, ROWS));
    }

    @Test
    void rowsKeepTheirOrderAcrossRowGroupsAndFilesAndMissingColumnsAreNull() {
        Path big = folder.resolve("big.parquet");
        StoredColumn id = new StoredColumn("id", ColumnType.INT64);
        try (ParquetSink sink = new ParquetSink(big, List.of(id))) {
            IntStream.range(0, 600_000).forEach(i -> sink.write(new Value[] {NumberValue.of(i)}));
        }
        Path empty = folder.resolve("empty.parquet");
        new ParquetSink(empty, List.of(id)).close();
        StoredTable table = new StoredTable(
                "T", List.of(new StoredColumn("ID", ColumnType.TEXT), id), List.of(big, empty, big), 1_200_000);
        AtomicLong seen = new AtomicLong();
        assertThat(table.rows()
                        .filter(row ->
                                row[0] == Value.NULL && row[1].force().asLong() == seen.getAndIncrement() % 600_000)
                        .count())
                .isEqualTo(1_200_000);
        assertThat(rowsOf(new StoredTable("T", List.of(id), List.of(writeEveryType()), 3)))
                .isEqualTo("{{null}, {null}, {null}}");
    }

    /** Each column has runs of nulls, and starts with few values, so that its dictionary is used and then given up. */
    @ParameterizedTest
    @ValueSource(strings = {"V1", "V2"})
    void longColumnsComeBackFromOurPagesAndFromDuckDbs(String version) throws SQLException {
        List<StoredColumn> columns = Stream.of(
                        ColumnType.INT64,
                        ColumnType.DOUBLE,
                        ColumnType.DECIMAL,
                        ColumnType.DATE,
                        ColumnType.DATETIME,
                        ColumnType.TEXT,
                        ColumnType.BOOLEAN)
                .map(type -> new StoredColumn("a" + type, type))
                .toList();
        Random random = new Random(19);
        List<Value[]> rows = IntStream.range(0, 50_000)
                .mapToObj(row -> columns.stream()
                        .map(column -> row / 3000 == 4 || random.nextInt(9) == 0
                                ? Value.NULL
                                : cell(
                                        column.type(),
                                        row < 25_000
                                                ? random.nextInt(1 + row / 500)
                                                : random.nextInt(1_000_000) - 500_000))
                        .toArray(Value[]::new))
                .toList();
        try (ParquetSink sink = new ParquetSink(folder.resolve("a.parquet"), columns)) {
            rows.forEach(sink::write);
        }
        duckDb("COPY (FROM '@a.parquet') TO '@b.parquet' (ROW_GROUP_SIZE 20000, PARQUET_VERSION " + version + ")");
        String expected =
                Literals.write(ListValue.of(rows.stream().map(ListValue::of).toList()));
        for (String file : List.of("a.parquet", "b.parquet")) {
            assertThat(rowsOf(new StoredTable("T", columns, List.of(folder.resolve(file)), rows.size())))
                    .isEqualTo(expected);
        }
        for (StoredColumn column : columns) {
            duckDb("""
                    SELECT CASE WHEN (SELECT (min(%1$s)::VARCHAR, max(%1$s)::VARCHAR, count(*) - count(%1$s)) FROM '@a.parquet')
                                  = (stats_min_value, stats_max_value, stats_null_count) THEN 1 ELSE error('the statistics of %1$s') END
                    FROM parquet_metadata('@a.parquet') WHERE path_in_schema = '%1$s'""".formatted(column.name()));
        }
    }

    private static Value cell(ColumnType type, int number) {
        return switch (type) {
            case INT64 -> NumberValue.of(number * 3_000_000_000_001L);
            case DOUBLE -> NumberValue.of(number / 7.0);
            case DECIMAL ->
                NumberValue.of(BigDecimal.valueOf(number % 2 == 0 ? number : number * 1_000_000_000_001L, 4));
            case DATE -> DateValue.of(LocalDate.ofEpochDay(number));
            case DATETIME -> DateTimeValue.ofEpochMicros(number * 100_000_000_001L);
            case BOOLEAN -> LogicalValue.of(number % 3 == 0);
            default -> TextValue.of("é" + number);
        };
    }

    @Test
    void nestedTypesBecomeListsAndRecords() throws SQLException {
        duckDb("""
                COPY (FROM (VALUES ([1, NULL], {'a': 'x', 'b': [[2], []]}, MAP {'k': 1.25}, 18446744073709551615::UBIGINT),
                                   ([], NULL, NULL, NULL)) t(l, s, m, u)) TO '@n.parquet'""");
        String document = "Parquet.Document(File.Contents(\"n.parquet\"))";
        assertThat(Queries.json(sources(), document))
                .isEqualTo("[{'l':[1,null],'s':{'a':'x','b':[[2],[]]},'m':[{'key':'k','value':1.25}],"
                        + "'u':18446744073709551615},{'l':[],'s':null,'m':null,'u':null}]");
        assertThat(((ParquetTable) Queries.value(sources(), document)).flatSchema())
                .isEmpty();
    }

    @Test
    void aFlatFileStatesItsSchemaAndReadsFromMemoryToo() throws SQLException {
        duckDb("COPY (SELECT 1::INT AS i, 2.5::DECIMAL(9, 2) AS d) TO '@f.parquet'");
        ParquetTable table = (ParquetTable)
                Queries.value(sources(), "Parquet.Document(#binary(Binary.ToList(File.Contents(\"f.parquet\"))))");
        assertThat(table.flatSchema())
                .contains(List.of(new StoredColumn("i", ColumnType.INT64), new StoredColumn("d", ColumnType.DECIMAL)));
        assertThat(rowsOf(table)).isEqualTo("{{1, 2.5}}");
    }

    @Test
    void tryHidesWhatIsNotParquetButNotAFileThatIsCutOff() throws IOException {
        String query = "try Parquet.Document(File.Contents(\"a.parquet\")){0}? otherwise 0";
        Path file = writeEveryType();
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 200));
        assertThatThrownBy(() -> Queries.evaluate(sources(), query))
                .isInstanceOf(Fault.class)
                .hasMessageContaining("damaged or incomplete");
        Files.writeString(file, "a,b");
        assertThat(Queries.evaluate(sources(), query)).isEqualTo("0");
    }

    /** Columns go from a dictionary to plain values, with pages of nulls before, between or nowhere. */
    @ParameterizedTest
    @ValueSource(strings = {"i % 7 = 0", "i < 25000", "i BETWEEN 100 AND 45000", "i >= 0", "i < 0"})
    @Tag("servers")
    void duckDbFindsTheCellsAndTheBoundsOfEveryPage(String isNull) throws SQLException {
        String columns = Stream.of(
                        "CAST(n * 1000003 - 5000000 AS BIGINT)",
                        "CAST(n AS DOUBLE) / 3 - 9",
                        "'é' || n",
                        "repeat('long', 30) || n",
                        "n % 3 = 0",
                        "DATE '1969-12-01' + CAST(n AS INT)",
                        "CAST((n - 50) / 4 AS DECIMAL(19, 4))",
                        "encode('b' || n)")
                .map(cell -> "IF(" + isNull + ", NULL, " + cell + ")")
                .collect(Collectors.joining(", "));
        duckDb(
                "COPY (FROM (SELECT " + columns
                        + " FROM (SELECT i, IF(i < 30000, i % 90, i) AS n FROM range(60000) t(i))) t(a, b, c, d, e, f, g, h)) TO '@theirs.parquet'");
        List<ColumnType> types = List.of(
                ColumnType.INT64,
                ColumnType.DOUBLE,
                ColumnType.TEXT,
                ColumnType.TEXT,
                ColumnType.BOOLEAN,
                ColumnType.DATE,
                ColumnType.DECIMAL,
                ColumnType.BINARY);
        List<StoredColumn> schema = IntStream.range(0, types.size())
                .mapToObj(i -> new StoredColumn(Character.toString('a' + i), types.get(i)))
                .toList();
        Function<String, TableValue> read =
                name -> new StoredTable(name, schema, List.of(folder.resolve(name + ".parquet")), 60_000);
        try (ParquetSink sink = new ParquetSink(folder.resolve("ours.parquet"), schema)) {
            read.apply("theirs")
                    .rows()
                    .forEach(row ->
                            sink.write(Arrays.stream(row).map(Lazy::force).toArray(Value[]::new)));
        }

        assertThat(rowsOf(read.apply("ours"))).isEqualTo(rowsOf(read.apply("theirs")));
        for (String query : List.of(
                "FROM read_parquet('@%s.parquet', file_row_number = true)",
                "SELECT path_in_schema, stats_null_count, stats_min_value, stats_max_value FROM parquet_metadata('@%s.parquet') WHERE path_in_schema <> 'd'")) {
            duckDb("SELECT error('differs: ' || t::VARCHAR) FROM (" + query.formatted("theirs") + " EXCEPT "
                    + query.formatted("ours") + ") t");
        }
    }

    @Test
    void aFileThatCannotBeWrittenIsAStorageFault() {
        assertThatThrownBy(() -> new ParquetSink(folder.resolve("no/such/a.parquet"), EVERY_TYPE))
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.reason()).isEqualTo(Fault.Reason.STORAGE))
                .hasMessageContaining("--home");
    }
}
