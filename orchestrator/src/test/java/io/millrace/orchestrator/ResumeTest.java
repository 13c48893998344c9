package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.history.Outcome;
import io.millrace.history.Run;
import io.millrace.history.Status;
import io.millrace.orchestrator.job.RunResult;
import io.millrace.orchestrator.plan.RefreshRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the next refresh takes over from one that did not complete. */
class ResumeTest extends InWorkspace {
    private static final String READ = csv("File.Contents(\"%s.csv\")", "{\"N\", Int64.Type}");

    private static String last(String input) {
        return "shared Last = Table.AddColumn(" + input + ", \"Sum\", each [N] + " + READ.formatted("last")
                + "{0}[N]);";
    }

    private RunResult refresh(boolean resume, boolean full) {
        return refresh(new RefreshRequest(folder, options().with(options -> {
            options.resume = resume;
            options.full = full;
        })));
    }

    @Test
    void onlyTheLastOfTwoHundredEntitiesIsEvaluatedAgain() {
        write("a.csv", "N\n1\n");
        section(
                "Flow",
                "shared E0 = " + READ.formatted("a") + ";"
                        + IntStream.range(1, 199)
                                .mapToObj(i -> "shared E%d = Table.SelectRows(E%d, each [N] > 0);".formatted(i, i - 1))
                                .collect(Collectors.joining())
                        + last("E198"));
        Run failed = attempt().run();
        assertThat(failed.error()).contains("Last");
        write("last.csv", "N\n2\n");
        assertThat(refresher().dryRun(request("", false, null), cancellation))
                .filteredOn(work -> !work.action().equals("Resume"))
                .extracting(PlannedWork::entity)
                .containsExactly("Flow/Last");

        RunResult resumed = refresh();
        assertThat(made(resumed)).containsExactly("Last");
        assertThat(resumed.outcomes())
                .filteredOn(outcome -> outcome.note().startsWith("Resumed from run " + failed.id()))
                .hasSize(199);
        assertThat(rows("SELECT \"Sum\", (SELECT N FROM E100) FROM Last")).containsExactly("3 1");
        assertThat(made(refresh())).isEmpty();
        assertThat(home.path().resolve("workspaces/shop/finished").toFile().list())
                .isEmpty();
    }

    @Test
    void whatChangedMeanwhileIsEvaluatedAgainWithItsReaders() throws IOException {
        List.of("a", "b", "c").forEach(name -> write(name + ".csv", "N\n1\n"));
        section(
                "Flow",
                "shared A = %s; shared B = %s; shared C = %s; shared All = Table.Combine({A, B, C});"
                                .formatted(READ.formatted("a"), READ.formatted("b"), READ.formatted("c"))
                        + last("All"));
        failure();
        write("a.csv", "N\n10\n");
        try (Stream<Path> files = Files.list(home.path().resolve("workspaces/shop/data"))) {
            Files.delete(files.filter(file -> file.toString().endsWith("-B.parquet"))
                    .findFirst()
                    .orElseThrow());
        }
        write("last.csv", "N\n0\n");
        assertThat(made(refresh())).containsExactlyInAnyOrder("A", "B", "All", "Last");
        assertThat(rows("SELECT SUM(N) FROM Last")).containsExactly("12");
    }

    @ParameterizedTest
    @CsvSource({"false, 2", "true, 1"})
    void theWebIsReadAgainUnlessResumeIsAsked(boolean resume, String expected) throws IOException {
        AtomicInteger reads = new AtomicInteger();
        try (WebSource web = new WebSource(path -> "N\n" + reads.incrementAndGet() + "\n")) {
            section("Flow", "shared A = " + csv(web.contents("\"a\""), "{\"N\", Int64.Type}") + ";" + last("A"));
            failure();
            write("last.csv", "N\n0\n");
            refresh(resume, false);
            assertThat(rows("SELECT N FROM Last")).containsExactly(expected);
            assertThat(made(refresh(true, false)))
                    .as("a run that completed leaves nothing to resume")
                    .contains("A");
        }
    }

    @Test
    void resumeKeepsNothingThatARunBeforeTheLastRead() throws IOException {
        AtomicInteger reads = new AtomicInteger();
        try (WebSource web = new WebSource(path -> reads.incrementAndGet() == 2 ? "Other\n" : "N\n" + reads + "\n")) {
            section("Flow", "shared A = " + csv(web.contents("\"a\""), "{\"N\", Int64.Type}") + ";" + last("A"));
            assertThat(failure()).contains("Last");
            assertThat(failure()).contains("Flow/A");
            write("last.csv", "N\n0\n");
            refresh(true, false);
            assertThat(rows("SELECT N FROM Last")).containsExactly("3");
        }
    }

    @Test
    void anIncrementalEntityIsTakenOverOnlyOnItsOwnBasis() {
        write("Flow.yaml", "entities: {A: {incremental: {column: At, store: 1 year, refresh: 1 month}}}");
        section(
                "Flow",
                "shared A = " + csv("File.Contents(\"a.csv\")", "{\"N\", Int64.Type}, {\"At\", type date}") + ";"
                        + last("A"));
        write("a.csv", "N,At\n1,2024-01-05\n");
        write("last.csv", "N\n0\n");
        refresh();
        write("a.csv", "N,At\n2,2024-03-05\n");
        write("last.csv", "Other\n");
        assertThat(refresher()
                        .refresh(request("", true, null), cancellation)
                        .run()
                        .status())
                .isEqualTo(Status.FAILED);
        failure();
        write("last.csv", "N\n0\n");
        assertThat(made(refresh())).containsExactly("Last");
        assertThat(rows("SELECT N FROM Last ORDER BY N"))
                .as("the failed full refresh discards nothing")
                .containsExactly("1", "2");
    }

    @Test
    void aFullRefreshTakesOverOnlyIfAsked() {
        write("a.csv", "N\n1\n");
        section("Flow", "shared A = " + READ.formatted("a") + ";" + last("A"));
        failure();
        write("last.csv", "N\n0\n");
        assertThat(made(refresh(false, true))).containsExactly("A", "Last");
    }

    @Test
    void aDryRunSeesThroughALinkToWhatIsResumed() {
        write("a.csv", "N\n1\n");
        section("Flow", "shared A = " + READ.formatted("a") + ";");
        section(
                "Mart",
                "shared Link = Millrace.Entity(\"Flow\", \"A\"); shared B = Table.FirstN(Link, 1);" + last("B"));
        failure();
        assertThat(refresher().dryRun(request("", false, null), cancellation))
                .extracting(PlannedWork::action)
                .containsExactly("Resume", "Link", "Resume", "Load");
    }

    @Test
    void entitiesThatEndBeforeTheJobHasStartedKeepTheirOutcomes() {
        section("Flow", "shared Bad = Table.FirstN(error \"boom\", 1);");
        assertThat(attempt().outcomes()).extracting(Outcome::status).containsExactly(Status.FAILED);
    }
}
