package io.millrace.server.queue;

import io.millrace.history.Run;
import io.millrace.history.Status;
import io.millrace.orchestrator.plan.FollowUp;
import io.millrace.orchestrator.plan.RunOptions;
import io.millrace.orchestrator.plan.RunTicket;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.workspaces.format.WorkspaceFolder;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run that has been asked for. It is stored as JSON until it has ended.
 *
 * @param workspace its key
 * @param guestFolder the folder of a workspace that the server does not serve, and that a command named
 * @param dataflow null for the whole workspace
 * @param passed the dataflows that led to it across workspaces, so that a ring of links ends
 * @param attempt counts from 1, and rises each time that a server ends under it
 */
public record QueuedRun(
        String id,
        Instant requestedOn,
        String workspace,
        @Nullable String guestFolder,
        @Nullable String dataflow,
        String trigger,
        RunOptions options,
        @Nullable FollowUp following,
        TouchedDataflows footprint,
        List<String> passed,
        int attempt) {
    public static final String SCHEDULED = "Scheduled";
    public static final String VIA_API = "ViaApi";

    /** @param dataflow null for the whole workspace */
    public static QueuedRun of(
            HostedWorkspace hosted, @Nullable String dataflow, String trigger, RunOptions options, Clock clock) {
        RunTicket ticket = RunTicket.issue(clock);
        return new QueuedRun(
                ticket.id(),
                ticket.requestedOn(),
                hosted.key(),
                null,
                dataflow,
                trigger,
                options,
                null,
                TouchedDataflows.of(hosted.workspace(), dataflow),
                List.of(),
                1);
    }

    static QueuedRun ofGuest(WorkspaceFolder folder, String key, String trigger, RunOptions options, Clock clock) {
        RunTicket ticket = RunTicket.issue(clock);
        return new QueuedRun(
                ticket.id(),
                ticket.requestedOn(),
                key,
                folder.path().toString(),
                folder.selected().orElse(null),
                trigger,
                options,
                null,
                new TouchedDataflows(true, Set.of(), Set.of()),
                List.of(),
                1);
    }

    public QueuedRun withId(String other) {
        return new QueuedRun(
                other,
                requestedOn,
                workspace,
                guestFolder,
                dataflow,
                trigger,
                options,
                following,
                footprint,
                passed,
                attempt);
    }

    QueuedRun following(FollowUp entities, List<String> way) {
        return new QueuedRun(
                id, requestedOn, workspace, guestFolder, dataflow, trigger, options, entities, footprint, way, attempt);
    }

    /** A later transaction of the same chain. It keeps the chain's footprint, so that it cannot overtake an earlier one. */
    QueuedRun then(FollowUp next, Clock clock) {
        RunTicket ticket = RunTicket.issue(clock);
        return new QueuedRun(
                ticket.id(),
                ticket.requestedOn(),
                workspace,
                guestFolder,
                next.dataflow(),
                asRun(ZoneOffset.UTC).triggerFor(next.dataflow()),
                options.downstream(),
                next,
                footprint,
                passed,
                1);
    }

    /** The same work as a new run, after this one was interrupted. */
    QueuedRun again(Clock clock, boolean counts) {
        RunTicket ticket = RunTicket.issue(clock);
        return new QueuedRun(
                ticket.id(),
                ticket.requestedOn(),
                workspace,
                guestFolder,
                dataflow,
                trigger,
                options,
                following,
                footprint,
                passed,
                counts ? attempt + 1 : attempt);
    }

    /** Whether it was asked for of a dataflow, by name or as part of the whole workspace. */
    public boolean isFor(String name) {
        return dataflow == null || dataflow.equals(name);
    }

    boolean mustWaitFor(QueuedRun earlier) {
        return workspace.equals(earlier.workspace) && footprint.overlaps(earlier.footprint);
    }

    public Run asRun(ZoneId zone) {
        return new Run(
                id,
                workspace,
                trigger,
                dataflow,
                OffsetDateTime.ofInstant(requestedOn, zone),
                null,
                Status.IN_PROGRESS,
                "");
    }
}
