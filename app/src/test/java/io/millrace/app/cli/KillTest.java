package io.millrace.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.orchestrator.home.Home;
import io.millrace.partitions.storage.Storage;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.format.WorkspaceFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** It starts fifty processes, so it runs with the tests that start servers. */
@Tag("servers")
class KillTest extends AtCommandLine {
    private static final int KILLS = 50;
    private static final String STATE =
            "SELECT (SELECT MAX(Quantity) FROM \"Staging\".\"Orders\"), (SELECT MAX(Quantity) FROM \"Model\".\"Orders\"), MAX(Quantity), (SELECT MAX(Units) FROM SalesByMonth) FROM Sales";
    private static final String[] OPTIONS = {"--now", "2024-03-10T12:00:00Z", "--engine", "h2"};

    private void source(int version) throws IOException {
        write(
                "data/orders.csv",
                "OrderId,OrderedAt,CustomerId,ProductId,Quantity,Status\n1,2024-03-01,1,1," + version + ",shipped\n");
    }

    private static String all(int version) {
        return String.join(",", Collections.nCopies(4, Integer.toString(version)));
    }

    @Test
    void killedAtAnyMomentARefreshLeavesAllOldOrAllNewDataAndATrueHistory() throws Exception {
        write(
                "Staging.yaml",
                Files.readString(folder.resolve("Staging.yaml"))
                        + "entities: {Orders: {incremental: {column: OrderedAt, store: 2 months, refresh: 2 months}}}");
        write("data/products.csv", "ProductId,Product,Category,UnitPrice\n1,Tea,Drinks,2\n");
        source(0);
        Process timed = spawn(List.of(), OPTIONS);
        awaitLine(timed, "Started");
        long began = System.nanoTime();
        assertThat(timed.waitFor()).isZero();
        long workMillis = (System.nanoTime() - began) / 1_000_000;

        Random random = new Random(9);
        Path lasting = home;
        Map<String, Integer> endings = new TreeMap<>();
        int stored = 0;
        for (int version = 1; version <= KILLS; version++) {
            boolean first = version % 5 == 0;
            home = first ? root.resolve("new-" + version) : lasting;
            int before = first ? 0 : json("history").size();
            source(version);
            Process process = spawn(List.of(), OPTIONS);
            // A publish takes a hundredth of a run, so some kills are aimed at it, and some at the new database.
            if (version % 3 == 0) {
                awaitLine(process, "Completed Model/SalesByMonth");
                Thread.sleep(random.nextInt(100));
            } else if (first) {
                while (process.isAlive()
                        && !Files.exists(home.resolve("metadata-draft.db"))
                        && !Files.exists(home.resolve("metadata.db"))) {
                    Thread.sleep(1);
                }
                Thread.sleep(random.nextLong(workMillis) >> random.nextInt(8));
            } else {
                awaitLine(process, "Started");
                Thread.sleep(random.nextLong(workMillis * 3 / 4));
            }
            process.destroyForcibly().waitFor();

            List<String> statuses = fields(json("history"), "Status");
            String ending = statuses.size() == before ? "Not begun" : statuses.get(0);
            endings.merge(ending, 1, Integer::sum);
            assertThat(ending).isIn("Not begun", "Failed", "Completed");
            if (first && !ending.equals("Completed")) {
                assertThat(attempt("query", STATE).err()).containsIgnoringCase("refresh it first");
            } else {
                assertThat(row(STATE))
                        .as("kill " + version)
                        .isEqualTo(all(ending.equals("Completed") ? version : stored));
            }
            run("refresh", OPTIONS);
            assertThat(row(STATE)).isEqualTo(all(version));
            stored = first ? stored : version;
        }
        System.out.println("Killed runs: " + endings);
        assertThat(endings).containsKeys("Failed", "Completed");
        assertLeftoversAreCleared(lasting);
    }

    private void assertLeftoversAreCleared(Path path) throws IOException {
        Home later = new Home(path, Clock.offset(Clock.systemUTC(), Duration.ofHours(2)), UnaryOperator.identity());
        WorkspaceStore store = later.store("sales", WorkspaceFolder.open(folder));
        store.cleanUp(1, Duration.ofHours(1));
        assertThat(store.storage().list("data").stream().map(Storage.Entry::key))
                .hasSameElementsAs(store.current().entities().values().stream()
                        .flatMap(entity -> entity.files().stream())
                        .toList());
        assertThat(store.storage().list("leases")).isEmpty();
        assertThat(store.storage().list("tmp")).isEmpty();
        assertThat(path.resolve("scratch")).isEmptyDirectory();
    }
}
