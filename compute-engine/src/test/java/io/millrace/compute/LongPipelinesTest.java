package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps that name their input more than once, which an optimiser would copy at every step. */
@Timeout(120)
class LongPipelinesTest {
    @TempDir
    Path folder;

    private static int sqlLength(Bench bench, EngineChoice choice, String step, int steps) {
        String query =
                "Table.SelectRows(List.Accumulate({1..%d}, T, (t, k) => %s), each [n] > 1)".formatted(steps, step);
        Bench.Outcome folded = bench.on(choice, query);
        assertThat(folded.sortedRows()).isNotEmpty().isEqualTo(bench.off(query).sortedRows());
        assertThat(folded.foldedWholeOn(Bench.targetOf(choice)))
                .as(folded.folding().notes().toString())
                .isTrue();
        return folded.folding().sql().stream().mapToInt(String::length).sum();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DUCKDB | Table.ReplaceValue(t, k, k + 1, Replacer.ReplaceValue, {"n"})
            H2     | Table.ReplaceValue(t, k, k + 1, Replacer.ReplaceValue, {"n"})
            DUCKDB | Table.TransformColumns(t, {"n", each if _ > k then _ else _ + 1})
            DUCKDB | Table.SelectRows(Table.ReplaceValue(t, k, k + 1, Replacer.ReplaceValue, {"n"}), each [n] <> -k)
            DUCKDB | Table.Distinct(Table.Combine({t, t}))
            H2     | Table.Distinct(Table.Combine({t, t}))
            """)
    void theSqlGrowsInStepWithTheM(EngineChoice choice, String step) {
        try (Bench bench = new Bench(folder)) {
            bench.store("T", "#table(type table [n = number], {{1}, {7}, {500}})");
            int steps = step.contains("Combine") ? 7 : 40;
            assertThat(sqlLength(bench, choice, step, 2 * steps)).isLessThan(4 * sqlLength(bench, choice, step, steps));
        }
    }
}
