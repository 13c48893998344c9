package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.csv.CsvTable;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A CSV file that is read together with its types has the cells that the two steps give apart. */
class TypedCsvTest {
    private static final List<String> TYPES = List.of(
            "Int64.Type", "type number", "Currency.Type", "type datetime", "type date", "Int32.Type", "type text");
    private static final List<String> ODD = List.of(
            "",
            "-",
            "-0",
            "-0.0",
            ".5",
            "5.",
            "1.2.3",
            "1,5",
            "1.234,5",
            " 7",
            "1e3",
            "+1",
            "007",
            "n/a",
            "null",
            "2.5",
            "0.00005",
            "999999999999999",
            "9007199254740993",
            "-99999999999999",
            "12345678901.234",
            "0.1234567890123",
            "\"12\"",
            "\"1\"2",
            "\"a;b\"",
            "\"a\"\"b\"",
            "a\"b",
            "\"x\ny\"",
            "\"\"",
            "2023-02-29 10:00:00",
            "2024-02-29T23:59:59",
            "0000-01-01 00:00:00",
            "0001-01-01 00:00:00",
            "2024-01-01 24:00:00",
            "2024-13-01 00:00:00",
            "2024-01-01 10:60:00",
            "2024-01-01 10:00:6x",
            "2024-01-01_10:00:00",
            "2024-01-01 10:00:00.5",
            "3/4/2024",
            "2024-03-04");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"en-US, Csv, Ignore", "de-DE, None, Ignore", "fr-FR, Csv, Error", "en-US, None, List"})
    void everyCellIsAsItsTextWouldConvert(String culture, String quotes, String extra) {
        Random random = new Random((culture + extra).hashCode());
        StringBuilder text = new StringBuilder("a title\n");
        for (int row = 0; row < 9000; row++) {
            int width = random.nextInt(30) == 0 ? random.nextInt(10) : TYPES.size() + 1;
            text.append(IntStream.range(0, width)
                            .mapToObj(column -> field(random, column))
                            .collect(Collectors.joining(";")))
                    .append(List.of("\n", "\n", "\r\n", "\r").get(random.nextInt(4)));
        }
        String conversions = IntStream.range(0, TYPES.size())
                .mapToObj(i -> "{\"Column" + (i + 1) + "\", " + TYPES.get(i) + "}")
                .collect(Collectors.joining(", ", "{", "}"));
        try (Bench bench = new Bench(folder)) {
            bench.define("Text", TextValue.of(text.toString()));
            Evaluation.run(() -> {
                CsvTable csv = (CsvTable) bench.value(
                        "Csv.Document(Text, [Delimiter = \";\", Columns = 8, QuoteStyle = QuoteStyle.%s, ExtraValues = ExtraValues.%s])"
                                .formatted(quotes, extra));
                List<Lazy[]> fields = csv.fields()
                        .skip(1)
                        .map(each -> csv.options().extraValues().fit(List.copyOf(each), 8, TextValue.EMPTY))
                        .toList();
                bench.define("Fields", TableValue.of(Columns.numbered(8), fields));
                ConvertColumns step = (ConvertColumns)
                        bench.value("Table.TransformColumnTypes(Fields, " + conversions + ", \"" + culture + "\")");
                List<List<String>> apart = spelled(step.rows());
                List<List<String>> together = spelled(csv.rowsOf(step, 1));
                for (int row = 0; row < apart.size(); row++) {
                    assertThat(together.get(row))
                            .as("%s", Arrays.asList(fields.get(row)))
                            .isEqualTo(apart.get(row));
                }
                return assertThat(together.size()).isGreaterThan(8500).isEqualTo(apart.size());
            });
        }
    }

    private static String field(Random random, int column) {
        if (random.nextInt(25) == 0) {
            return ODD.get(random.nextInt(ODD.size()));
        }
        String whole = Long.toString(random.nextLong() >> (14 + random.nextInt(50)));
        return switch (column) {
            case 0, 5 -> whole;
            case 1, 2 -> whole + (random.nextBoolean() ? "." : ",") + random.nextInt(20_000);
            case 3 ->
                "%04d-%02d-%02d %02d:%02d:%02d"
                        .formatted(
                                1 + random.nextInt(9999),
                                1 + random.nextInt(12),
                                1 + random.nextInt(31),
                                random.nextInt(24),
                                random.nextInt(60),
                                random.nextInt(60));
            case 4 -> "2024-01-1" + random.nextInt(10);
            default -> "é" + random.nextInt(100);
        };
    }

    private static List<List<String>> spelled(Cursor<Lazy[]> rows) {
        return rows.map(row -> Arrays.stream(row)
                        .map(Lazy::attempt)
                        .map(cell -> cell instanceof Value value
                                ? Bench.spell(value)
                                : ((Lazy.Failed) cell).error().getMessage())
                        .toList())
                .toList();
    }

    @Test
    void eachStepStillHasItsRowCount() {
        try (Bench bench = new Bench(folder)) {
            Bench.Outcome outcome = bench.off("""
                    let Source = Csv.Document("title#(lf)n#(lf)1#(lf)2"), Skipped = Table.Skip(Source, 1), Named = Table.PromoteHeaders(Skipped),
                        Typed = Table.TransformColumnTypes(Named, {"n", Int64.Type}) in Typed""");
            assertThat(outcome.rows()).containsExactly("1", "2");
            assertThat(outcome.folding().steps())
                    .extracting(FoldReport.Step::rows)
                    .containsExactly(4L, 3L, 2L, 2L);
        }
    }
}
