package io.millrace.orchestrator.evaluate;

import io.millrace.compute.SparkCluster;
import io.millrace.compute.WriteRequest;
import io.millrace.compute.Written;
import io.millrace.compute.engine.ComputeEngine;
import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.home.RunScratch;
import io.millrace.orchestrator.order.RowOrder;
import io.millrace.orchestrator.plan.Preparation;
import io.millrace.orchestrator.plan.RefreshPlan;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.table.OrderRequests;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.settings.ComputeMode;
import io.millrace.workspaces.settings.WorkspaceSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What evaluating a workspace's entities takes, for a refresh or for a dry run of one. */
public final class Evaluator implements AutoCloseable {
    private final Workspace workspace;
    private final ComputeEngine engine;
    private final WorkspaceStore store;
    private final WorkspaceSources sources;
    private final Map<String, String> map;
    private final RunData data;
    private final Fingerprints fingerprints;
    private final RunScratch scratch;
    private final RowOrder order;
    private final RefreshPlan plan;
    private final Instant now;
    private final @Nullable SparkCluster spark;
    private final Map<String, DataflowQueries> queries = new HashMap<>();
    private final AtomicInteger scratchFiles = new AtomicInteger();

    public Evaluator(
            Preparation prepared, RefreshRequest request, ComputeEngine engine, RunScratch scratch, Clock realClock) {
        Workspace workspace = prepared.workspace();
        WorkspaceSettings settings = workspace.folder().settings();
        this.map = workspace.folder().map(request.options().map());
        this.engine = engine;
        this.scratch = scratch;
        this.store = prepared.store();
        this.sources = prepared.home().sources(prepared.key(), workspace.folder(), map);
        this.order = new RowOrder(workspace, OrderRequests.of(store), prepared.others(), name -> data().isHelper(name));
        this.data = new RunData(
                workspace,
                store,
                prepared.base(),
                prepared.others(),
                engine,
                sources,
                order,
                () -> workspace.entity(sources.reader(EntityName.class)));
        this.fingerprints = new Fingerprints(workspace, data, prepared.others(), sources, map, order);
        Clock clock = request.options().now() == null
                ? realClock.withZone(settings.timeZone())
                : Clock.fixed(request.options().now(), settings.timeZone());
        this.plan = prepared.plan();
        this.now = prepared.now();
        this.spark = prepared.spark();
        this.workspace = workspace;
        Set<String> planned = prepared.plan().entities().stream()
                .map(entity -> entity.dataflow().name())
                .collect(Collectors.toSet());
        for (Dataflow dataflow : workspace.dataflows()) {
            if (!planned.contains(dataflow.name()) && !workspace.folder().includes(dataflow.name())) {
                continue;
            }
            Context context = new Context(
                    dataflow.culture(),
                    clock,
                    now,
                    dataflow.allowNativeQueries() ? sources.allowingNativeQueries() : sources);
            queries.put(
                    dataflow.name(),
                    new DataflowQueries(dataflow, prepared.plan().entities(), data, engine, context));
        }
    }

    public Workspace workspace() {
        return workspace;
    }

    /** The door to the sources. */
    public WorkspaceSources sources() {
        return sources;
    }

    public ComputeEngine engine() {
        return engine;
    }

    public WorkspaceStore store() {
        return store;
    }

    /** That of workspace.yaml, with the run's own entries. */
    public Map<String, String> map() {
        return map;
    }

    public RunData data() {
        return data;
    }

    public Fingerprints fingerprints() {
        return fingerprints;
    }

    public LocalDate today(Entity entity) {
        return Preparation.today(entity, now);
    }

    /** The days of an entity's history that were imported, unless this run discards them. */
    public Optional<DaySet> imported(Entity entity) {
        return data.published(entity.name())
                .filter(plan::keepsImported)
                .map(stored -> stored.traits().imported());
    }

    /** The entity whose data a chain of links shows. */
    public EntityName origin(EntityName name) {
        EntityName source = workspace.entity(name).source();
        return source == null ? name : origin(source);
    }

    public DataflowQueries queries(Entity entity) {
        DataflowQueries own =
                Objects.requireNonNull(queries.get(entity.dataflow().name()));
        return restoresOrder(entity) ? own.inOrder() : own;
    }

    /** Whether an entity's M gets some input sorted again, because that is stored in another order. */
    public boolean restoresOrder(Entity entity) {
        try {
            return order.restores(entity, fingerprints.storedInputs(entity));
        } catch (Fault brokenLink) {
            // The step that follows the link reports it, and those before it can still be previewed.
            return false;
        }
    }

    /** Notes the order of the table that an entity's M gives, for the manifest. Call it within {@link #run}. */
    public void noteSort(Entity entity, TableValue table) {
        order.evaluated(entity, fingerprints.storedInputs(entity), table, data::sortOf);
    }

    /** Call it before an entity is evaluated. */
    public void requireOrderOfInputs(Entity entity) {
        order.require(entity, fingerprints.storedInputs(entity));
    }

    /** Runs M on behalf of an entity, on a thread of its own. */
    public <T> T run(Entity entity, Cancellation cancellation, Supplier<T> work) {
        if (entity.dataflow().computeMode() != ComputeMode.OFF) {
            ComputeEngine.warmUp();
        }
        return Evaluation.run(cancellation, () -> sources.readingAs(entity.name(), work));
    }

    /** Stores a table as the entity's settings say. Call it within {@link #run}. */
    public Written write(
            Entity entity,
            Supplier<TableValue> table,
            Path file,
            Map<String, ColumnType> hints,
            LongConsumer progress) {
        return write(entity, table, file, null, hints, progress);
    }

    /** @param moreFiles gives paths for further files, if the table may be stored in several */
    public Written write(
            Entity entity,
            Supplier<TableValue> table,
            Path file,
            @Nullable Supplier<Path> moreFiles,
            Map<String, ColumnType> hints,
            LongConsumer progress) {
        boolean inOrder = order.needsSort(entity, fingerprints.storedInputs(entity));
        Written written = engine.write(
                table,
                new WriteRequest(
                        file,
                        entity.dataflow().computeMode() != ComputeMode.OFF,
                        hints,
                        entity.query().settings().nullOnCellError(),
                        queries(entity).context(),
                        progress,
                        spark,
                        moreFiles,
                        inOrder,
                        List.of()));
        order.wrote(entity, inOrder, written);
        return written;
    }

    /** Stores rows that are already in our own files. That is no step of the entity's, so its mode does not apply. */
    public Written rewrite(Entity entity, TableValue table, Path file) {
        return rewrite(entity, table, file, List.of());
    }

    /** @param plainTypes columns whose plain types are not left to their values */
    public Written rewrite(Entity entity, TableValue table, Path file, List<StoredColumn> plainTypes) {
        return engine.write(
                () -> table,
                new WriteRequest(file, true, Map.of(), false, queries(entity).context(), rows -> {})
                        .withPlainTypes(plainTypes));
    }

    public static StoredTable tableOf(Written written, Path file) {
        return new StoredTable("Loaded rows", written.columns(), List.of(file), written.rows());
    }

    public Path scratchFile() {
        return scratch.path().resolve(scratchFiles.incrementAndGet() + ".parquet");
    }

    @Override
    public void close() {
        sources.close();
    }

    public static TableValue asEntity(Entity entity, Value value) {
        if (value instanceof TableValue table) {
            return table;
        }
        throw new Fault(
                        Fault.Reason.DEFINITION,
                        "Only a table can be loaded, but this query gives " + Literals.describe(value)
                                + ". Turn it into a table, or set 'load: false' for it.")
                .at(entity.query().member().site());
    }
}
