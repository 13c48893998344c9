package io.millrace.mashup.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.Queries;
import io.millrace.mashup.source.Sources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs in a small JVM of its own, which ends at once if it really runs out of memory. */
class MemoryTest {
    private static final String ROWS = "Table.FromList({1..2000000000}, each {_, Text.From(_)}, {\"Id\", \"Name\"})";
    private static final List<String> GREEDY = List.of(
            "Table.Buffer(Rows)",
            "Table.Sort(Rows, \"Name\")",
            "Table.Distinct(Rows)",
            "Table.Group(Rows, \"Name\", {\"All\", each _})",
            "Table.Join(#table({\"Key\"}, {{1}}), \"Key\", Rows, \"Id\")",
            "Table.FromColumns({List.Sort(List.Generate(() => 0, each true, each _ + 1))})",
            "#table({\"A\"}, List.Accumulate({1..2000000000}, {}, (all, n) => {all, n}))",
            "Table.FromRecords(Json.Document(Binary.Combine({Text.ToBinary(\"[\")} & List.Repeat({Text.ToBinary(Text.Repeat(\"{\"\"a\"\":\"\"text\"\"},\", 1000))}, 2500))))");

    public static void main(String[] steps) {
        for (String step : steps) {
            String query = "let Rows = " + ROWS + ", Greedy = " + step + " in try Table.RowCount(Greedy) otherwise 0";
            try {
                System.out.println(Queries.evaluate(Sources.NONE, query));
            } catch (Fault fault) {
                System.out.println(fault.reason() + ": " + fault.describe().replace('\n', ' '));
            }
        }
    }

    @Test
    void stopsAStepThatHoldsTooMuchAndThenCarriesOn() throws IOException {
        List<String> steps = new ArrayList<>(GREEDY);
        steps.add("Table.SelectRows(Table.FirstN(Rows, 3000000), each [Name] <> \"7\")");

        List<String> outcomes = evaluateInSmallHeap(steps);

        assertThat(outcomes).hasSameSizeAs(steps).endsWith("2999999");
        assertThat(outcomes.subList(0, GREEDY.size()))
                .allSatisfy(outcome -> assertThat(outcome)
                        .startsWith("LIMIT: This step needs more than the limit of")
                        .containsPattern("step \\W?Greedy"));
    }

    private static List<String> evaluateInSmallHeap(List<String> steps) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+UseParallelGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                MemoryTest.class.getName()));
        command.addAll(steps);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .toList();
    }
}
