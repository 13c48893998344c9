package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Literals;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Groups that the mashup engine totals as their rows come are those that it makes from kept rows. */
class GroupTotalsTest {
    private static final String GROUPED = """
            let G = Table.Group(T, "k", {{"sum", each List.Sum(%1$s)}, {"mean", each List.Average(%1$s)}, {"least", each List.Min(%1$s)},
                    {"greatest", each List.Max(%1$s)}, {"rows", each Table.RowCount(_)}})
            in List.Transform(Table.ToRows(G), each List.Transform({0..5}, (i) => try _{i} catch (e) => e[Message]))""";

    @TempDir
    Path folder;

    /** The last has more keys than are totalled. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3000  | 7     | if Number.Mod(_, 7) = 3 or Number.Mod(_, 5) = 0 then null else 1 / _
            3000  | 7     | if _ = 2000 then "text" else if _ = 2001 then #nan else if _ = 2002 then #infinity else if _ = 2003 then {} else _
            3000  | 3     | #duration(0, 0, _, 0)
            3000  | 3     | #date(2020, 1, 1) + #duration(Number.Mod(_ * 13, 500), 0, 0, 0)
            25000 | 23000 | _ * 0.1
            """)
    void totalsAreThoseOfTheLists(int rows, int keys, String cell) {
        try (Bench bench = new Bench(folder)) {
            bench.store(
                    "T",
                    "Table.FromList({1..%d}, each {Number.Mod(_ * 11, %d), %s}, {\"k\", \"v\"})"
                            .formatted(rows, keys, cell));

            assertThat(written(bench, GROUPED.formatted("[v]")))
                    .isEqualTo(written(bench, GROUPED.formatted("[v] & {}")));
        }
    }

    @Test
    void anErrorSpoilsOnlyItsOwnTotal() {
        try (Bench bench = new Bench(folder)) {
            assertThat(written(bench, """
                    let T = Table.TransformColumnTypes(Csv.Document(Text.Repeat("a,1#(lf)b,2#(lf)", 1000) & "b,x"), {"Column2", Int64.Type}),
                        G = Table.Group(T, "Column1", {{"sum", each List.Sum([Column2])}, {"rows", Table.RowCount}})
                    in {G{0}[sum], (try G{1}[sum])[Error][Detail], G{1}[rows]}""")).isEqualTo("{1000, \"x\", 1001}");
        }
    }

    @Test
    void theCellsOfATotalThatNobodyReadsAreLeftAlone() {
        try (Bench bench = new Bench(folder)) {
            AtomicInteger calls = new AtomicInteger();
            bench.define(
                    "Ask",
                    FunctionValue.of(
                            Evaluation.run(() -> bench.value("(n) => n").type()), arguments -> {
                                calls.incrementAndGet();
                                return arguments[0];
                            }));
            assertThat(bench.off("""
                    let T = Table.AddColumn(Table.FromList({1..5000}, each {_}, {"id"}), "v", each Ask([id]))
                    in Table.Group(T, {}, {{"sum", each List.Sum([v])}, {"rows", Table.RowCount}})[[rows]]""").rows()).containsExactly("5000");
            assertThat(calls).hasValue(0);
        }
    }

    private static String written(Bench bench, String query) {
        return Evaluation.run(() -> Literals.write(bench.value(query)));
    }
}
