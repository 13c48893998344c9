package io.millrace.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compute.EngineChoice;
import io.millrace.compute.RandomWorkspace;
import io.millrace.history.Outcome;
import io.millrace.history.Status;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Evaluation;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.job.RunResult;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.orchestrator.plan.RunOptions;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.settings.ComputeMode;
import io.millrace.workspaces.settings.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

/**
 * Refreshes random workspaces on each engine, with any of their queries loaded and one incremental, one entity at a time and thirty. For a
 * long run, give -Dworkspaces=5000, and -Dseed=N for the number of the first.
 */
@Tag("servers")
class RandomWorkspacesTest extends InWorkspace {
    private static final int WORKSPACES = Integer.getInteger("workspaces", 40);
    private static final long SEED = Long.getLong("seed", 1);

    /** They are the dataflows of one folder, so that a refresh has thirty entities to run at once. */
    private static final int IN_ONE_REFRESH = 10;

    /** SQL of this length for each character of M would have grown faster than the M. */
    private static final int MOST_SQL_FOR_M = 40;

    private static final String INCREMENTAL = "entities: {" + RandomWorkspace.SCATTERED
            + ": {incremental: {column: day, store: 1 year, refresh: 1 month}}}";

    private final List<String> differences = new ArrayList<>();
    private int entities;
    private int folded;

    private record Way(ComputeMode mode, EngineChoice engine) {}

    @Test
    void everyWayGivesTheRowsOfTheMashupEngineAlone() throws IOException {
        int longest = 0;
        for (long first = SEED; first < SEED + WORKSPACES; first += IN_ONE_REFRESH) {
            Map<String, RandomWorkspace> batch = new LinkedHashMap<>();
            LongStream.range(first, Math.min(first + IN_ONE_REFRESH, SEED + WORKSPACES))
                    .forEach(seed -> batch.put("W" + seed, Evaluation.run(() -> new RandomWorkspace(seed))));
            longest = Math.max(
                    longest,
                    batch.values().stream()
                            .mapToInt(RandomWorkspace::steps)
                            .max()
                            .orElseThrow());
            Random random = new Random(first);
            for (Way way : List.of(
                    new Way(ComputeMode.OFF, EngineChoice.AUTO),
                    new Way(ComputeMode.OPTIMIZED, EngineChoice.H2),
                    new Way(ComputeMode.OPTIMIZED, EngineChoice.DUCKDB))) {
                for (int parallel : List.of(1, RunOptions.MOST_AT_ONCE)) {
                    compare(batch, way, parallel, random);
                }
            }
        }
        System.out.printf(
                Locale.ROOT,
                "%d workspaces, up to %d steps: %d entities and partitions stored, %d of them folded, %d differences%n",
                WORKSPACES,
                longest,
                entities,
                folded,
                differences.size());
        assertThat(differences.stream().limit(1)).isEmpty();
        assertThat(folded).isGreaterThan(entities / 8);
    }

    private void compare(Map<String, RandomWorkspace> batch, Way way, int parallel, Random random) throws IOException {
        Path place = Files.createTempDirectory(root, "batch");
        folder = place.resolve("shop");
        home = new Home(place.resolve("home"));
        Map<String, Set<String>> loaded = new HashMap<>();
        batch.forEach((name, workspace) -> {
            List<String> tables = workspace.tables();
            loaded.put(
                    name,
                    tables.stream()
                            .filter(table -> table.equals(tables.get(tables.size() - 1)) || random.nextInt(3) > 0)
                            .collect(Collectors.toSet()));
            workspace.files().forEach(this::write);
            write(name + ".pq", workspace.section(loaded.get(name)));
            if (loaded.get(name).contains(RandomWorkspace.SCATTERED)) {
                write(name + ".yaml", INCREMENTAL);
            }
        });
        RunResult result = refresher()
                .refresh(
                        new RefreshRequest(folder, options().with(options -> {
                            options.computeMode = way.mode();
                            options.engine = way.engine();
                            options.atOnce = parallel;
                        })),
                        cancellation);
        String how = way + ", " + parallel + " at once: ";
        if (result.run().status() != Status.COMPLETED) {
            differ(
                    how + result.run().error(),
                    result.outcomes().stream()
                            .filter(outcome -> outcome.status() == Status.FAILED)
                            .map(outcome -> TextFiles.read(folder.resolve(outcome.dataflow() + ".pq")))
                            .findFirst()
                            .orElse(""));
        } else {
            WorkspaceFolder opened = WorkspaceFolder.open(folder);
            WorkspaceStore store = home.store(home.keyOf(opened), opened);
            Manifest version = store.current();
            for (Outcome outcome : result.outcomes()) {
                RandomWorkspace workspace = batch.get(outcome.dataflow());
                StoredEntity entity = version.entity(new EntityName(outcome.dataflow(), outcome.entity()))
                        .orElseThrow();
                String section = workspace.section(loaded.get(outcome.dataflow()));
                check(
                        how + entity.key(),
                        section,
                        workspace.expected(outcome.entity()),
                        store.table(entity),
                        outcome.folding().sql());
            }
            assertThat(result.outcomes().stream()
                            .map(outcome -> new EntityName(outcome.dataflow(), outcome.entity()))
                            .distinct())
                    .hasSize(loaded.values().stream().mapToInt(Set::size).sum());
        }
        FileSystemUtils.deleteRecursively(place);
    }

    private void check(String what, String section, List<String> expected, StoredTable stored, List<String> sql) {
        entities++;
        folded += sql.isEmpty() ? 0 : 1;
        List<String> actual = Evaluation.run(() -> RandomWorkspace.describe(stored));
        int longest = sql.stream().mapToInt(String::length).max().orElse(0);
        if (!actual.equals(expected)) {
            differ(
                    what + " has " + (actual.size() - 1) + " rows for " + (expected.size() - 1) + ".\nIt lacks "
                            + without(expected, actual) + "\nand has  " + without(actual, expected),
                    section);
        } else if (longest > MOST_SQL_FOR_M * section.length()) {
            differ(what + " took a statement of " + longest + " characters.", section);
        }
    }

    private static List<String> without(List<String> rows, List<String> others) {
        return rows.stream().filter(row -> !others.contains(row)).limit(2).toList();
    }

    private void differ(String how, String section) {
        differences.add(how + "\n" + section);
        System.out.println("DIFFERENT " + how + "\n" + section);
    }
}
