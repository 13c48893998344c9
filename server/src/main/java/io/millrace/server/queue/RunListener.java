package io.millrace.server.queue;

import io.millrace.history.Run;
import io.millrace.history.Status;
import io.millrace.mashup.value.Fault;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.support.Failures;
import io.millrace.server.hosting.WorkspaceRegistry;
import io.millrace.workspaces.DefinitionException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a server does once a run has ended. None of it can change how the run ended. */
public final class RunListener implements RunQueue.Sequel {
    private static final Logger LOG = LoggerFactory.getLogger(RunListener.class);

    private final WorkspaceRegistry shelf;
    private final Home home;
    private final Notifier notifier;
    private final Runnable published;

    /** @param published is told when a workspace has a new version */
    public RunListener(WorkspaceRegistry shelf, Home home, Notifier notifier, Runnable published) {
        this.shelf = shelf;
        this.home = home;
        this.notifier = notifier;
        this.published = published;
    }

    @Override
    public List<QueuedRun> triggeredBy(QueuedRun order, Run run) {
        try {
            return shelf.byKey(order.workspace())
                    .map(source -> Followers.of(order, source, shelf.lastSeen(), home))
                    .orElse(List.of());
        } catch (Fault | DefinitionException e) {
            LOG.warn("Other workspaces could not follow the run {}. {}", run.id(), Failures.describe(e));
            return List.of();
        }
    }

    @Override
    public void ended(QueuedRun order, Run run) {
        if (run.status() == Status.COMPLETED) {
            published.run();
        } else if (!run.error().isEmpty()) {
            shelf.byKey(order.workspace()).ifPresent(hosted -> notifier.tellOfFailure(hosted, order, run));
        }
    }
}
