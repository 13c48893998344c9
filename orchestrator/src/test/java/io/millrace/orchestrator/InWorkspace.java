package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millrace.compute.EngineChoice;
import io.millrace.history.Run;
import io.millrace.history.Status;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Literals;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.job.RunResult;
import io.millrace.orchestrator.plan.Progress;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.orchestrator.plan.RunOptions;
import io.millrace.partitions.table.Partition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests that write a workspace, refresh it in a home of their own, and read what was published. */
abstract class InWorkspace {
    final List<String> warnings = new CopyOnWriteArrayList<>();

    final Cancellation cancellation = new Cancellation();

    @TempDir
    Path root;

    Path folder;
    Home home;
    Instant now = Instant.parse("2024-03-10T12:00:00Z");
    int atOnce = RunOptions.MOST_AT_ONCE;
    EngineChoice engine = EngineChoice.AUTO;

    @BeforeEach
    void choosePlaces() {
        folder = root.resolve("shop");
        home = new Home(root.resolve("home"));
    }

    void write(String name, String text) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void section(String dataflow, String members) {
        write(dataflow + ".pq", "section Section1;\n" + members);
    }

    /** M that types the columns of some CSV. */
    static String csv(String binary, String types) {
        return "Table.TransformColumnTypes(Table.PromoteHeaders(Csv.Document(" + binary + ")), {" + types + "})";
    }

    void on(String day) {
        now = Instant.parse(day + "T12:00:00Z");
    }

    RefreshRequest request(String dataflow, boolean full, String partition) {
        return new RefreshRequest(folder.resolve(dataflow), options().with(options -> {
            options.full = full;
            options.partition = partition;
        }));
    }

    RunOptions options() {
        return RunOptions.USUAL.with(options -> {
            options.now = now;
            options.engine = engine;
            options.atOnce = atOnce;
        });
    }

    Refresher refresher() {

        Progress progress = new Progress() {
            @Override
            public void warn(String message) {
                warnings.add(message);
            }
        };
        return new Refresher(home, progress, SimpleMeterRegistry::new, Duration.ofMillis(1));
    }

    RunResult attempt() {
        return refresher().refresh(request("", false, null), cancellation);
    }

    RunResult refresh() {
        return refresh(request("", false, null));
    }

    RunResult refresh(RefreshRequest request) {
        RunResult result = refresher().refresh(request, cancellation);
        assertThat(result.run().status()).as(result.run().error()).isEqualTo(Status.COMPLETED);
        return result;
    }

    /** The error of a refresh that must fail. */
    String failure() {
        Run run = attempt().run();
        assertThat(run.status()).isEqualTo(Status.FAILED);
        return run.error();
    }

    /** The entities, or an entity's partitions, that a run made. */
    static List<String> made(RunResult result) {
        return result.outcomes().stream()
                .filter(outcome -> outcome.status() == Status.COMPLETED)
                .map(outcome -> outcome.entity()
                        + outcome.partition()
                                .replace(Partition.FULL_NAME, "")
                                .replace("IncrementalRefreshPolicyPartition-", " "))
                .toList();
    }

    List<String> rows(String sql) {
        return rowsAt(null, sql);
    }

    List<String> rowsAt(String run, String sql) {
        List<String> rows = new ArrayList<>();
        new Reader(home, folder)
                .query(
                        sql,
                        run,
                        engine,
                        result -> result.rows()
                                .forEach(row -> rows.add(
                                        Stream.of(row).map(Literals::write).collect(Collectors.joining(" ")))));
        return rows;
    }

    List<Partition> partitions(String entity) {
        return new Reader(home, folder)
                .partitions(entity).stream().map(Reader.Listed::partition).toList();
    }

    List<String> labels(String entity) {
        return partitions(entity).stream()
                .map(partition -> partition.days().label())
                .toList();
    }

    List<Run> runs() {
        return new Histories(home, folder).runs();
    }
}
