package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.EngineChoice;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where an incremental entity's sort cannot be restored, a query that depends on it fails, and no other does. */
class LostOrderTest extends InWorkspace {
    private static final String SOURCE =
            csv("File.Contents(\"s.csv\")", "{\"Ship\", Int64.Type}, {\"Day\", type date}, {\"N\", Int64.Type}");
    private static final String BY_FUNCTION = "Table.Sort(" + SOURCE + ", each -[N])";
    private static final String QUERIES = """
            Ships = #table({"Id"}, {{1}, {2}});
            Merged = Table.NestedJoin(Ships, "Id", Scans, "Ship", "All");
            Once = (rows) => Table.Distinct(rows, {"Ship"});
            Some = (rows) => Table.SelectRows(rows, each [N] > 1);
            Tools = [Once = Once, Some = Some];
            One = (value) => #table({"N"}, {{value}});
            shared Passed = Some(Scans);
            shared Rebuilt = Table.FromRecords(Table.ToRecords(Scans));
            shared ByShip = Table.Sort(Scans, "Ship");
            shared Totals = Table.Group(Scans, "Ship", {"N", each List.Sum([N])});
            shared Numbers = Scans[N];
            shared Loaded = Tools[Once];
            """;

    private static final List<String> DEPENDING = """
            Table.Distinct(Scans, {"Ship"})
            let Kept = Table.SelectRows(Passed, each [N] > 0), First = Table.FirstN(Kept, 2) in First
            Table.Group(Millrace.Entity("Flow", "Scans"), "Ship", {"N", each _{0}[N]})
            Once(Scans)
            Loaded(Scans)
            Tools[Once](Tools[Some](Scans))
            Function.Invoke(Once, {Scans})
            Table.Combine(List.Transform({Scans}, Once))
            Table.FirstN(Table.Combine({Scans, Scans}), 1)
            Table.FirstN(Scans & Scans, 1)
            Table.FirstN(if Table.IsEmpty(Ships) then Ships else Scans, 1)
            Table.FirstN((try Scans)[Value], 1)
            Table.FirstN(Table.ReverseRows(Scans), 1)
            Once(Table.Sort(Scans, "Ship"))
            Table.Group(Table.Sort(Scans, "Ship"), "Ship", {{"C", Table.RowCount}, {"N", each List.First([N])}})
            Table.Group(Scans, "Ship", {"N", each List.Sum([N])}, GroupKind.Local)
            Table.AddColumn(Ships, "N", (ship) => Table.SelectRows(Scans, each [Ship] = ship[Id]){0}[N])
            Table.AddColumn(Table.RenameColumns(Merged, {"All", "Its"}), "N", each Table.First([Its])[N])
            Table.TransformColumns(Merged, {"All", Table.FirstValue})
            Table.AggregateTableColumn(Merged, "All", {{"N", List.First, "N"}})
            Table.AddIndexColumn(Table.ExpandTableColumn(Merged, "All", {"N"}), "I")
            Table.Distinct(Table.Join(Ships, "Id", Scans, "Ship"), "Id")
            Table.Pivot(Table.AddColumn(Scans[[Ship], [N]], "A", each "N2"), {"N2"}, "A", "N", List.First)
            Table.FromColumns({Scans[N], {1..4}})
            Once(Rebuilt)
            Once(ByShip)
            One(Table.SelectRows(Table.Group(Scans, {"Ship", "Day"}, {"N", Table.RowCount}), each [Ship] = 1){0}[Day])
            One(Table.SelectRows(Table.Group(Scans, "Day", {"N", Table.RowCount}), each [Day] = Date.From([Day])){0}[Day])
            One(List.First(Numbers))
            One(Text.Combine(List.Transform(Scans[N], Text.From)))
            One(List.Accumulate(Scans[N], 0, (last, next) => next))
            One(Scans[N] = {4, 3, 2, 1})
            One(List.Generate(() => 0, each _ < 1, each _ + 1, each Scans{_}[N]){0})
            let Down = (rows, n) => if n = 0 then rows else @Down(Table.Skip(rows), n - 1) in Down(Scans, 1)
            Once(PowerPlatform.Dataflows(null){[Id = "Workspaces"]}[Data]{[workspaceName = "shop"]}[Data]{[dataflowName = "Flow"]}[Data]{[entity = "Scans"]}[Data])
            """.lines().toList();

    private static final List<String> INDEPENDENT = """
            Once(Table.Sort(Passed, {"N", Order.Descending}))
            Once(Table.Sort(Scans, {"Ship", {"Day", Order.Descending}}))
            Table.FirstN(Table.Sort(Table.Combine({Scans, Passed}), each [N]), 2)
            Tools[Some](Scans & Passed)
            Table.Distinct(Table.SelectColumns(Scans, {"Ship"}), {"Ship"})
            Table.AddColumn(Scans, "X", each List.First({[N]}))
            Table.AddColumn(Scans, "X", each Record.Field(_, "N") + Record.FieldCount(_))
            Table.AddIndexColumn(Table.RemoveColumns(Table.AddColumn(Merged, "N", each List.Max([All][N])), "All"), "I")
            Table.AggregateTableColumn(Table.FirstN(Merged, 1), "All", {{"N", List.Sum, "N"}})
            Table.ExpandTableColumn(Table.NestedJoin(Scans, "Ship", Ships, "Id", "S", JoinKind.FullOuter), "S", {"Id"})
            Table.ExpandTableColumn(Table.Group(Scans, "Ship", {"A", each Table.AddIndexColumn(Table.Sort(_, "Day"), "I")}), "A", {"N", "I"})
            Table.Group(Scans, "Ship", {{"C", Table.RowCount, Int64.Type}, {"N", each Table.Max(_, "Day")[N]}})
            Table.SelectRows(Ships, each List.Contains(List.Buffer(Numbers), [Id] + 3))
            Table.FromList(List.Distinct(Scans[Ship]), Splitter.SplitByNothing(), {"Ship"}, null, ExtraValues.Error)
            Table.Pivot(Table.AddColumn(Scans[[Ship], [N]], "A", each "N2"), {"N2"}, "A", "N", List.Sum)
            List.Accumulate({"Ship", "N"}, Scans, (rows, name) => Table.TransformColumns(rows, {name, each _ + 1}))
            One(Scans{[N = 3]}[Ship])
            Table.AddColumn(Ships, "N", (ship) => Table.SelectRows(Table.Buffer(Totals), each [N] > 0 and ship[Id] = [Ship]){0}?[N]?)
            let T = Table.Group(Scans, "Day", {"N", Table.RowCount}) in One(Table.SelectRows(T, each [Day] = #date(2024, 1, 5)){0}[N])
            let T = Table.TransformColumns(Totals, {"Ship", Text.From}) in One(Record.Field(Record.FromList(T[N], T[Ship]), "1"))
            Table.FromColumns({List.Difference(List.Distinct(Scans[N]), Ships[Id])})
            Table.FromColumns({Scans[Ship], Scans[N]})
            One(Text.Combine(List.Sort(List.Transform(Scans[N], Text.From))))
            """.lines().toList();

    @BeforeEach
    void writeScans() {
        engine = EngineChoice.DUCKDB;
        write("s.csv", "Ship,Day,N\n1,2024-01-05,1\n2,2024-01-06,2\n1,2024-02-05,3\n2,2024-03-09,4\n");
        write("Flow.yaml", "entities: {Scans: {incremental: {column: Day, store: 2 years, refresh: 1 month}}}");
    }

    private void define(String scans, List<String> readers) {
        section(
                "Flow",
                "shared Scans = " + scans + ";\n" + QUERIES
                        + IntStream.range(0, readers.size())
                                .mapToObj(i -> "shared R" + i + " = " + readers.get(i) + ";\n")
                                .collect(Collectors.joining()));
    }

    @Test
    void eachReaderThatDependsOnTheOrderFailsAtItsStep() {
        for (String reader : DEPENDING) {
            define(BY_FUNCTION, List.of(reader));
            assertThat(attempt().run().error())
                    .as(reader)
                    .contains("R0", "This step depends on the order", "Sort the rows in this query", "Flow.pq");
        }
    }

    @Test
    void theOthersGetTheRowsOfAnEntityThatIsStoredWhole() {
        define(BY_FUNCTION, INDEPENDENT);
        refresh();
        List<List<String>> fromPartitions = results();

        write("Flow.yaml", "");
        refresh(request("", true, null));
        assertThat(partitions("Scans")).hasSize(1);
        assertThat(fromPartitions).isEqualTo(results()).doesNotContain(List.of());
    }

    private List<List<String>> results() {
        return IntStream.range(0, INDEPENDENT.size())
                .mapToObj(i -> rows("SELECT * FROM R" + i).stream().sorted().toList())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Table.ReverseRows(%s)",
                "Table.Sort(Table.Sort(%s, each -[N]), \"Ship\")",
                "Table.FromRecords(Table.ToRecords(Table.Sort(%s, {\"N\", Order.Descending})))",
                "Table.FromRecords(List.Sort(Table.ToRecords(%s), each -[N]))"
            })
    void aSortThatIsHiddenByALaterStepIsLostToo(String scans) {
        define(scans.formatted(SOURCE), List.of("Once(Scans)"));
        assertThat(failure()).contains("This step depends on the order");
    }

    @Test
    void tablesInThatOrderAreNotStoredInCells() {
        define(BY_FUNCTION, List.of("Merged"));
        assertThat(failure()).contains("The column 'All' depends on the order");
    }

    @Test
    void soIsOneThatAnotherEntityMade() {
        define(
                "Table.FromRows(Table.ToRows(Whole), Value.Type(Whole)); shared Whole = Table.Sort(" + SOURCE
                        + ", \"N\")",
                List.of("Once(Scans)"));
        assertThat(failure()).contains("This step depends on the order");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Table.SelectRows(%s, each [N] >= List.Sort({3, 1}){0})",
                "Table.Join(%s, \"Ship\", Table.Sort(Ships, \"Id\"), \"Id\")",
                "Table.ExpandTableColumn(Table.NestedJoin(%s, \"Ship\", Whole, \"Id\", \"S\"), \"S\", {\"Id\"}); shared Whole = Table.Sort(Ships, \"Id\")"
            })
    void aSortOfSomethingElseFailsNoReader(String scans) {
        define(scans.formatted(SOURCE), List.of("Once(Scans)"));
        refresh();
        assertThat(rows("SELECT N FROM R0 ORDER BY N")).containsExactly("1", "2");
    }
}
