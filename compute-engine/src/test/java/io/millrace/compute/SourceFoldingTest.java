package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.Evaluation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only real databases have: their own types, collations, relationships and indexes. */
@Tag("servers")
class SourceFoldingTest {
    private static final String NAMES =
            "INSERT INTO names VALUES (1, 'ana', 'a', 12345678901234567891), (2, 'Ana', 'a ', 12345678901234567892), (3, NULL, NULL, 1), (4, 'Bo', 'b', 1)";

    private static SourceArena postgres;
    private static SourceArena mariaDb;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        postgres = SourceArena.postgres(Files.createDirectory(folder.resolve("postgres")));
        postgres.server().execute("""
                CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                CREATE TABLE people (id int PRIMARY KEY, name varchar(20) COLLATE anycase, code char(4), extra jsonb);
                CREATE TABLE orders (id bigint, person smallint REFERENCES people, placed timestamptz, total numeric, paid money);
                INSERT INTO people VALUES (1, 'ana', 'a', '{}'), (2, 'Ana', 'a ', NULL), (3, NULL, NULL, '[1]');
                INSERT INTO orders VALUES (1, 1, '2024-01-31 23:30+00', 1.5, 1), (2, 2, '2024-02-01 00:30+01', 0.12345678901234567890, 2.5),
                    (3, NULL, NULL, NULL, NULL), (4, 1, '2024-02-01 00:00+00', 7, 0);
                CREATE TABLE names (id int, name varchar(20) COLLATE anycase, code char(4), total numeric(20, 0));
                """ + NAMES);
        mariaDb = SourceArena.mariaDb(Files.createDirectory(folder.resolve("mariadb")));
        mariaDb.server()
                .execute(
                        "CREATE TABLE people (id int PRIMARY KEY, name varchar(20), code char(4), extra enum('x', 'y'))");
        mariaDb.server()
                .execute(
                        "INSERT INTO people VALUES (1, 'ana', 'a', 'x'), (2, 'Ana ', 'A', NULL), (3, NULL, NULL, 'y')");
        mariaDb.server()
                .execute(
                        "CREATE TABLE orders (id bigint, person int, placed datetime, total decimal(30, 20), paid float, FOREIGN KEY (person) REFERENCES people (id))");
        mariaDb.server()
                .execute(
                        "INSERT INTO orders VALUES (1, 1, '2024-01-31 23:30', 1.5, 0.1), (2, 2, '0000-00-00', 0.1234567890123456789, 2.5), (3, NULL, NULL, NULL, NULL), (4, 1, '2024-02-01', 7, 0)");
        mariaDb.server()
                .execute("CREATE TABLE names (id int, name varchar(20), code char(4), total decimal(20, 0));" + NAMES);
        for (SourceArena arena : List.of(postgres, mariaDb)) {
            arena.name("People", "people");
            arena.name("Names", "names");
            arena.name("Orders", "orders");
        }
    }

    @AfterAll
    static void stop() {
        postgres.close();
        mariaDb.close();
    }

    private static Bench.Outcome same(SourceArena arena, String query) {
        Bench.Outcome folded = arena.folded(query, false);
        assertThat(folded.failure()).isEmpty();
        assertThat(folded.sortedRows())
                .as(folded.explanation())
                .isNotEmpty()
                .isEqualTo(arena.unfolded(query, false).sortedRows());
        return folded;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "People",
                "Table.SelectRows(People, each [name] = \"ana\")",
                "Table.SelectRows(People, each [code] <> \"a\")",
                "Table.Group(People, \"name\", {\"rows\", Table.RowCount, Int64.Type})",
                "Table.Skip(Table.Sort(People, \"id\"), 1)",
                "Table.SelectRows(Orders, each DateTime.From([placed]) < #datetime(2024, 2, 1, 0, 0, 0))",
                "Table.Group(Orders, \"person\", {\"last\", each List.Max([placed])})",
                "Table.ExpandTableColumn(Table.NestedJoin(Orders, \"person\", People, \"id\", \"p\", JoinKind.LeftOuter), \"p\", {\"name\", \"extra\"})[[id], [total], [paid], [name], [extra]]"
            })
    void foldsWholeAndGivesWhatMDoes(String query) {
        for (SourceArena arena : List.of(postgres, mariaDb)) {
            Bench.Outcome folded = same(arena, query);
            assertThat(folded.foldedWholeOn(Target.SOURCE))
                    .as(folded.explanation())
                    .isTrue();
        }
    }

    @Test
    void aStatementThatTheDatabaseRefusesIsExplainedInItsOwnWords() throws Exception {
        postgres.server().execute("CREATE TABLE huge AS SELECT CAST(1e200 AS float8) AS n");
        postgres.name("Huge", "huge");

        Bench.Outcome folded = same(postgres, "Table.AddColumn(Huge, \"x\", each [n] * [n])");

        assertThat(folded.folding().steps()).singleElement().satisfies(step -> {
            assertThat(step.reason()).contains("overflow");
            assertThat(step.advice()).isEmpty();
        });
    }

    @Test
    void aRelationshipSurvivesAFoldedFilter() {
        Bench.Outcome folded = same(
                postgres,
                "let Some = Table.SelectRows(Orders, each [id] > 1), Named = Table.ExpandRecordColumn(Some, \"public.people\", {\"name\"}) in Named");

        assertThat(folded.folding().sql()).singleElement().asString().contains("WHERE");
    }

    @Test
    void aDecimalWithMoreDigitsThanADoubleIsComparedInM() {
        for (SourceArena arena : List.of(postgres, mariaDb)) {
            assertThat(same(arena, "Table.SelectRows(Orders, each [total] > 0.1)")
                            .folding()
                            .notes())
                    .isEmpty();
            assertThat(same(arena, "Table.SelectRows(Orders, each [total] = [total])")
                            .folding()
                            .notes())
                    .singleElement()
                    .asString()
                    .contains("gave up");
        }
    }

    /** Each query runs over the tables, over tables that entities share, and after a filter whose fold gives up. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Table.SelectRows(P, each [name] = "ANA")[[id]]                                        | 1; 2
            Table.SelectRows(P, each [name] <> "ANA")[[id]]                                       | 3; 4
            Table.SelectRows(P, each [code] = "a")[[id]]                                          | 1; 2
            Table.SelectRows(P, each [name] < "B" and [id] > 0)[[id]]                             | 1; 2
            Table.SelectRows(P, each List.Contains({"BO", null}, [name]))[[id]]                   | 3; 4
            Table.SelectRows(P, each List.Contains(Many, [name]))[[id]]                           | 4
            Table.SelectRows(P, each [name] = "ANA" and Text.Proper([name]) <> "x")[[id]]         | 1; 2
            Table.Group(P, "name", {"n", Table.RowCount})[[n]]                                    | 1; 1; 2
            Table.Group(P, "name", {"n", each List.Product([id])})[[n]]                           | 2; 3; 4
            Table.Group(Table.ReplaceValue(P, null, "BO", Replacer.ReplaceValue, {"name"}), "name", {"n", Table.RowCount})[[n]] | 2; 2
            Table.Group(Table.Combine({P[[name]], P[[name]]}), "name", {"n", Table.RowCount})[[n]] | 2; 2; 4
            Table.Group(Table.Distinct(P, "name"), {}, {"n", Table.RowCount})                     | 3
            Table.FirstN(Table.Sort(Table.SelectRows(P, each [id] <> 1), {{"name", Order.Descending}}), 1)[[id]] | 4
            Table.ExpandTableColumn(Table.NestedJoin(P, "name", P, "name", "p"), "p", {"id"}, {"other"})[[other]] | 1; 1; 2; 2; 3; 4
            Table.AddColumn(Table.NestedJoin(P, "name", P, "name", "p"), "n", each List.Product([p][id]))[[n]] | 2; 2; 3; 4
            Table.SelectRows(Table.Buffer(P), each [name] = "ana")[[id]]                          | 1
            Table.SelectRows(Table.AddIndexColumn(P, "x"), each [name] = "ana")[[id]]             | 1
            Table.SelectRows(P, each [name] & "" = "ana")[[id]]                                   | 1
            """)
    void textComparesByTheSourcesCollationHoweverTheStepRuns(String query, String expected) {
        for (SourceArena arena : List.of(postgres, mariaDb)) {
            Bench bench = arena.bench();
            bench.define(
                    "Shared",
                    Evaluation.run(() -> bench.engine(EngineChoice.DUCKDB)
                            .shared(bench.value("Names").asTable())));
            for (String table : List.of("Names", "Shared", "Table.SelectRows(Names, each [total] = [total])")) {
                String whole =
                        "let Many = List.Transform({1..3000}, Text.From) & {\"BO\"}, P = " + table + " in " + query;
                for (Bench.Outcome outcome : List.of(
                        bench.off(whole), bench.on(EngineChoice.H2, whole), bench.on(EngineChoice.DUCKDB, whole))) {
                    assertThat(outcome.sortedRows())
                            .as(whole + outcome.explanation())
                            .containsExactly(expected.split("; "));
                }
            }
        }
    }

    @Test
    void searchingTextFollowsMariaDbsCollation() {
        assertThat(same(
                                mariaDb,
                                "Table.SelectRows(Names, each Text.StartsWith([name], \"AN\") and not Text.Contains([name], \"%\"))[[id]]")
                        .sortedRows())
                .containsExactly("1", "2");
    }

    @Test
    void longKeysKeepAllTheirDigitsAndLinksAreLeftOut() {
        Bench.Outcome stored = postgres.folded("Orders", false);
        assertThat(stored.columns())
                .extracting(StoredColumn::name)
                .containsExactly("id", "person", "placed", "total", "paid");
        assertThat(postgres.folded("Table.Distinct(Names[[total]])", false).sortedRows())
                .hasSize(3)
                .contains("12345678901234567891", "12345678901234567892");
    }

    @Test
    void theSqlForManyReplacementsStaysSmallAtTheSource() throws Exception {
        String replaced =
                "Table.SelectRows(List.Accumulate({1..%d}, Orders[[id]], (table, k) => Table.ReplaceValue(table, k + 1, k + 2, Replacer.ReplaceValue, {\"id\"})), each [id] > 1)";
        for (SourceArena arena : List.of(postgres, mariaDb)) {
            Bench.Outcome folded = same(arena, replaced.formatted(40));
            assertThat(folded.foldedWholeOn(Target.SOURCE))
                    .as(folded.explanation())
                    .isTrue();
            assertThat(same(arena, replaced.formatted(300)).sortedRows()).containsExactly("302", "302", "302");
        }
    }

    @Test
    void valuesAreBoundAndNeverPartOfTheStatement() {
        Bench.Outcome folded = same(postgres, "Table.SelectRows(People, each [name] <> \"x'; DROP TABLE people; --\")");

        assertThat(folded.folding().sql().get(0).split("\n-- with ")[0])
                .contains("?")
                .doesNotContain("DROP");
    }

    @Test
    void anEngineTakesOverWhereTheSourceStops() {
        postgres.bench().store("Regions", "#table(type table [person = Int64.Type, region = text], {{1, \"North\"}})");

        Bench.Outcome merged = postgres.bench().on(EngineChoice.DUCKDB, """
                let Some = Table.SelectRows(Orders, each [id] < 3),
                    Merged = Table.NestedJoin(Some, "person", Regions, "person", "r", JoinKind.Inner),
                    Named = Table.ExpandTableColumn(Merged, "r", {"region"})[[id], [region]]
                in Named""");

        assertThat(merged.rows()).containsExactly("1, \"North\"");
        assertThat(merged.targets()).containsExactly(Target.SOURCE, Target.DUCKDB, Target.DUCKDB);
        assertThat(merged.folding().sql().get(0)).contains("WHERE").doesNotContain("total");
    }

    /** Odd is a function that no database has. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Table.SelectRows(Orders, each Odd([id]) and [id] < 3)",
                "Table.SelectRows(Orders, each List.AnyTrue(List.Transform({[id]}, each _ > 0)) and [total] = 1.5)",
                "Table.SelectRows(Table.SelectRows(Orders, each Odd([id])), each DateTime.From([placed]) >= #datetime(2024, 1, 31, 23, 30, 0) or [placed] = null)",
                "Table.SelectRows(Table.AddColumn(Table.RenameColumns(Orders, {\"id\", \"n\"}), \"x\", each Odd([n])), each [n] <> 2)",
                "Table.SelectRows(Table.TransformColumnTypes(Table.AddColumn(Orders, \"x\", each Odd([id])), {{\"placed\", type date}, {\"total\", Int64.Type}}), each [placed] = #date(2024, 1, 31) and [total] >= 2)",
                "Table.SelectRows(Table.Combine({Orders, Table.AddColumn(Orders, \"x\", each Odd([id]))}), each Date.Year([placed]) = 2024)",
                "Table.SelectRows(Table.ExpandTableColumn(Table.NestedJoin(Orders, \"person\", #table({\"p\", \"r\"}, {{1, 2}}), \"p\", \"m\"), \"m\", {\"r\"}), each List.Contains({1, null}, [person]))",
                "Table.SelectRows(People, each Odd([id]) and Text.StartsWith([name], \"A\") and Text.Contains([code], \"\"))",
                "Table.SelectRows(People, each Odd([id]) and [name] = \"ana\")"
            })
    void thePartOfAFilterThatCanFoldDoes(String query) {
        String whole = "let Odd = (n) => List.Product({n}) <> 9 in " + query;
        for (SourceArena arena : List.of(postgres, mariaDb)) {
            for (Bench.Outcome outcome :
                    List.of(same(arena, whole), arena.bench().on(EngineChoice.DUCKDB, whole))) {
                assertThat(outcome.sortedRows())
                        .isEqualTo(arena.unfolded(whole, false).sortedRows());
                assertThat(outcome.folding().sql())
                        .as(outcome.explanation())
                        .filteredOn(sql -> sql.matches("(?s).*FROM \\S+\\.\\S(orders|people).*"))
                        .isNotEmpty()
                        .allMatch(sql -> sql.contains("WHERE"));
            }
        }
    }

    @Test
    void aFilterIsNotSentPastAStepThatChangesItsColumnOrCountsRows() {
        for (String step : List.of(
                "Table.TransformColumns(Orders, {\"id\", each List.Product({_, 10})})",
                "Table.AddIndexColumn(Table.Sort(Table.AddColumn(Orders, \"x\", each List.Product({[id]})), \"x\"), \"i\")")) {
            same(postgres, "Table.SelectRows(" + step + ", each [id] > 3)");
        }
    }

    @Test
    void stepsFoldOnTopOfANativeQueryThatAllowsIt() {
        for (SourceArena arena : List.of(postgres, mariaDb)) {
            arena.define(
                    "Own",
                    "Value.NativeQuery(Db, \"SELECT id, '?' AS mark FROM orders WHERE id <> @n -- last;\", [n = 2], [EnableFolding = true])");
            Bench.Outcome folded = same(
                    arena,
                    "Table.SelectRows(Table.Join(Own, \"id\", Table.RenameColumns(Own[[id]], {\"id\", \"k\"}), \"k\"), each [id] > 1)");
            assertThat(folded.sortedRows()).containsExactly("3, \"?\", 3", "4, \"?\", 4");
            assertThat(folded.foldedWholeOn(Target.SOURCE))
                    .as(folded.explanation())
                    .isTrue();
            assertThat(folded.folding().sql()).singleElement().asString().contains("JOIN");
        }
        postgres.define("Shown", "Value.NativeQuery(Db, \"SHOW TimeZone\", null, [EnableFolding = true])");
        assertThat(same(postgres, "Shown").rows()).containsExactly("\"UTC\"");
    }
}
