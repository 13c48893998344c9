package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.EngineChoice;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unloaded values that several entities read. The first reader takes only their start, and then ends. */
class SharedValuesTest extends InWorkspace {
    private static final int READERS = 6;

    @ParameterizedTest
    @CsvSource({"H2, 1", "H2, 30", "DUCKDB, 1", "DUCKDB, 30"})
    void everyReaderGetsAllOfASharedValue(EngineChoice choice, int parallel) {
        engine = choice;
        atOnce = parallel;
        write(
                "orders.csv",
                "Id\n"
                        + IntStream.rangeClosed(1, 5000)
                                .mapToObj(id -> id + "\n")
                                .collect(Collectors.joining()));
        section(
                "Flow",
                "shared Orders = " + csv("File.Contents(\"orders.csv\")", "{\"Id\", Int64.Type}") + """
                ;
                Large = Table.SelectRows(Orders, each [Id] > 20);
                Ids = Large[Id];
                Parts = [Ids = Table.SelectRows(Orders, each [Id] > 30)[Id]];
                Count = let Held = Table.SelectRows(Orders, each [Id] > 40)[Id] in (all) => if all then List.Count(Held) else Held{0};
                shared First = #table({"N"}, {{Large{0}[Id] + Ids{0} + Parts[Ids]{0} + Count(false)}});
                """
                        + IntStream.range(0, READERS)
                                .mapToObj(
                                        ("shared R%d = Table.AddColumn(First, \"Counts\", each Text.Combine(List.Transform("
                                                        + "{Table.RowCount(Large), List.Count(Ids), List.Count(Parts[Ids]), Count(true)}, Text.From), \" \"));")
                                                ::formatted)
                                .collect(Collectors.joining()));
        refresh();
        for (int i = 0; i < READERS; i++) {
            assertThat(rows("SELECT * FROM R" + i)).containsExactly("114 \"4980 4980 4970 4960\"");
        }
    }

    @Test
    void aSharedTableIsReadOnlyAsFarAsItsReadersGo() {
        section("Flow", """
                Endless = Table.FromList(List.Generate(() => 1, each true, each _ + 1), each {_}, {"N"});
                shared Few = Table.FirstN(Endless, 3);
                shared More = Table.FirstN(Endless, 5000);""");
        refresh();
        assertThat(rows("SELECT (SELECT MAX(N) FROM Few), MAX(N) FROM More")).containsExactly("3 5000");
    }

    @Test
    void anErrorAmongSharedRowsIsNeverTheirEnd() {
        section("Flow", """
                Broken = Table.SelectRows(Table.FromList({1..9000}, each {_}, {"N"}), each [N] < 8000 or (error "late"));
                shared A = #table({"N"}, {{try Table.RowCount(Broken) otherwise -1}});
                shared B = Table.AddColumn(A, "Again", each try Table.RowCount(Broken) otherwise -2);""");
        refresh();
        assertThat(rows("SELECT * FROM B")).containsExactly("-1 -2");
    }
}
