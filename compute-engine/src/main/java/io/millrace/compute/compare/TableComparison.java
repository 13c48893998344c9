package io.millrace.compute.compare;

import io.millrace.compute.Target;
import io.millrace.compute.engine.ComputeEngine;
import io.millrace.compute.files.ByteGrammar;
import io.millrace.compute.files.CsvGrammar;
import io.millrace.compute.files.CsvLayout;
import io.millrace.compute.files.FileGuard;
import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.duckdb.DuckDbSession;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Fault;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares an entity with another table, in any order. One grouping of both sides' rows cancels those that are equal, value for
 * value. DuckDB spills that to disk as it must. Use it within an evaluation.
 */
public final class TableComparison {
    private static final long MICROS_PER_SECOND = 1_000_000;

    private final ComputeEngine engine;
    private final StoredTable entity;
    private final List<String> key;
    private final int digits;

    /** A CSV file in UTF-8, which DuckDB may be able to read in place. */
    public record CsvFile(Path file, char delimiter, boolean header, boolean quotedLineBreaks) {}

    /**
     * @param key the columns by which differing rows are paired, if both tables have them
     * @param digits how many significant digits of a floating-point number count; 0 for all
     */
    public TableComparison(ComputeEngine engine, StoredTable entity, List<String> key, int digits) {
        this.engine = engine;
        this.entity = entity;
        this.key = key;
        this.digits = digits;
    }

    /** @param fromCsv whether the other table was read from CSV, which cannot hold all that an entity can */
    public Differences with(StoredTable other, boolean fromCsv) {
        try (DuckDbSession session = open()) {
            return compare(session, new Side(other.schema(), List.of(session.stored(other))), fromCsv);
        } catch (Unfoldable failure) {
            throw new Fault(
                    Fault.Reason.LIMIT,
                    "DuckDB could not compare the rows: " + failure.getMessage()
                            + ". If it lacks room, raise --memory, or free space in the temporary folder.",
                    failure);
        }
    }

    /** Empty unless every field is in the one spelling that DuckDB reads as M does. */
    public Optional<Differences> withCsv(List<CsvFile> files, List<StoredColumn> columns) {
        List<ColumnType> types = columns.stream().map(StoredColumn::type).toList();
        if (files.isEmpty() || !types.stream().allMatch(type -> type == ColumnType.TEXT || CsvGrammar.canRead(type))) {
            return Optional.empty();
        }
        Map<CsvLayout, ByteGrammar> grammars = new HashMap<>();
        List<FileGuard> guards = new ArrayList<>();
        try (DuckDbSession session = open()) {
            List<SqlTable> parts = new ArrayList<>();
            for (CsvFile each : files) {
                CsvLayout layout = new CsvLayout(
                        each.delimiter(), each.header(), hasCrlf(each.file()), each.quotedLineBreaks(), types);
                guards.add(new FileGuard(
                        each.file(), each.file().toString(), grammars.computeIfAbsent(layout, CsvGrammar::of)));
                guards.get(guards.size() - 1).verifyStart();
                parts.add(session.csv("there", List.of(each.file()), layout, columns, false));
            }
            FileGuard.start(guards);
            Differences found = compare(session, new Side(columns, parts), true);

            return guards.stream().allMatch(guard -> guard.fault().isEmpty()) ? Optional.of(found) : Optional.empty();
        } catch (Unfoldable | IOException irregular) {
            return Optional.empty();
        } finally {
            guards.forEach(FileGuard::close);
        }
    }

    private static boolean hasCrlf(Path file) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            int next = in.read();
            while (next >= 0 && next != '\r' && next != '\n') {
                next = in.read();
            }
            return next == '\r';
        }
    }

    private DuckDbSession open() {
        return (DuckDbSession) engine.open(Target.DUCKDB, statement -> {});
    }

    private Differences compare(DuckDbSession session, Side there, boolean fromCsv) {
        Side here = new Side(entity.schema(), List.of(session.stored(entity)));
        List<ColumnPair> pairs = here.columns().stream()
                .filter(column -> there.positionOf(column.name()) >= 0)
                .map(column -> new ColumnPair(column, there.columns().get(there.positionOf(column.name()))))
                .toList();
        List<String> ours = new ArrayList<>(pairs.stream()
                .map(pair -> pair.value(pair.here(), here.field(pair.here())))
                .toList());
        List<String> theirs = new ArrayList<>(pairs.stream()
                .map(pair -> pair.value(pair.there(), there.field(pair.there())))
                .toList());
        List<String> allowances = new ArrayList<>();
        if (fromCsv) {
            allowForCsv(session, here, there, pairs, ours, theirs, allowances);
        }
        if (digits > 0 && pairs.stream().anyMatch(ColumnPair::isFloating)) {
            IntStream.range(0, pairs.size())
                    .filter(i -> pairs.get(i).isFloating())
                    .forEach(i -> Stream.of(ours, theirs)
                            .forEach(side -> side.set(
                                    i, "CAST(printf('%." + (digits - 1) + "e', " + side.get(i) + ") AS DOUBLE)")));
            allowances.add("Floating-point numbers were rounded to " + digits + " digits.");
        }
        Path file = session.temporaryFile("parquet");
        long left = session.execute(
                "COPY (SELECT * EXCLUDE (side), CAST(sum(side) AS BIGINT) AS n FROM (" + select(ours, 1, here)
                        + " UNION ALL " + select(theirs, -1, there) + ") GROUP BY ALL HAVING sum(side) <> 0) TO "
                        + Dialect.literal(file.toString()) + " (FORMAT parquet)",
                both(here, there));
        List<String> names = pairs.stream().map(ColumnPair::name).toList();
        List<String> usedKey = names.containsAll(key) ? key : List.of();
        List<String> retyped =
                pairs.stream().flatMap(pair -> pair.retyped().stream()).toList();
        return left == 0
                ? new Differences(
                        entity.rowCount(),
                        entity.rowCount(),
                        usedKey,
                        0,
                        0,
                        0,
                        Map.of(),
                        List.of(),
                        retyped,
                        allowances)
                : new UnmatchedRows(session, file, names, usedKey).describe(entity.rowCount(), retyped, allowances);
    }

    /** The first statement names both, since a later one with a new folder would start a second DuckDB, with half the memory. */
    private static List<SqlTable> both(Side here, Side there) {
        return Stream.concat(here.parts().stream(), there.parts().stream()).toList();
    }

    private static String select(List<String> values, int sign, Side side) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) + " AS c" + i)
                .collect(Collectors.joining(", ", "SELECT ", ", " + sign + " AS side FROM " + side.rows()));
    }

    /** Makes our values as the file would hold them. A file that shows fractions of a second is held to as many digits as it shows. */
    private static void allowForCsv(
            DuckDbSession session,
            Side here,
            Side there,
            List<ColumnPair> pairs,
            List<String> ours,
            List<String> theirs,
            List<String> allowances) {
        List<String> probes = IntStream.range(0, pairs.size())
                .mapToObj(i -> pairs.get(i).isText()
                        ? "count(*) - count(" + ours.get(i) + ")"
                        : pairs.get(i).hasTime() ? finestUnit(ours.get(i)) : "0")
                .toList();
        long[] found = UnmatchedRows.numbers(session, probes, here.rows(), both(here, there));
        boolean fractions =
                IntStream.range(0, pairs.size()).anyMatch(i -> pairs.get(i).hasTime() && found[i] < MICROS_PER_SECOND);
        long[] units = fractions
                ? UnmatchedRows.numbers(
                        session,
                        IntStream.range(0, pairs.size())
                                .mapToObj(i -> pairs.get(i).hasTime() ? finestUnit(theirs.get(i)) : "0")
                                .toList(),
                        there.rows(),
                        there.parts())
                : found;
        for (int i = 0; i < pairs.size(); i++) {
            if (pairs.get(i).isText() && found[i] > 0) {
                ours.set(i, "coalesce(" + ours.get(i) + ", '')");
                allowances.add("Null and empty text count as equal in '"
                        + pairs.get(i).name() + "', which has " + found[i] + (found[i] == 1 ? " null." : " nulls."));
            } else if (pairs.get(i).hasTime() && found[i] < units[i]) {
                ours.set(
                        i,
                        "(" + ours.get(i) + " - to_microseconds(microsecond(" + ours.get(i) + ") % " + units[i] + "))");
                allowances.add("Fractions of a " + (units[i] == MICROS_PER_SECOND ? "second" : "millisecond")
                        + " are ignored in '" + pairs.get(i).name() + "', since the file has none.");
            }
        }
    }

    /** SQL for a second, a millisecond or a microsecond, in microseconds. */
    private static String finestUnit(String time) {
        return "coalesce(min(CASE WHEN microsecond(" + time + ") % 1000 <> 0 THEN 1 WHEN microsecond(" + time
                + ") % 1000000 <> 0 THEN 1000 END), 1000000)";
    }
}
