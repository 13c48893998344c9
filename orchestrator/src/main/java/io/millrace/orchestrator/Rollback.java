package io.millrace.orchestrator;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millrace.history.Figures;
import io.millrace.history.Folding;
import io.millrace.history.Outcome;
import io.millrace.history.Status;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Fault;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.home.Session;
import io.millrace.orchestrator.job.RunLog;
import io.millrace.orchestrator.job.RunResult;
import io.millrace.orchestrator.plan.Progress;
import io.millrace.orchestrator.plan.Ticket;
import io.millrace.orchestrator.support.Failures;
import io.millrace.partitions.EntityKey;
import io.millrace.partitions.Manifest;
import io.millrace.partitions.StoredEntity;
import io.millrace.partitions.Transaction;
import io.millrace.partitions.WorkspaceStore;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.WorkspaceFolder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Publishes an earlier run's data again: that run's entities, and what depends on them. */
public final class Rollback {
    public static final String TRIGGER = "Rollback";

    private Rollback() {}

    public static RunResult to(Home home, Path path, String runId, Progress progress) {
        WorkspaceFolder folder = WorkspaceFolder.open(path);
        String key = home.keyOf(folder);
        try (Session session = Session.open(home, new Cancellation(), progress::info)) {
            return to(session, home.store(key, folder), folder, key, runId, Ticket.issue(home.clock()), progress);
        }
    }

    /** Rolls back in a session that the caller holds. */
    public static RunResult to(
            Session session,
            WorkspaceStore store,
            WorkspaceFolder folder,
            String key,
            String runId,
            Ticket ticket,
            Progress progress) {

        Manifest target = Reader.versionOf(store, runId);
        Manifest current = store.current();

        Map<EntityKey, String> kinds = new HashMap<>();
        session.history()
                .outcomes(target.run())
                .forEach(row -> kinds.put(new EntityKey(row.dataflow(), row.entity()), row.kind()));
        List<EntityKey> affected = affected(folder, target, current, kinds.keySet());
        RunLog log = new RunLog(session, new SimpleMeterRegistry(), ticket, folder, key, TRIGGER);
        log.expect(affected.stream()
                .map(entity -> outcome(entity, kinds.getOrDefault(entity, "computed"), target))
                .toList());
        progress.began(log.begin());
        RunResult result;
        try (Transaction transaction = store.beginRestoring(log.id(), current, target)) {
            ticket.beforePublish().accept(List.of());
            transaction.publish(
                    affected.stream()
                            .flatMap(entity -> target.entity(entity).stream())
                            .toList(),
                    affected.stream()
                            .filter(entity -> target.entity(entity).isEmpty())
                            .toList());
            result = log.result(Status.COMPLETED, "");
        } catch (Fault e) {
            result = Failures.isCancellation(e)
                    ? log.result(Status.CANCELLED, "")
                    : log.failure(e.describe(), Transaction.isInDoubt(e));
        }
        session.end(result.run(), progress::warn);
        return result;
    }

    private static List<EntityKey> affected(
            WorkspaceFolder folder, Manifest target, Manifest current, Set<EntityKey> tookPart) {
        Set<EntityKey> affected = new LinkedHashSet<>();
        target.entities().keySet().stream()
                .filter(entity -> tookPart.contains(entity) || target.changed().contains(entity))
                .filter(entity -> folder.includes(entity.dataflow()))
                .forEach(affected::add);
        if (affected.isEmpty()) {
            throw new DefinitionException("The run " + target.run() + " refreshed nothing of "
                    + folder.selected().orElse(folder.name()) + ". 'millrace history' lists the runs that did.");
        }
        boolean grew = true;
        while (grew) {
            grew = affected.addAll(current.entities().values().stream()
                    .filter(entity -> !Collections.disjoint(entity.reads(), affected))
                    .map(StoredEntity::key)
                    .toList());
        }
        return List.copyOf(affected);
    }

    private static Outcome outcome(EntityKey entity, String kind, Manifest target) {
        String note = target.entity(entity).isPresent()
                ? "Restored as it was after run " + target.run() + "."
                : "Removed, because it had no data after run " + target.run() + ".";
        return new Outcome(
                entity.dataflow(), entity.entity(), kind, "NA", Status.COMPLETED, Figures.NONE, Folding.NONE, "", note);
    }
}
