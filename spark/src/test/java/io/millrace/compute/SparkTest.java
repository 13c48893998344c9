package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millrace.benchmarks.Answers;
import io.millrace.compute.spark.SparkSqlSession;
import io.millrace.compute.spool.Scratch;
import io.millrace.history.Outcome;
import io.millrace.history.Status;
import io.millrace.mashup.value.Cancellation;
import io.millrace.orchestrator.Reader;
import io.millrace.orchestrator.Refresher;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.job.RunResult;
import io.millrace.orchestrator.plan.Progress;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.orchestrator.plan.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One cluster serves all the tests, so those that harm it come last. */
@Tag("servers")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SparkTest {
    private static LocalCluster cluster;

    private final Cancellation cancellation = new Cancellation();

    @TempDir
    static Path root;

    @BeforeAll
    static void start() throws Exception {
        cluster = new LocalCluster(Files.createDirectory(root.resolve("cluster")));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static Home home() {
        return new Home(root.resolve("home"));
    }

    /** A workload with its sources and its baseline's files. */
    private static Path workload(String name) throws Exception {
        Path workspace = Files.createDirectories(root.resolve(name + "/data")).getParent();
        Files.createDirectory(workspace.resolve("baseline"));
        try (Stream<Path> files = Files.list(Path.of("../benchmarks/workloads", name));
                Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duckDb.createStatement()) {
            for (Path file : files.toList()) {
                Files.copy(file, workspace.resolve(file.getFileName()));
            }
            sql.execute("SET VARIABLE rows = 100000::BIGINT");
            for (String script : List.of("generate.sql", "baseline.sql")) {
                sql.execute(Files.readString(workspace.resolve(script))
                        .replaceAll("'(data|baseline)/", "'" + workspace + "/$1/"));
            }
        }
        return workspace;
    }

    private RunResult refresh(Path workspace, EngineChoice engine, String address) {
        return new Refresher(home(), new Progress() {}, SimpleMeterRegistry::new, Duration.ofMillis(1))
                .refresh(
                        new RefreshRequest(workspace, RunOptions.USUAL.with(options -> {
                            options.spark = address;
                            options.engine = engine;
                            options.full = true;
                        })),
                        cancellation);
    }

    private static List<String> filesOf(Path workspace, String entity) {
        return new Reader(home(), workspace)
                .partitions(entity).stream()
                        .flatMap(partition -> partition.files().stream())
                        .map(Path::toString)
                        .toList();
    }

    private static void assertRightAndOnSpark(Path workspace, RunResult result, String... entities) throws Exception {
        assertThat(result.run().status()).as(result.run().error()).isEqualTo(Status.COMPLETED);
        assertThat(result.outcomes().stream()
                        .filter(outcome -> outcome.folding().ranOn().contains("spark"))
                        .map(Outcome::entity))
                .containsExactlyInAnyOrder(entities);
        Answers.verify(workspace, root, entity -> filesOf(workspace, entity));
    }

    /** Refreshes star again, and does something once Spark is at work on it. */
    private RunResult refreshWhile(Runnable mishap) throws Exception {
        return refreshUntil(cluster::tasksBegun, mishap);
    }

    /** Refreshes star again, and does something once a count has changed. */
    private RunResult refreshUntil(Callable<Long> count, Runnable mishap) throws Exception {
        long before = count.call();
        CompletableFuture<RunResult> run = CompletableFuture.supplyAsync(
                () -> refresh(root.resolve("star"), EngineChoice.SPARK, cluster.address()));
        while (count.call() == before && !run.isDone()) {
            Thread.sleep(10);
        }
        mishap.run();
        return run.get(3, TimeUnit.MINUTES);
    }

    @Test
    @Order(1)
    void starGivesItsBaselinesRows() throws Exception {
        Path star = workload("star");

        assertRightAndOnSpark(
                star, refresh(star, EngineChoice.SPARK, cluster.address()), "Sales", "SalesByMonth", "CustomerRanks");
    }

    @Test
    @Order(2)
    void settingsSendOnlyTheLargePlansOfMerge() throws Exception {
        Path merge = workload("merge");
        Files.writeString(
                merge.resolve("workspace.yaml"), "spark: {address: '" + cluster.address() + "', aboveMillionCells: 1}");
        assertRightAndOnSpark(merge, refresh(merge, EngineChoice.AUTO, null), "Merge", "Output1", "Output2", "Output3");

        Files.writeString(merge.resolve("workspace.yaml"), "spark: {address: '" + cluster.address() + "'}");
        assertRightAndOnSpark(merge, refresh(merge, EngineChoice.AUTO, null));
    }

    @Test
    @Order(3)
    void randomPipelinesGiveWhatMDoes(@TempDir Path folder) throws IOException {
        Arena arena = new Arena.Embedded(
                new Bench(folder).using(new SparkCluster(cluster.address(), 0, Duration.ofMinutes(5))),
                EngineChoice.SPARK);

        assertThat(RandomPipelinesTest.compare("Spark", arena, folder, Integer.getInteger("pipelines", 20))
                        .share())
                .isGreaterThan(0.7);
    }

    @Test
    @Order(3)
    void acceptsAllThatIsListedForIt(@TempDir Path folder) {
        SparkCluster spark = new SparkCluster(cluster.address(), 0, Duration.ofMinutes(5));
        try (Bench bench = new Bench(folder);
                Scratch scratch = new Scratch(folder.resolve("scratch"))) {
            bench.store("T", FoldSamples.TABLE);
            FoldSamples.assertAccepted(bench, () -> new SparkSqlSession(spark, scratch, null, sql -> {}), folder);
        }
    }

    @Test
    @Order(4)
    void cancellingPublishesNothing() throws Exception {
        List<String> before = filesOf(root.resolve("star"), "Sales");

        assertThat(refreshWhile(cancellation::cancel).run().status()).isEqualTo(Status.CANCELLED);
        assertThat(filesOf(root.resolve("star"), "Sales")).isEqualTo(before);
    }

    @Test
    @Order(5)
    void losingAWorkerStillGivesTheRightRows() throws Exception {
        assertRightAndOnSpark(
                root.resolve("star"), refreshWhile(cluster::killAWorker), "Sales", "SalesByMonth", "CustomerRanks");
        assertThat(cluster.logged("Lost executor")).isPositive();
    }

    @Test
    @Order(6)
    void losingTheLastWorkerFailsClearlyAndKeepsTheOldData() throws Exception {
        Path star = root.resolve("star");
        Files.writeString(
                star.resolve("workspace.yaml"), "spark: {address: '" + cluster.address() + "', workerWait: 5 seconds}");

        assertFailsAndKeepsTheOldData(() -> refreshWhile(cluster::killAWorker), "had no worker");
    }

    @Test
    @Order(7)
    void losingTheClusterFailsClearlyAndKeepsTheOldData() throws Exception {
        Files.delete(root.resolve("star/workspace.yaml"));

        assertFailsAndKeepsTheOldData(
                () -> refreshUntil(() -> cluster.logged("Adding task set"), cluster::close), "does not answer");
    }

    private static void assertFailsAndKeepsTheOldData(Callable<RunResult> refresh, String why) throws Exception {
        Path star = root.resolve("star");
        List<String> before = filesOf(star, "Sales");

        RunResult result = refresh.call();

        assertThat(result.run().status()).isEqualTo(Status.FAILED);
        assertThat(result.run().error()).contains("Model/Sales", "Spark at " + cluster.address() + " " + why);
        assertThat(filesOf(star, "Sales")).isEqualTo(before);
        Answers.verify(star, root, entity -> filesOf(star, entity));
    }
}
