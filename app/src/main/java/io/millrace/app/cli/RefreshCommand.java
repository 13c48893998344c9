package io.millrace.app.cli;

import io.millrace.app.output.ConsoleProgress;
import io.millrace.app.output.TextTable;
import io.millrace.compute.EngineChoice;
import io.millrace.mashup.error.MillraceException;
import io.millrace.mashup.value.Cancellation;
import io.millrace.orchestrator.ChangeWatch;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.orchestrator.plan.RunOptions;
import io.millrace.orchestrator.support.Failures;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.settings.ComputeMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Refreshes a workspace, or one dataflow and what depends on it.",
            "Everything is published at once, or nothing is. An entity whose definition and sources are unchanged is "
                    + "skipped."
        })
@SuppressWarnings("NullAway.Init")
final class RefreshCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = PATH)
    Path path;

    @Option(
            names = "--full",
            description = "Reloads everything in PATH, and discards its stored history unless that was imported.")
    boolean full;

    @Option(
            names = "--discard-history",
            paramLabel = "ENTITY",
            description = "With --full or --partition, also discards this entity's imported history. Can be repeated.")
    List<String> discardHistory = new ArrayList<>();

    @Option(names = "--allow-expiry", description = "Confirms that most of an entity's history may expire at once.")
    boolean allowExpiry;

    @Option(
            names = "--partition",
            paramLabel = "NAME",
            description = "Reloads one partition, such as 2024Q1, and what depends on it.")
    @Nullable
    String partition;

    @Option(
            names = "--resume",
            description =
                    "Goes on from the last run that did not complete, and also keeps what that read from databases and the web.")
    boolean resume;

    @Option(names = "--offline", description = "Refuses any source or destination that is not a local file.")
    boolean offline;

    @Option(
            names = "--watch",
            description = "Stays up, and refreshes again when a definition or a local source changes.")
    boolean watch;

    @Option(names = "--dry-run", description = "Shows what would be done and why, and stores nothing.")
    boolean dryRun;

    @Option(names = "--param", paramLabel = "NAME=VALUE", description = "Sets a parameter. Can be repeated.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Mixin
    EvaluationOptions evaluation;

    @Option(
            names = "--compute-engine",
            paramLabel = "optimized|on|off",
            description = "Caches the entities that others read, every entity, or none and folds nothing to SQL.")
    @Nullable
    ComputeMode computeMode;

    @Option(
            names = "--engine",
            paramLabel = "auto|h2|duckdb|spark",
            description = "The SQL engine for folded steps. Default: auto, by size and shape.")
    EngineChoice engine = EngineChoice.AUTO;

    @Option(
            names = "--spark",
            paramLabel = "sc://HOST:PORT",
            description = "The Spark Connect server for --engine spark, and for very large inputs.")
    @Nullable
    String spark;

    @Mixin
    MemoryOption memory;

    @Option(
            names = "--parallel",
            paramLabel = "N",
            description = "How many entities and partitions run at once. Default, and at most: 30.")
    int atOnce = RunOptions.MOST_AT_ONCE;

    @Override
    boolean needsMetadata() {
        return true;
    }

    @Override
    public Integer call() {
        RefreshRequest request = new RefreshRequest(path, options());
        if (watch && (full || dryRun || resume || allowExpiry || partition != null)) {
            throw new DefinitionException(
                    "--watch would repeat --full, --dry-run, --resume, --allow-expiry or --partition at every change. Refresh with that option first, and then watch.");
        } else if (watch && served != null) {
            throw new DefinitionException(
                    "A server holds this home, so --watch cannot. Give it another home with --home, or a schedule on the server.");
        } else if (served != null && (spark != null || memory.isGiven())) {
            throw new DefinitionException(
                    "A server holds this home, so --spark and --memory cannot apply. Set spark in workspace.yaml, and give --memory to serve.");
        } else if (served != null) {
            return refresh(request, served.cancellation());
        }
        try (Interruption interruption = new Interruption(err())) {
            return watch ? watch(request, interruption.cancellation()) : refresh(request, interruption.cancellation());
        }
    }

    /** The home is held only during a refresh, and a mistake only waits for the next edit. */
    private int watch(RefreshRequest request, Cancellation cancellation) {
        WorkspaceFolder.requirePlausible(path);
        ChangeWatch changes = new ChangeWatch(path);
        while (!cancellation.isCancelled()) {
            changes.beforeRefresh();
            ConsoleProgress progress = new ConsoleProgress(err());
            try (progress) {
                commands().refresh(request, progress, cancellation, this::report);
            } catch (MillraceException failure) {
                err().println(Failures.describe(failure));
            }
            out().flush();
            if (!cancellation.isCancelled()) {
                progress.info("Watching for changes. Ctrl-C ends it.");
                changes.await(progress.localSources(), cancellation);
            }
        }
        return Cli.DONE;
    }

    private RunOptions options() {
        return RunOptions.USUAL.with(options -> {
            options.full = full;
            options.discardHistory = discardHistory;
            options.allowExpiry = allowExpiry;
            options.resume = resume;
            options.offline = offline;
            options.partition = partition;
            options.parameters = parameters;
            options.map = evaluation.map();
            options.culture = evaluation.culture;
            options.computeMode = computeMode;
            options.engine = engine;
            options.spark = spark;
            options.now = evaluation.now();
            options.atOnce = atOnce;
        });
    }

    private int refresh(RefreshRequest request, Cancellation cancellation) {
        try (ConsoleProgress progress = new ConsoleProgress(err())) {
            if (dryRun) {
                TextTable table = new TextTable("Entity", "Partition", "Action", "Reason");
                commands()
                        .dryRun(request, progress, cancellation)
                        .forEach(work ->
                                table.add(List.of(work.entity(), work.partition(), work.action(), work.reason())));
                table.print(out());
                return Cli.DONE;
            }
            List<Integer> statuses = new ArrayList<>();
            commands().refresh(request, progress, cancellation, result -> statuses.add(report(result)));
            return Collections.max(statuses);
        }
    }
}
