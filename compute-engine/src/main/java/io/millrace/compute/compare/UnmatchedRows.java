package io.millrace.compute.compare;

import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.targets.duckdb.DuckDbSession;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes the rows that two tables do not share.
 *
 * @param file has the columns c0, c1 and so on, and n: how many more such rows are here than there
 */
record UnmatchedRows(DuckDbSession session, Path file, List<String> names, List<String> key) {
    private static final int EXAMPLES = 10;

    Differences describe(long rowsHere, List<String> retyped, List<String> allowances) {
        long[] sides = numbers(session, List.of("sum(greatest(n, 0))", "sum(greatest(-n, 0))"), rows(), List.of());
        Map<String, Long> byColumn = new LinkedHashMap<>();
        List<Differences.Example> examples = new ArrayList<>();
        long changed = 0;
        if (key.isEmpty()) {
            IntStream.range(0, names.size()).forEach(i -> byColumn.put(names.get(i), unmatchedValues(i)));
        } else {
            List<String> sums = IntStream.rangeClosed(0, names.size())
                    .mapToObj(i -> "sum(least(a.n, b.n))"
                            + (i < names.size() ? " FILTER (WHERE a.c" + i + " IS DISTINCT FROM b.c" + i + ")" : ""))
                    .toList();
            long[] counts = numbers(session, sums, joined("JOIN", 1), List.of());
            IntStream.range(0, names.size()).forEach(i -> byColumn.put(names.get(i), counts[i]));
            changed = counts[names.size()];
            examples.addAll(changed == 0 ? List.of() : changedRows());
        }
        byColumn.values().removeIf(count -> count == 0);
        examples.addAll(sides[0] == changed ? List.of() : loneRows(1));
        examples.addAll(sides[1] == changed ? List.of() : loneRows(-1));
        return new Differences(
                rowsHere,
                rowsHere - sides[0] + sides[1],
                key,
                changed,
                sides[0] - changed,
                sides[1] - changed,
                byColumn,
                examples,
                retyped,
                allowances);
    }

    /** Without a key, a column shows by values that have too many rows on one side and too few on the other. */
    private long unmatchedValues(int column) {
        return numbers(
                session,
                List.of("least(sum(greatest(n, 0)), sum(greatest(-n, 0)))"),
                "(SELECT sum(n) AS n FROM " + rows() + " GROUP BY c" + column + ")",
                List.of())[0];
    }

    private String rows() {
        return "read_parquet(" + Dialect.literal(file.toString().replaceAll("[*?\\[]", "[$0]"))
                + ", hive_partitioning = false)";
    }

    /** One side's rows as a, with the other's as b. The rows of a key that is not unique are paired in any order. */
    private String joined(String join, int sign) {
        IntFunction<String> side = own -> "(SELECT * REPLACE (abs(n) AS n), row_number() OVER (PARTITION BY "
                + fields(key, "c%d", ", ") + " ORDER BY " + fields(names, "c%d", ", ") + ") AS place FROM " + rows()
                + " WHERE sign(n) = " + own + ")";
        return side.apply(sign) + " a " + join + " " + side.apply(-sign) + " b ON a.place = b.place AND "
                + fields(key, "a.c%1$d IS NOT DISTINCT FROM b.c%1$d", " AND ");
    }

    private String fields(List<String> columns, String pattern, String joint) {
        return columns.stream()
                .map(name -> String.format(Locale.ROOT, pattern, names.indexOf(name)))
                .collect(Collectors.joining(joint));
    }

    private List<Differences.Example> changedRows() {
        return firstRows(
                        fields(names, "CAST(a.c%d AS VARCHAR)", ", ") + ", "
                                + fields(names, "CAST(b.c%d AS VARCHAR)", ", "),
                        joined("JOIN", 1))
                .stream()
                .map(row -> {
                    List<String> differing = names.stream()
                            .filter(name -> !Objects.equals(cell(row, name, 0), cell(row, name, names.size())))
                            .toList();
                    return new Differences.Example(
                            cells(row, key, 0), cells(row, differing, 0), cells(row, differing, names.size()));
                })
                .toList();
    }

    private List<Differences.Example> loneRows(int sign) {
        String from = key.isEmpty()
                ? rows() + " a WHERE sign(n) = " + sign
                : joined("LEFT JOIN", sign) + " WHERE a.n > coalesce(b.n, 0)";
        return firstRows(fields(names, "CAST(a.c%d AS VARCHAR)", ", "), from).stream()
                .map(row -> new Differences.Example(
                        cells(row, key, 0),
                        cells(row, sign > 0 ? names : List.of(), 0),
                        cells(row, sign > 0 ? List.of() : names, 0)))
                .toList();
    }

    private List<Value[]> firstRows(String selected, String from) {
        return session.query(
                        "SELECT " + selected + " FROM " + from + " ORDER BY "
                                + fields(key.isEmpty() ? names : key, "a.c%d", ", ") + " LIMIT " + EXAMPLES,
                        List.of(),
                        i -> ColumnType.TEXT)
                .toList();
    }

    private Map<String, @Nullable String> cells(Value[] row, List<String> columns, int offset) {
        Map<String, @Nullable String> cells = new LinkedHashMap<>();
        columns.forEach(name -> cells.put(name, cell(row, name, offset)));
        return cells;
    }

    private @Nullable String cell(Value[] row, String name, int offset) {
        return row[offset + names.indexOf(name)] instanceof TextValue text ? text.text() : null;
    }

    /** The values of some aggregates, with 0 for null. */
    static long[] numbers(DuckDbSession session, List<String> aggregates, String from, List<SqlTable> tables) {
        String selected = aggregates.stream()
                .map(each -> "CAST(coalesce(" + each + ", 0) AS BIGINT)")
                .collect(Collectors.joining(", "));
        return Stream.of(session.query("SELECT " + selected + ", count(*) FROM " + from, tables, i -> ColumnType.INT64)
                        .toList()
                        .get(0))
                .mapToLong(Value::asLong)
                .toArray();
    }
}
