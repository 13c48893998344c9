package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.history.Run;
import io.millrace.orchestrator.job.RunResult;
import io.millrace.orchestrator.plan.Effect;
import io.millrace.orchestrator.plan.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A rollback and a full refresh touch only what they say, and say it first. */
class RollbackTest extends InWorkspace {
    private static final String ROWS = csv("File.Contents(\"a.csv\")", "{\"N\", Int64.Type}, {\"At\", type date}");
    private static final String OF_A = "Millrace.Entity(\"Staging\", \"A\")";
    private static final String POLICY = "{incremental: {column: At, store: 1 year, refresh: 1 month}}";

    private final List<String> said = new ArrayList<>();

    @BeforeEach
    void define() {
        write("a.csv", "N,At\n1,2024-01-05\n");
        section("Staging", "shared A = " + ROWS + ";");
        section("Model", "shared Twice = Table.AddColumn(" + OF_A + ", \"M\", each [N] * 2, Int64.Type);");
        section("Other", "shared X = " + ROWS + ";");
    }

    private RunResult rollBack(String dataflow, String run) {
        return Rollback.to(home, folder.resolve(dataflow), run, new Progress() {
            @Override
            public void warn(String message) {
                said.add(message);
            }

            @Override
            public void began(Run begun) {
                said.add("began");
            }
        });
    }

    @Test
    void aDataflowsRollbackLeavesUnrelatedAndLaterDataflowsAlone() {
        String first = refresh().run().id();
        write("a.csv", "N,At\n2,2024-01-05\n");
        section("Later", "shared Link = " + OF_A + "; shared Sum = #table({\"S\"}, {{List.Sum(Link[N])}});");
        refresh();
        List<Effect> foreseen = new Histories(home, folder.resolve("Staging")).rollbackEffects(first);

        assertThat(made(rollBack("Staging", first))).containsExactlyInAnyOrder("ANA", "TwiceNA", "LinkNA");
        String sql = "SELECT A.N, M, X.N, Link.N, S FROM A, Twice, X, Link, \"Sum\"";
        assertThat(rows(sql)).containsExactly("1 2 2 1 2");
        assertThat(foreseen)
                .extracting(effect -> effect.entity() + " " + effect.action())
                .containsExactlyInAnyOrder("A RESTORE", "Twice RESTORE", "Link RESTORE", "Sum KEEP");
        assertThat(said)
                .startsWith(foreseen.stream().map(Effect::sentence).toArray(String[]::new))
                .endsWith("began");
        write("a.csv", "N,At\n3,2024-01-05\n");
        refresh();
        assertThat(rows(sql)).containsExactly("3 6 3 3 3");
    }

    @Test
    void whatWasDeletedStaysDeleted() throws IOException {
        section("Staging", "shared A = " + ROWS + "; shared Gone = " + ROWS + ";");
        String first = refresh().run().id();
        section("Staging", "shared A = " + ROWS + ";");
        Files.delete(folder.resolve("Other.pq"));
        refresh();
        assertThat(made(rollBack("", first))).containsExactlyInAnyOrder("ANA", "TwiceNA");
        assertThatThrownBy(() -> rows("SELECT * FROM X")).hasMessageContaining("not found");

        section("Staging", "shared A = " + ROWS + "; shared Gone = " + ROWS + ";");
        rollBack("", first);
        assertThat(rows("SELECT N FROM Gone")).as("it is defined again").containsExactly("1");
    }

    @Test
    void aVersionWithALostFileIsNotPublished() throws IOException {
        String first = refresh().run().id();
        Path old = new Reader(home, folder).partitions("A").get(0).files().get(0);
        write("a.csv", "N,At\n2,2024-01-05\n");
        refresh();
        Files.delete(old);
        assertThat(rollBack("Staging", first).run().error()).contains("Staging/A", "is missing");
        assertThat(rows("SELECT N FROM A")).containsExactly("2");
    }

    @Test
    void aFullRefreshSaysWhatItDiscardsAndKeepsTheHistoryOfOtherDataflows() {
        write("Other.yaml", "entities: {X: " + POLICY + "}");
        write("Model.yaml", "entities: {Twice: " + POLICY + "}");
        refresh();
        write("a.csv", "N,At\n2,2024-03-05\n");
        refresh(request("Staging", true, null));
        assertThat(rows("SELECT N FROM Twice ORDER BY N")).containsExactly("1", "2");
        assertThat(warnings).isEmpty();

        refresher().dryRun(request("Other", true, null), cancellation);
        assertThat(warnings)
                .singleElement()
                .asString()
                .startsWith("Other/X: Its stored history of 1 row, from 2024Q101 on");
        assertThat(rows("SELECT N FROM X")).containsExactly("1");
    }
}
