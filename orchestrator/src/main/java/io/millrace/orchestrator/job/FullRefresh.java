package io.millrace.orchestrator.job;

import io.millrace.history.Outcome;
import io.millrace.history.Status;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.evaluate.Fingerprints;
import io.millrace.orchestrator.evaluate.RunData;
import io.millrace.orchestrator.plan.Damage;
import io.millrace.orchestrator.support.Failures;
import io.millrace.orchestrator.support.TimeLimit;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.Traits;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Refreshes an entity that has no incremental policy: all of it, or nothing if nothing changed. */
final class FullRefresh {

    private final RefreshRun run;
    private final Entity entity;
    private final RunData data;
    private final EntityTask work;
    private volatile @Nullable TableValue evaluated;

    /** Ends the write of a shared member whose value is no table. */
    private static final class NotATable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        NotATable() {
            super(null, null, false, false);
        }
    }

    FullRefresh(RefreshRun run, Entity entity, TimeLimit deadline) {
        this.run = run;
        this.entity = entity;
        this.data = run.evaluator().data();
        this.work = new EntityTask(run, entity, null, deadline);
    }

    /** Gives no outcome for a helper, and otherwise one. */
    List<Outcome> run() {
        try {
            return entity.source() == null ? load() : List.of(link(entity.source()));
        } catch (RuntimeException e) {
            return List.of(work.fail(e));
        }
    }

    private Outcome link(EntityName sourceName) {
        StoredEntity source = data.required(sourceName);
        // A source that is part of this run has checked its own files.
        if (!run.isPlanned(sourceName)) {
            Damage.of(run.audit(), Optional.of(source)).ifPresent(damage -> {
                throw new Fault(
                        Fault.Reason.STORAGE,
                        "It links to " + sourceName + ". " + damage.describe() + " Refresh that entity's dataflow.");
            });
        }
        if (run.evaluator().fingerprints().reasonToLoad(entity, false).isPresent()) {
            data.put(
                    entity.name(),
                    run.entry(entity, source.columns(), source.partitions())
                            .withTraits(Traits.NONE.withOwnKey(source.traits().ownKey())));
        }
        work.note("Linked: it shows the data of " + sourceName + ", with no copy.");
        return work.end(Status.SKIPPED);
    }

    private List<Outcome> load() {
        Optional<Damage> damage = Optional.empty();
        if (run.evaluator()
                .fingerprints()
                .reasonToLoad(entity, run.isInFull(entity))
                .isEmpty()) {
            damage = Damage.of(run.audit(), data.published(entity.name()));
            if (damage.isEmpty()) {
                work.note(Fingerprints.UNCHANGED);
                return List.of(work.end(Status.SKIPPED));
            }
            work.warn(damage.get().describe() + " It is loaded again.");
        }
        try {
            work.evaluate(this::write);
        } catch (NotATable helper) {
            work.drop("it is not a table, so it is a helper");
            return List.of();
        } catch (RuntimeException e) {
            if (!Failures.isCancellation(e)) {
                damage.or(() -> Damage.of(run.audit(), data.published(entity.name())))
                        .ifPresent(lost -> work.warn(lost.describe() + " " + lost.remedy()));
            }
            throw e;
        }
        return List.of(work.end(Status.COMPLETED));
    }

    private StoredEntity write() {
        EntityTask.Files file = work.store((path, more) -> run.evaluator()
                .write(
                        entity,
                        this::table,
                        path,
                        more,
                        entity.query().settings().columnHints(),
                        work::wrote));
        work.tell(file.written());
        StoredEntity stored = run.entry(
                entity,
                file.written().columns(),
                List.of(Partition.whole(file.written().rows(), file.files())));
        data.put(
                entity.name(),
                stored.withTraits(Traits.NONE.withOwnKey(stored.primaryKey().isEmpty() ? ownKey() : List.of())));
        if (data.cacheIfWanted(entity)) {
            work.markCached();
        }
        return stored;
    }

    private TableValue table() {
        Value value = run.evaluator().queries(entity).evaluate(entity.query());
        if (!(value instanceof TableValue) && entity.query().load() == Query.Load.IF_TABLE) {
            data.putHelper(entity.name(), value);
            throw new NotATable();
        }
        TableValue table = Evaluator.asEntity(entity, value);
        evaluated = table;
        run.evaluator().noteSort(entity, table);
        return table;
    }

    /** An export's attributes take the keys off the stored columns, so that no query sees them. Readers still may. */
    private List<String> ownKey() {
        TableValue table = evaluated;
        return table == null
                ? List.of()
                : table.columns().keys().stream()
                        .filter(TypeValue.Key::primary)
                        .map(TypeValue.Key::columns)
                        .findFirst()
                        .orElse(List.of());
    }
}
