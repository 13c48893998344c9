package io.millrace.compute;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.fold.Demand;
import io.millrace.compute.fold.FoldedQuery;
import io.millrace.compute.fold.ParquetCopy;
import io.millrace.compute.fold.Placements;
import io.millrace.compute.fold.PlanFolder;
import io.millrace.compute.sql.ProvenFolds;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.SqlSession;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.TableValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The samples of folding-samples.txt, whose SQL a target must accept before folds.txt may list anything for it. */
final class FoldSamples {
    /** The table T that they read. */
    static final String TABLE =
            "#table(type table [t = text, u = text, i = Int64.Type, n = number, d = date, at = datetime, b = logical, m = Currency.Type], {})";

    /** Steps, operators, functions, and further queries that the docs do not list. */
    private static final List<String> QUERIES =
            List.of("%s", "Table.SelectRows(T, each (%s) <> null)", "Table.SelectRows(T, each %s <> null)", "%s");

    /** @param title for the docs: what stands before a colon, or else its function */
    record Sample(String title, String query) {}

    private FoldSamples() {}

    static List<Sample> group(int index) {
        try (InputStream in = FoldSamples.class.getResourceAsStream("/folding-samples.txt")) {
            return new String(in.readAllBytes(), UTF_8)
                    .split("\n\n")[index]
                    .lines()
                    .map(line -> line.split(": ", 2))
                    .map(parts -> new Sample(
                            parts.length == 2 ? parts[0] : parts[0].split("\\(")[0],
                            QUERIES.get(index).formatted(parts[parts.length - 1])))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs each sample that folds, and holds the target's entries in folds.txt to what those used. */
    static void assertAccepted(Bench bench, Supplier<SqlSession> sessions, Path folder) {
        Set<String> accepted = new TreeSet<>();
        Set<String> listed = new TreeSet<>();
        IntStream.range(0, QUERIES.size())
                .boxed()
                .flatMap(index -> group(index).stream())
                .forEach(sample -> Evaluation.run(() -> {
                    SqlSession session = sessions.get();
                    listed.addAll(ProvenFolds.of(session.algebra().expressions().dialect()));
                    accepted.addAll(run(bench, sample.query(), session, folder));
                    return sample;
                }));
        assertThat(accepted).isNotEmpty();
        listed.removeAll(accepted);
        assertThat(listed)
                .as("what folds.txt lists, but no accepted sample uses")
                .isEmpty();
    }

    /** What a query's statement used; nothing if it does not fold. A statement that the target refuses fails the test. */
    static Set<String> run(Bench bench, String query, SqlSession session, Path folder) {
        try (PlanFolder statement = new PlanFolder(session, Context.isolated(), new Placements(), null)) {
            TableValue plan = bench.value(query).asTable();
            FoldedQuery folded =
                    statement.table(plan, new Demand(Demand.all(plan), Demand.Order.STORED, Demand.Loading.WORTHWHILE));
            folded.rows(true).count();
            if (query.contains("Stored")) {
                folded.copy(
                        plan.columns().names().list().stream()
                                .map(name -> new ParquetCopy.Wanted(new StoredColumn(name, ColumnType.INT64), null))
                                .toList(),
                        folder.resolve("sample.parquet"));
            }
            return statement.used();
        } catch (Unfoldable refusal) {
            assertThat(refusal.hasGivenUp()).as(query + "\n" + refusal.reason()).isFalse();
            return Set.of();
        }
    }
}
