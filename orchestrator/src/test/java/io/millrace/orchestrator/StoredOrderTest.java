package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.EngineChoice;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rows that their author sorted are stored in M's order, whatever step follows. */
class StoredOrderTest extends InWorkspace {
    private static final String ROWS = """
            shared Rows = #table(type table [K = Int64.Type, N = Int64.Type], List.Transform({1..60}, each {Number.Mod(_ * 5, 7), _}));
            """;

    @BeforeEach
    void useDuckDb() {
        engine = EngineChoice.DUCKDB;
    }

    @Test
    void aSortInsideOrBeforeAGroupReachesStorage() {
        String queries = ROWS + """
                shared Sorted = Table.Sort(Rows, {"N", Order.Descending});
                shared Inside = Table.ExpandTableColumn(Table.Group(Rows, "K", {"A", each Table.Sort(_, {"N", Order.Descending})}), "A", {"N"});
                shared Top = Table.ExpandTableColumn(Table.Group(Rows, "K", {"A", each Table.MaxN(_, "N", 3)}), "A", {"N"});
                shared Before = Table.ExpandTableColumn(Table.Group(Table.Sort(Rows, {"K", Order.Descending}), "K", {{"S", each List.Sum([N])}, {"A", each _}}), "A", {"N"});
                shared Later = Table.Group(Sorted, "K", {"N", each List.Sum([N])});""";
        section("Flow", queries);
        refresh();
        List<List<String>> folded = stored();

        write("Flow.yaml", "computeEngine: off");
        assertThat(made(refresh())).hasSize(6);
        assertThat(folded).isEqualTo(stored());
    }

    @Test
    void aSortInAnotherWorkspaceOrdersALaterGroup() {
        section("Flow", ROWS + """
                shared Sorted = Table.Sort(Rows, {"K", Order.Descending});
                shared Some = Table.SelectRows(Sorted, each [N] > 0);""");
        refresh();
        folder = root.resolve("reports");
        section("Report", """
                shared Linked = Millrace.Entity("Flow", "Some", "shop");
                shared Direct = Table.Group(Millrace.Entity("Flow", "Some", "shop"), "K", {"N", Table.RowCount});
                shared Later = Table.Group(Linked, "K", {"N", Table.RowCount});""");
        refresh();

        assertThat(List.of(rows("SELECT K FROM Direct"), rows("SELECT K FROM Later")))
                .containsOnly(List.of("6", "5", "4", "3", "2", "1", "0"));
    }

    private List<List<String>> stored() {
        return List.of("Inside", "Top", "Before", "Later").stream()
                .map(entity -> rows("SELECT K, N FROM \"" + entity + "\""))
                .toList();
    }

    @Test
    void aRefreshOfTheWholeWorkspaceGivesANewDataflowTheOrderThatItNeeds() {
        section("Flow", ROWS + "shared Groups = Table.Group(Rows, \"K\", {\"N\", Table.RowCount});");
        refresh();
        section("Late", "shared Numbered = Table.AddIndexColumn(Millrace.Entity(\"Flow\", \"Groups\"), \"I\");");

        assertThat(made(refresh())).containsExactly("Groups", "Numbered");
        assertThat(rows("SELECT K FROM Numbered ORDER BY I")).containsExactly("5", "3", "1", "6", "4", "2", "0");
    }
}
