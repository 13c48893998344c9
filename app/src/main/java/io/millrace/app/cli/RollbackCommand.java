package io.millrace.app.cli;

import io.millrace.app.output.ConsoleProgress;
import io.millrace.orchestrator.plan.Effect;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Publishes an earlier run's data again: that run's entities, and what depends on them.")
@SuppressWarnings("NullAway.Init")
final class RollbackCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = PATH)
    Path path;

    @Option(names = "--to", paramLabel = "RUN", required = true, description = "A run id, as 'history' lists them.")
    String run;

    @Option(names = "--dry-run", description = "Shows what would change, and changes nothing.")
    boolean dryRun;

    @Override
    boolean needsMetadata() {
        return true;
    }

    @Override
    public Integer call() {
        if (dryRun) {
            List<Effect> effects = commands().histories(path).rollbackEffects(run);
            effects.forEach(effect -> out().println(effect.sentence()));
            if (effects.isEmpty()) {
                out().println("Nothing has changed since that run.");
            }
            return Cli.DONE;
        }
        try (ConsoleProgress progress = new ConsoleProgress(err())) {
            return report(commands().rollback(path, run, progress));
        }
    }
}
