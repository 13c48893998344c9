package io.millrace.server.operations;

import io.millrace.history.Run;
import io.millrace.mashup.value.Fault;
import io.millrace.orchestrator.home.Recovery;
import io.millrace.orchestrator.home.Session;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.server.accounts.AccessTokens;
import io.millrace.server.cluster.Nodes;
import io.millrace.server.queue.RunQueue;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.server.registry.WorkspaceRegistry;
import io.millrace.server.schedule.Schedules;
import io.millrace.workspaces.settings.WorkspaceSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Clears what nothing needs any more: old versions of data, old history, and what dead processes left. */
public final class Housekeeping {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
    private static final Duration EVEN_IF_UNCHANGED = Duration.ofHours(1);

    private record Tidied(long version, Instant at) {}

    private final Session session;
    private final WorkspaceRegistry registry;
    private final RunQueue queue;
    private final Schedules schedules;
    private final Nodes nodes;
    private final AccessTokens tokens;
    private final Duration retention;
    private final Map<String, Tidied> tidied = new ConcurrentHashMap<>();

    public Housekeeping(
            Session session,
            WorkspaceRegistry registry,
            RunQueue queue,
            Schedules schedules,
            Nodes nodes,
            AccessTokens tokens,
            Duration retention) {
        this.session = session;
        this.registry = registry;
        this.queue = queue;
        this.schedules = schedules;
        this.nodes = nodes;
        this.tokens = tokens;
        this.retention = retention;
    }

    public synchronized void run() {
        schedules.syncAll();
        Instant now = session.home().clock().instant();
        closeAbandonedRuns();
        nodes.removeDead();
        tokens.forgetExpired();
        session.forgetJobs();
        for (HostedWorkspace hosted : registry.all()) {
            try {
                tidy(hosted, now);
            } catch (Fault e) {
                LOG.warn("Old files of {} were not cleared. {}", hosted.name(), e.summary());
            }
        }
    }

    /** Ends the runs that are open in the history but not in the queue: their process died, or their storage was silent. */
    public void closeAbandonedRuns() {
        List<Run> open = session.history().openRuns();
        Set<String> queued =
                queue.items().stream().map(item -> item.order().id()).collect(Collectors.toSet());
        open.stream()
                .filter(run -> !queued.contains(run.id()) && !run.isStream())
                .forEach(run -> Recovery.close(session.home(), session.history(), run));
    }

    private void tidy(HostedWorkspace hosted, Instant now) {
        WorkspaceStore store = hosted.store();
        Manifest current = store.current();
        Tidied last = tidied.get(hosted.key());
        if (last != null
                && last.version() == current.version()
                && now.isBefore(last.at().plus(EVEN_IF_UNCHANGED))) {
            return;
        }
        WorkspaceSettings settings = hosted.folder().settings();
        store.cleanUp(settings.keptVersions(), settings.gracePeriod());
        // The runs that made the present data stay, because they are what explains it.
        session.history()
                .forget(
                        hosted.key(),
                        now.minus(retention).atOffset(ZoneOffset.UTC),
                        current.entities().values().stream()
                                .map(StoredEntity::run)
                                .collect(Collectors.toSet()));
        tidied.put(hosted.key(), new Tidied(current.version(), now));
    }
}
