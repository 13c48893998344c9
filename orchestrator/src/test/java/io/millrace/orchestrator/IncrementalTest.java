package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millrace.compute.EngineChoice;
import io.millrace.history.Folding;
import io.millrace.history.Outcome;
import io.millrace.history.Status;
import io.millrace.mashup.error.Refusal;
import io.millrace.orchestrator.plan.Progress;
import io.millrace.partitions.table.Partition;
import io.millrace.workspaces.DefinitionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class IncrementalTest extends InWorkspace {
    private static final String TYPES = "{\"Id\", Int64.Type}, {\"At\", type datetime}, {\"Changed\", Int64.Type}";
    private static final String ORDERS = csv("File.Contents(\"orders.csv\")", TYPES);
    private static final String MONTHS = "store: 3 months, refresh: 1 month";
    private static final String DETECTING = MONTHS + ", detectChanges: Changed";

    private void policy(String policy) {
        write("Flow.yaml", "entities: {Orders: {incremental: {column: At, " + policy + "}}}");
    }

    private void source(String... rows) {
        write("orders.csv", "Id,At,Changed\n" + String.join("\n", rows) + "\n");
    }

    private void load(String policy) {
        section("Flow", "shared Orders = " + ORDERS + ";");
        policy(policy);
        source(
                "0,2023-11-30T23:59:59,1",
                "1,2023-12-01,1",
                "2,2024-01-31T23:59:59.999,1",
                "3,2024-02-01,1",
                "4,2024-03-01,1",
                "5,2024-03-09,1");
        refresh();
    }

    private String ids() {
        return String.join(" ", rows("SELECT Id FROM Orders ORDER BY Id"));
    }

    @Test
    void historyOutlivesTheSourceUntilItLeavesTheWindow() {
        load(MONTHS);
        assertThat(partitions("Orders")).extracting(Partition::rows).containsExactly(1L, 1L, 1L, 2L);
        source("5,2024-03-09,1", "6,2024-04-01,1");
        on("2024-04-02");
        assertThat(made(refresh())).containsExactly("Orders 2024Q103", "Orders 2024Q204");
        assertThat(ids()).isEqualTo("2 3 5 6");
    }

    @Test
    void theRangeKeepsNoFunctionOutOfDuckDbAndSparesItTheOtherRows() {
        section("Flow", "shared Raw = " + ORDERS + ";" + """
                shared Orders = let
                    Added = Table.AddColumn(Raw, "Share", each List.First({Int64.From(12 / [Id])}), Int64.Type),
                    Kept = Table.RemoveColumns(Added, "Changed")
                in Kept;""");
        policy(MONTHS);
        // Enough rows for DuckDB to be chosen, as it is for users. The first lies outside the window, and would fail.
        source("0,2020-01-01,1", "4,2024-03-01,1\n".repeat(60_000) + "3,2024-02-01,1");

        assertThat(refresh().outcomes().stream().flatMap(outcome -> outcome.folding().steps().stream()))
                .filteredOn(step -> step.name().equals("Added"))
                .extracting(Folding.Step::runsOn)
                .containsOnly("duckdb");
        assertThat(rows("SELECT Share, COUNT(*) FROM Orders GROUP BY Share ORDER BY Share"))
                .containsExactly("3 60000", "4 1");
    }

    @ParameterizedTest
    @CsvSource({"1, SKIPPED", "2, COMPLETED"})
    void oneRowHasTheTimeSpentBeforeThePartitions(int changed, Status status) {
        section("Flow", "shared Orders = " + ORDERS + ";");
        policy(DETECTING);
        source("1,2023-12-01,1", "2,2024-02-01,1", "3,2024-03-01,1");
        refresh();
        source("3,2024-03-01," + changed, "2,2024-02-01," + changed, "1,2023-12-01,1");
        on("2024-03-11");
        MockClock clock = new MockClock();
        List<Instant> looks = new CopyOnWriteArrayList<>();
        Progress slowSource = new Progress() {
            @Override
            public void started(String work) {
                if (work.equals("Flow/Orders") && looks.isEmpty()) {
                    looks.add(home.clock().instant());
                    clock.add(Duration.ofMinutes(1));
                }
            }
        };
        List<Outcome> rows = new Refresher(
                        home, slowSource, () -> new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock), Duration.ZERO)
                .refresh(request("", false, null), cancellation)
                .outcomes();
        assertThat(rows)
                .hasSize(4)
                .filteredOn(row -> !Duration.ZERO.equals(row.figures().duration()))
                .singleElement()
                .satisfies(row -> {
                    assertThat(row.status()).isEqualTo(status);
                    assertThat(row.figures().duration()).hasMinutes(1);
                    assertThat(row.figures().start().toInstant()).isBeforeOrEqualTo(looks.get(0));
                    assertThat(row.figures().waitTime()).isNotNull();
                });
    }

    @Test
    void oldPeriodsMergeWithoutTheSource() {
        load("store: 1 year, refresh: 2 days");
        on("2024-04-03");
        refresh();
        source("9,2024-04-04,1");
        on("2024-04-04");
        assertThat(made(refresh())).contains("Orders 2024Q1");
        assertThat(labels("Orders"))
                .containsExactly("2023", "2024Q1", "2024Q20401", "2024Q20402", "2024Q20403", "2024Q20404");
        assertThat(ids()).isEqualTo("0 1 2 3 4 5 9");
    }

    @Test
    void todayIsThatOfTheSchedulesTimeZone() {
        now = Instant.parse("2024-03-31T13:00:00Z");
        load(MONTHS);
        assertThat(labels("Orders")).endsWith("2024Q103");
        write(
                "Flow.yaml",
                "schedule: {timeZone: Pacific/Auckland}\nentities: {Orders: {incremental: {column: At, " + MONTHS
                        + "}}}");
        refresh();
        assertThat(labels("Orders")).endsWith("2024Q204");
    }

    @Test
    void detectionReloadsARisenMaximumAnywhereAndAChangedCountOnlyInTheRefreshRange() {
        load(DETECTING);
        source("2,2024-01-31,2", "3,2024-02-01,1", "4,2024-03-01,1", "5,2024-03-09,1");
        assertThat(made(refresh())).containsExactly("Orders 2024Q101");
        source("4,2024-03-01,1");
        assertThat(made(refresh())).containsExactly("Orders 2024Q103");
        assertThat(ids()).isEqualTo("1 2 3 4");
    }

    @Test
    void detectionCanBeKeptToTheRefreshRange() {
        load(DETECTING + ", detectIn: refreshRange");
        source("7,2024-01-31,2", "4,2024-03-01,1", "5,2024-03-09,1");
        assertThat(made(refresh())).isEmpty();
    }

    @Test
    void warnsOfOneColumnInBothRoles() {
        load(MONTHS + ", detectChanges: At");
        assertThat(warnings).singleElement().asString().contains("both the partition column and the change column");
    }

    @Test
    void onePartitionOrEverythingCanBeReloaded() {
        load(MONTHS);
        source("7,2024-01-05,1", "8,2024-03-05,1");
        assertThat(made(refresh(request("", false, "2024Q101")))).containsExactly("Orders 2024Q101");
        assertThat(ids()).isEqualTo("1 3 4 5 7");
        assertThat(made(refresh())).as("the rest of the change is still seen").containsExactly("Orders 2024Q103");
        assertThatThrownBy(() -> refresh(request("", false, "2024Q1")))
                .hasMessageContainingAll("--partition", "2024Q102");
        refresh(request("", true, null));
        assertThat(ids()).isEqualTo("7 8");
    }

    @Test
    void aDryRunGivesThePlanWithReasonsAndChangesNothing() {
        load(DETECTING);
        source("2,2024-01-31,2", "4,2024-03-01,1");
        on("2024-04-02");
        assertThat(refresher().dryRun(request("", false, null), cancellation))
                .extracting(work -> work.partition() + " " + work.action() + ": " + work.reason())
                .containsExactly(
                        "2023Q412 Drop: It has left the store window.",
                        "2024Q101 Load: The latest Changed rose.",
                        "2024Q102 Skip: No change was detected.",
                        "2024Q103 Load: Its row count changed from 2 to 1.",
                        "2024Q204 Load: It is new.");
        assertThat(runs()).hasSize(1);
        assertThat(ids()).isEqualTo("1 2 3 4 5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {incremental: {column: At, store: 1 month, refresh: 1 month}}       | would discard 2 stored rows
            {incremental: {column: Changed, store: 3 months, refresh: 1 month}} | was partitioned by
            {}                                                                  | no longer has an incremental policy
            """)
    void aPolicyThatWouldDiscardHistoryIsRefused(String settings, String why) {
        load(MONTHS);
        write("Flow.yaml", "entities: {Orders: " + settings + "}");
        assertThatThrownBy(this::refresh)
                .isInstanceOfSatisfying(
                        DefinitionException.class,
                        refused -> assertThat(refused.describe()).contains(why, "--full"));
        assertThat(ids()).isEqualTo("1 2 3 4 5");
    }

    @Test
    void anEntityThatIsNoLongerDefinedKeepsItsHistory() {
        load(MONTHS);
        write("Flow.yaml", "");
        section("Flow", "shared Renamed = " + ORDERS + ";");
        refresh();
        assertThat(warnings).singleElement().asString().contains("its stored history is kept");
        assertThat(ids()).isEqualTo("1 2 3 4 5");
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "DUCKDB"})
    void anAddedColumnKeepsHistoryButARemovedOneNeedsConfirming(EngineChoice choice) {
        engine = choice;
        load("store: 1 year, refresh: 1 month");
        section("Flow", "shared Orders = Table.AddColumn(" + ORDERS + ", \"New\", each [Id] * 10, Int64.Type);");
        refresh();
        on("2024-04-30");
        refresh();
        on("2024-05-01");
        refresh();
        assertThat(labels("Orders")).contains("2024Q1");
        assertThat(rows("SELECT \"New\" FROM Orders ORDER BY Id"))
                .containsExactly("null", "null", "null", "null", "40", "50");

        section("Flow", "shared Orders = " + ORDERS + ";");
        assertThat(failure()).contains("'New' is gone", "--full");
        refresh(request("", true, null));
        assertThat(rows("SELECT * FROM Orders WHERE Id = 4")).containsExactly("4 #datetime(2024, 3, 1, 0, 0, 0) 1");
    }

    @Test
    void anUntypedColumnTakesItsTypeFromTheFirstRows() {
        section("Flow", "shared Orders = Table.AddColumn(" + ORDERS + ", \"Half\", each [Id] / 2);");
        policy(MONTHS);
        source();
        refresh();
        source("5,2024-03-09,1");
        refresh();
        assertThat(rows("SELECT Half FROM Orders")).containsExactly("2.5");
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "DUCKDB"})
    void partitionsShareAPlainTypeThatHoldsAllTheirValues(EngineChoice choice) {
        engine = choice;
        String halves = "shared Orders = Table.AddColumn(" + ORDERS + ", \"Half\", each [Id] / 2, %s);";
        section("Flow", halves.formatted("Int64.Type"));
        policy(MONTHS);
        source("2,2024-01-05,1", "4,2024-03-01,1");
        refresh();
        source("5,2024-03-09,1");
        refresh();
        assertThat(rows("SELECT Half FROM Orders ORDER BY Id")).containsExactly("1", "2.5");

        section("Flow", halves.formatted("Currency.Type"));
        refresh();
        assertThat(rows("SELECT Half FROM Orders ORDER BY Id")).containsExactly("1", "2.5");
        section("Flow", halves.replace("[Id] / 2", "\"x\"").formatted("type text"));
        assertThat(failure()).contains("'Half' changed from", "--full");
    }

    @Test
    void aPolicyOverTheCapIsRefusedBeforeAnyWork() {
        section("Flow", "shared Orders = " + ORDERS + ";");
        policy("store: 3 years, refresh: 200 days");
        assertThatThrownBy(this::refresh).hasMessageContainingAll("Flow.yaml:1", "'refresh: 8 months' would do");
        assertThat(runs()).isEmpty();
    }

    @Test
    void aSourceThatCannotFoldIsReadOnceForAllPartitions() throws IOException {
        try (WebSource web = new WebSource(path -> "Id,At,Changed\n1,2024-01-01,1\n2,2024-03-01,1\n")) {
            section("Flow", "shared Orders = " + csv(web.contents("\"all\""), TYPES) + ";");
            policy(DETECTING);
            assertThat(refresh().outcomes())
                    .hasSize(4)
                    .allMatch(outcome -> outcome.note().contains("read once"));
            assertThat(web.requests).hasSize(1);
        }
    }

    private void askingByMonth(WebSource web) {
        section(
                "Flow",
                "RangeStart = #datetime(1, 1, 1, 0, 0, 0); RangeEnd = #datetime(9999, 1, 1, 0, 0, 0); shared Orders = "
                        + csv(web.contents("DateTime.ToText(RangeStart, \"yyyy-MM-dd\")"), TYPES) + ";");
    }

    @Test
    void aFailedFirstLoadResumesFromItsFinishedPartitions() throws IOException {
        AtomicInteger answers = new AtomicInteger(3);
        try (WebSource web = new WebSource(
                day -> "Id,At,Changed\n" + (answers.getAndDecrement() > 0 ? 1 : "bad") + "," + day + ",1\n")) {
            askingByMonth(web);
            policy("store: 11 months, refresh: 1 month");
            atOnce = 1;
            List<String> finished = new ArrayList<>(made(attempt()));
            finished.remove("Orders 2024Q103");
            assertThat(finished).isNotEmpty();
            assertThatThrownBy(this::ids).isInstanceOf(Refusal.class);

            answers.set(1000);
            assertThat(made(refresh())).hasSize(12 - finished.size()).doesNotContainAnyElementsOf(finished);
            assertThat(rows("SELECT COUNT(DISTINCT \"At\"), COUNT(*) FROM Orders"))
                    .containsExactly("12 12");
        }
    }

    @Test
    void theNumberAtOnceCanBeSetLower() throws IOException {
        AtomicInteger reading = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        try (WebSource web = new WebSource(day -> {
            most.accumulateAndGet(reading.incrementAndGet(), Math::max);
            Thread.sleep(50);
            reading.decrementAndGet();
            return "Id,At,Changed\n1," + day + ",1\n";
        })) {
            askingByMonth(web);
            policy("store: 11 months, refresh: 1 month");
            atOnce = 2;
            assertThat(made(refresh())).hasSize(12);
            assertThat(most.get()).isLessThanOrEqualTo(2);
        }
    }

    @Test
    void aComputedEntityRecomputesOnlyThePartitionsWhoseInputChanged() {
        load(DETECTING);
        section("Model", """
                shared Link = Millrace.Entity("Flow", "Orders");
                shared RowWise = Table.AddColumn(Link, "Twice", each [Changed] * 2, Int64.Type);
                shared Share = Table.AddColumn(Link, "Of", each Table.RowCount(Link), Int64.Type);
                """);
        String policy = "{incremental: {column: At, " + MONTHS + "}}";
        write("Model.yaml", "entities: {RowWise: " + policy + ", Share: " + policy + "}");
        refresh();
        source("2,2024-01-31,2", "4,2024-03-01,1", "5,2024-03-09,1");
        assertThat(made(refresh()))
                .containsExactly(
                        "Orders 2024Q101",
                        "RowWise 2024Q101",
                        "Share 2023Q412",
                        "Share 2024Q101",
                        "Share 2024Q102",
                        "Share 2024Q103");
        assertThat(rows("SELECT Twice FROM RowWise WHERE Id = 2")).containsExactly("4");
    }

    @Test
    void anExportWithAPolicyAndACanaryRunsUnchanged() throws IOException {
        Files.createDirectories(folder);
        try (InputStream export = getClass().getResourceAsStream("/incremental-export.json")) {
            Files.copy(export, folder.resolve("Sales.json"));
        }
        write("workspace.yaml", "map: {'C:\\Exports': .}");
        String header = "OrderId,OrderDate,ModifiedAt\n9,,2018-01-01\n";
        write(
                "orders.csv",
                header + "1,2015-01-01,2015-01-02\n2,2018-08-15T23:59:59,2018-08-16\n3,2018-08-16,2018-08-16\n");
        on("2018-08-16");
        assertThat(made(refresh()))
                .hasSize(21)
                .startsWith(
                        "Orders 2015",
                        "Orders 2016",
                        "Orders 2017",
                        "Orders 2018Q1",
                        "Orders 2018Q2",
                        "Orders 2018Q307",
                        "Orders 2018Q30801")
                .endsWith("Orders 2018Q30815");
        assertThat(rows("SELECT OrderId FROM Orders ORDER BY 1")).containsExactly("1", "2");
        assertThat(warnings).singleElement().asString().contains("1 row has no value in 'OrderDate'");

        write(
                "orders.csv",
                header + "11,2015-01-01,2018-08-17\n12,2018-08-15T23:59:59,2018-08-17\n3,2018-08-16,2018-08-16\n");
        on("2018-08-17");
        assertThat(made(refresh()))
                .as("an export looks only in the refresh range")
                .containsExactly("Orders 2018Q30815", "Orders 2018Q30816");
        assertThat(rows("SELECT OrderId FROM Orders ORDER BY 1")).containsExactly("1", "3", "12");
    }
}
