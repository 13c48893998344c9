package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.csv.CsvTable;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that the mashup engine spreads over the cores gives the rows and the errors of one thread. */
@Tag("servers")
class EveryCoreTest {
    private static final String TABLE = """
            let Slow = (n) => List.Sum(List.Transform({1..10}, each _ * n)) / 55,
                T = Table.FromList({1..12000}, each {_}, {"id"})
            in\s""";

    @TempDir
    Path folder;

    private Bench bench;

    @BeforeEach
    void open() {
        bench = new Bench(folder);
    }

    @AfterEach
    void close() {
        bench.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "QuoteStyle = QuoteStyle.Csv",
                "QuoteStyle = QuoteStyle.None",
                "QuoteStyle = QuoteStyle.Csv, CsvStyle = CsvStyle.QuoteAlways",
                "Delimiter = \"a,\""
            })
    void csvIsCutOnlyBetweenRows(String options) {
        Random random = new Random(options.hashCode());
        List<String> pieces = List.of("a", "é", ",", ",", "\n", "\n", "\r\n", "\r", "\"", "\"\"", ",\"x\ny\"");
        String text = Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
                .limit(300_000)
                .collect(Collectors.joining());
        bench.define("Text", TextValue.of(text + "\n" + "long".repeat(50_000) + "\nlast,\"open"));
        Evaluation.run(() -> {
            CsvTable csv = (CsvTable) bench.value("Csv.Document(Text, [Columns = 3, " + options + "])");
            List<List<String>> inTurn = csv.fields()
                    .map(fields -> IntStream.range(0, 3)
                            .mapToObj(i -> i < fields.size() ? fields.get(i).asText() : "")
                            .toList())
                    .toList();
            assertThat(inTurn.size()).isGreaterThan(20_000);
            return assertThat(csv.rows()
                            .map(row -> Arrays.stream(row)
                                    .map(Lazy::force)
                                    .map(Value::asText)
                                    .toList())
                            .toList())
                    .isEqualTo(inTurn);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Table.SelectRows(T, each Number.Mod(Slow([id]), 3) = 0)",
                "Table.SelectRows(T, each if Slow([id]) > 9000 then error Text.From([id]) else true)",
                "Table.SelectRows(Table.SelectRows(T, each if [id] = 9002 then error \"later\" else true), each if Slow([id]) = 9001 then error \"first\" else true)",
                "Table.Group(Table.AddColumn(T, \"k\", each Number.Mod(Slow([id]) * 7, 5000)), \"k\", {\"ids\", each Text.Combine(List.Transform([id], Text.From), \" \")})",
                "Table.TransformColumnTypes(Table.TransformColumns(T, {\"id\", each Date.ToText(Date.From(_), \"d MMMM yyyy\")}), {\"id\", type date})"
            })
    void aStepKeepsItsOrderAndItsFirstError(String step) {
        assertAsOnOneThread(TABLE + step);
    }

    @Test
    void aFilterLooksAtNoRowBeyondThoseThatAreWanted() {
        AtomicInteger calls = new AtomicInteger();
        bench.define(
                "Count",
                FunctionValue.of(
                        Evaluation.run(() -> bench.value("(n) => n").type()),
                        arguments -> LogicalValue.of(calls.incrementAndGet() > 0)));
        assertThat(bench.off(TABLE + "Table.FirstN(Table.SelectRows(T, each Count(Slow([id]))), 9000)")
                        .rows())
                .hasSize(9000);
        assertThat(calls).hasValue(9000);
    }

    @Test
    void separateFilesComeInTheirOrderUpToTheFirstThatFails() throws IOException {
        Path days = Files.createDirectories(folder.resolve("days"));
        for (int day = 10; day < 30; day++) {
            Files.writeString(days.resolve(day + ".csv"), "n\n" + (day + "\n").repeat(day == 14 ? 30_000 : day % 3));
        }
        String query =
                "Table.ExpandTableColumn(Table.AddColumn(Folder.Files(\"days\"), \"rows\", each Table.SelectRows(Table.PromoteHeaders(Csv.Document([Content])), (row) => %s))[[Name], [rows]], \"rows\", {\"n\"})";
        assertThat(assertAsOnOneThread(query.formatted("true")).rows()).hasSizeGreaterThan(30_000);
        assertThat(assertAsOnOneThread(query.formatted("row[n] < \"20\" or (error row[n])"))
                        .failure())
                .contains("20");
    }

    /** The last item's number decides the column's type. The other texts look like the start of an item, or spoil the document. */
    @ParameterizedTest
    @ValueSource(strings = {"null", "[{\"n\": 1}, {\"n\": 2}]", "01"})
    void aJsonArrayIsCheckedInParts(String inner) throws IOException {
        String item = "{\"n\": 1, \"text\": \"" + "é".repeat(400) + "\", \"inner\": %s},\n";
        String text = "[" + item.formatted("null").repeat(3000)
                + item.formatted(inner).repeat(3000) + "{\"n\": 0.5, \"late\": true}]\n";
        Files.writeString(folder.resolve("items.json"), text);
        bench.define("Text", TextValue.of(text));
        String query = "Table.FromRecords(Json.Document(%s), {\"n\", \"late\"}, MissingField.UseNull)";

        Bench.Outcome expected = bench.off(query.formatted("Text"));
        Bench.Outcome actual = bench.on(EngineChoice.DUCKDB, query.formatted("File.Contents(\"items.json\")"));

        assertThat(actual.failure()).isEqualTo(expected.failure());
        assertThat(actual.rows()).isEqualTo(expected.rows());
        assertThat(actual.foldedWholeOn(Target.DUCKDB)).isEqualTo(!inner.equals("01"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "\uFEFF{\"total\": 1, \"value\": %s, \"next\": null}"})
    void aJsonArrayThatIsReadInPiecesKeepsEveryItemInOrder(String document) throws IOException {
        String items = IntStream.range(0, 12_000)
                .mapToObj(n -> "{\"n\": " + n + ", \"text\": \"" + "é]".repeat(250) + "\"}")
                .collect(Collectors.joining(" ,\r\n", "[ ", " ]"));
        Files.writeString(folder.resolve("items.json"), document.formatted(items));

        Bench.Outcome outcome = bench.on(
                EngineChoice.DUCKDB,
                "let J = Json.Document(File.Contents(\"items.json\")) in Table.FromRecords(if J is list then J else J[value], {\"n\"})");

        assertThat(outcome.rows())
                .isEqualTo(
                        IntStream.range(0, 12_000).mapToObj(Integer::toString).toList());
        assertThat(outcome.explanation()).containsPattern("read_json\\(\\['[^']+', '");
    }

    private Bench.Outcome assertAsOnOneThread(String query) {
        Bench.Outcome expected = bench.unfolded(query, false);
        Bench.Outcome actual = bench.off(query);
        assertThat(actual.failure()).isEqualTo(expected.failure());
        assertThat(actual.rows()).isEqualTo(expected.rows());
        assertThat(actual.rows().isEmpty()).isEqualTo(query.contains("error"));
        return actual;
    }
}
