package io.millrace.orchestrator.job;

import static java.util.Objects.requireNonNull;

import io.millrace.compute.Written;
import io.millrace.history.Outcome;
import io.millrace.history.Status;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.Append;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.TableValue;
import io.millrace.orchestrator.datatests.KeyBreach;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.incremental.IncrementalPlan;
import io.millrace.orchestrator.incremental.PartitionColumns;
import io.millrace.orchestrator.incremental.RangeSource;
import io.millrace.orchestrator.plan.Policies;
import io.millrace.orchestrator.support.TimeLimit;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.PlannedPartition;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.workspaces.model.Entity;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refreshes an entity that has an incremental policy, with a step for each partition that changes. */
final class IncrementalRefresh {

    private final RefreshRun run;
    private final Evaluator evaluator;
    private final Entity entity;
    private final TimeLimit deadline;
    private final EntityTask whole;
    private final Map<LocalDate, Partition> partitions = new TreeMap<>();
    private final Map<LocalDate, List<StoredColumn>> columnsInFiles = new HashMap<>();
    private final Map<Range, Outcome> outcomes = new ConcurrentHashMap<>();
    private final AtomicBoolean preparationCounted = new AtomicBoolean();
    private @Nullable List<StoredColumn> loadedColumns;
    private boolean keepsStoredRows;
    private List<PlannedPartition> planned = List.of();

    IncrementalRefresh(RefreshRun run, Entity entity, TimeLimit deadline) {
        this.run = run;
        this.evaluator = run.evaluator();
        this.entity = entity;
        this.deadline = deadline;
        this.whole = new EntityTask(run, entity, null, deadline);
    }

    /** Gives an outcome for each partition, and one for the entity if it failed outside any. */
    List<Outcome> run() {
        try {
            boolean cached = refresh();
            whole.drop("");
            return sorted().map(
                            outcome -> cached && outcome.status() == Status.COMPLETED ? outcome.asCached() : outcome)
                    .toList();
        } catch (RuntimeException e) {
            run.log().found(KeyBreach.behind(e));
            if (sorted().anyMatch(RefreshRun::isUnsuccessful)) {
                whole.drop("");
                return sorted().toList();
            }
            return Stream.concat(sorted(), Stream.of(whole.fail(e))).toList();
        }
    }

    private Stream<Outcome> sorted() {
        return outcomes.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(Range::start)))
                .map(Map.Entry::getValue);
    }

    /** Tells whether the entity was cached. */
    private boolean refresh() {
        IncrementalPlan plan = new IncrementalPlan(
                evaluator, entity, run.isInFull(entity), run.request().options().partition(), run.audit());
        planned = plan.withoutSource().orElseGet(() -> whole.evaluate(() -> plan.decide(true, whole::warn)));
        keepsStoredRows =
                planned.stream().flatMap(each -> each.sources().stream()).anyMatch(partition -> partition.rows() > 0);
        plan.dropped().forEach((range, why) -> skip(range, "Dropped. " + why));
        Map<String, Runnable> steps = new LinkedHashMap<>();
        for (PlannedPartition each : planned) {
            each.kept()
                    .ifPresentOrElse(
                            partition -> {
                                partitions.put(
                                        each.range().start(), plan.entry(each, partition.rows(), partition.files()));
                                columnsInFiles.put(each.range().start(), plan.storedColumns());
                                skip(each.range(), plan.describe(each));
                            },
                            () -> steps.put(each.range().label(), () -> step(plan, each)));
        }
        if (!steps.isEmpty() && !run.job().runPartitions(entity.name(), steps)) {
            deadline.cancellation().check();
            throw new RefreshRun.StepFailed("A partition could not be made.");
        }
        if (!run.request().options().allowExpiry()) {
            plan.requireTimeHasPassed(partitions.values());
        }
        giveAllOneType(plan);
        evaluator.data().put(entity.name(), entry(plan, true));
        return !steps.isEmpty() && whole.evaluate(() -> evaluator.data().cacheIfWanted(entity));
    }

    /** Reading the source once and detecting changes have no row, so one partition's row takes their time. */
    private void countPreparation(EntityTask work) {
        if (!preparationCounted.getAndSet(true)) {
            work.includeTimeOf(whole);
        }
    }

    private void skip(Range range, String why) {
        EntityTask work = new EntityTask(run, entity, range, deadline);
        if (planned.stream().allMatch(each -> each.kept().isPresent())) {
            countPreparation(work);
        }
        work.note(why);
        outcomes.put(range, work.end(Status.SKIPPED));
    }

    private void step(IncrementalPlan plan, PlannedPartition planned) {
        EntityTask work = new EntityTask(run, entity, planned.range(), deadline);
        countPreparation(work);
        work.note(plan.describe(planned));
        whole.notes().forEach(work::note);
        Outcome outcome;
        try {
            EntityTask.Files file = work.evaluate(() -> make(plan, planned, work));
            finish(
                    plan,
                    plan.entry(planned, file.written().rows(), file.files()),
                    file.written().columns());
            outcome = work.end(Status.COMPLETED);
        } catch (RuntimeException e) {
            outcome = work.fail(e);
        }
        outcomes.put(planned.range(), outcome);
        RefreshRun.requireSuccess(outcome);
    }

    private EntityTask.Files make(IncrementalPlan plan, PlannedPartition planned, EntityTask work) {
        if (planned.sources().isEmpty()) {
            return work.store(file -> load(plan, planned.loads(), file, work));
        }
        List<StoredColumn> columns = plan.storedColumns();
        List<StoredTable> parts = new ArrayList<>();
        planned.sources().stream()
                .filter(stored -> stored.rows() > 0)
                .forEach(stored -> parts.add(plan.keptRows(planned, stored)));
        if (!planned.loads().isEmpty()) {
            Path file = evaluator.scratchFile();
            Written loaded = load(plan, planned.loads(), file, work);
            parts.add(Evaluator.tableOf(loaded, file));
            columns = loaded.columns();
        }
        Columns declared = new StoredTable("", columns, List.of(), 0).columns();
        TableValue merged =
                parts.isEmpty() ? TableValue.of(declared, List.of()) : new Append(List.copyOf(parts), declared);
        return work.store(file -> evaluator.rewrite(entity, merged, file));
    }

    private Written load(IncrementalPlan plan, DaySet days, Path file, EntityTask work) {
        RangeSource source = plan.source();
        Optional<RangeSource.Copy> copy = source.copy();
        Written written = copy.isPresent()
                ? evaluator.rewrite(entity, source.rows(days), file)
                : evaluator.write(entity, () -> source.rows(days), file, source.hints(), work::wrote);
        copy.ifPresent(
                once -> run.errorCells().add(entity.name(), null, once.written().errors()));
        work.tell(copy.map(RangeSource.Copy::written).orElse(written));
        if (copy.isPresent()) {
            work.note("The source was read once, and split into partitions.");
        }
        accept(plan, written.columns());
        return written;
    }

    private synchronized void accept(IncrementalPlan plan, List<StoredColumn> columns) {
        if (keepsStoredRows) {
            Policies.requireCompatible(
                    entity,
                    plan.storedColumns(),
                    columns,
                    evaluator.imported(entity).isPresent());
        }
        if (loadedColumns != null && !declared(loadedColumns).equals(declared(columns))) {
            throw new Fault(
                            Fault.Reason.DATA,
                            "Its partitions do not all have the same columns and types. End the query with "
                                    + "Table.SelectColumns and Table.TransformColumnTypes, so that they do.")
                    .at(entity.query().member().site());
        }
        loadedColumns = columns;
    }

    private static Map<String, Optional<ColumnType>> declared(List<StoredColumn> columns) {
        return columns.stream().collect(Collectors.toMap(StoredColumn::name, column -> ColumnType.of(column.mType())));
    }

    private List<StoredColumn> columns(IncrementalPlan plan) {
        return PartitionColumns.common(
                Objects.requireNonNullElse(loadedColumns, plan.storedColumns()),
                partitions.values().stream()
                        .filter(each -> each.rows() > 0)
                        .map(this::columnsIn)
                        .toList());
    }

    private List<StoredColumn> columnsIn(Partition partition) {
        return requireNonNull(columnsInFiles.get(partition.days().start()));
    }

    /** Writes a partition again if others need a wider plain type, as when a later month has the first fraction. */
    private void giveAllOneType(IncrementalPlan plan) {
        List<Partition> filled =
                partitions.values().stream().filter(each -> each.rows() > 0).toList();
        Map<StoredTable, List<StoredColumn>> tables = new IdentityHashMap<>();
        filled.forEach(each -> tables.put(tableOf(each), columnsIn(each)));
        List<StoredColumn> exact = PartitionColumns.longBesideDoubles(tables.values()).stream()
                .flatMap(column -> whole.evaluate(() -> PartitionColumns.exact(column, tables)).stream())
                .toList();
        for (Partition partition : filled) {
            List<StoredColumn> wanted = PartitionColumns.withExact(columnsIn(partition), exact);
            if (!wanted.equals(columnsIn(partition))) {
                rewrite(partition, wanted);
            }
        }
        while (true) {
            List<StoredColumn> common = columns(plan);
            Optional<Partition> misfit = partitions.values().stream()
                    .filter(each -> each.rows() > 0 && !PartitionColumns.fit(columnsIn(each), common))
                    .findFirst();
            if (misfit.isEmpty()) {
                return;
            }
            rewrite(misfit.get(), common);
        }
    }

    private StoredTable tableOf(Partition partition) {
        return evaluator.store().table(entity.name().toString(), columnsIn(partition), partition);
    }

    private void rewrite(Partition partition, List<StoredColumn> wanted) {
        EntityTask.Files file =
                whole.evaluate(() -> whole.store(path -> evaluator.rewrite(entity, tableOf(partition), path, wanted)));
        List<StoredColumn> after = PartitionColumns.withoutOverflow(
                columnsIn(partition), file.written().columns());
        if (!after.equals(file.written().columns())) {
            file = whole.evaluate(
                    () -> whole.store(path -> evaluator.rewrite(entity, tableOf(partition), path, after)));
        }
        partitions.put(partition.days().start(), partition.withFiles(file.files()));
        columnsInFiles.put(partition.days().start(), after);
    }

    private synchronized void finish(IncrementalPlan plan, Partition partition, List<StoredColumn> columns) {
        columnsInFiles.put(partition.days().start(), columns);
        partitions.put(partition.days().start(), partition);
        if (plan.isFirstLoad()) {
            run.transaction().recordUnfinished(entry(plan, false));
        }
    }

    private synchronized StoredEntity entry(IncrementalPlan plan, boolean finished) {
        List<StoredColumn> columns = columns(plan);
        List<Partition> all = partitions.values().stream()
                .filter(each -> each.rows() > 0 || each.days().isBounded())
                // Only an unfinished load still has rows in other types. It loads those again when it resumes.
                .filter(each -> each.rows() == 0 || PartitionColumns.fit(columnsIn(each), columns))
                .map(each -> PartitionColumns.fit(columnsIn(each), columns) ? each : each.withFiles(List.of()))
                .toList();
        return plan.settle(run.entry(entity, columns, all), planned, finished);
    }
}
