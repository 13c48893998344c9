package io.millrace.orchestrator.evaluate;

import io.millrace.compute.Target;
import io.millrace.compute.engine.ComputeEngine;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.SortKey;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.home.OtherWorkspaces;
import io.millrace.orchestrator.order.RowOrder;
import io.millrace.orchestrator.plan.DataflowNavigation;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.PublishedTable;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.StoredSort;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.format.LiveFile;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Query;
import io.millrace.workspaces.settings.ComputeMode;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entities as one run sees them: what it has written so far, over the version that it started from. */
public final class RunData implements DataflowNavigation.Entities {
    private final Workspace workspace;
    private final WorkspaceStore store;
    private final Manifest base;
    private final OtherWorkspaces others;
    private final ComputeEngine engine;
    private final Sources sources;
    private final RowOrder order;
    private final Set<EntityName> referenced = new HashSet<>();
    private final Map<EntityName, StoredEntity> written = new ConcurrentHashMap<>();
    private final Map<EntityName, Value> helpers = new ConcurrentHashMap<>();
    private final Map<String, Held> tables = new ConcurrentHashMap<>();
    private final Map<TableValue, StoredSort> sorts = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Supplier<Entity> reader;

    /** A linked entity has its source's data, so the two share one table and one place in the cache. */
    private final class Held {
        private final StoredTable table;
        private @Nullable Target place;

        Held(StoredTable table) {
            this.table = table;
        }

        /** False if it is too large for the only engine allowed. */
        synchronized boolean cache() {
            if (place == null) {
                place = engine.cache(table);
            }
            return place != Target.MASHUP;
        }
    }

    /** @param reader gives the entity that is being evaluated, which may read only what was foreseen for it */
    RunData(
            Workspace workspace,
            WorkspaceStore store,
            Manifest base,
            OtherWorkspaces others,
            ComputeEngine engine,
            Sources sources,
            RowOrder order,
            Supplier<Entity> reader) {
        this.reader = reader;
        this.workspace = workspace;
        this.store = store;
        this.base = base;
        this.others = others;
        this.engine = engine;
        this.sources = sources;
        this.order = order;
        workspace.entities().forEach(entity -> referenced.addAll(entity.reads()));
    }

    public Manifest published() {
        return base;
    }

    public Optional<StoredEntity> published(EntityName name) {
        return base.entity(name);
    }

    public Optional<StoredEntity> current(EntityName name) {
        return isHelper(name)
                ? Optional.empty()
                : Optional.ofNullable(written.get(name)).or(() -> published(name));
    }

    public StoredEntity required(EntityName name) {
        return current(name)
                .orElseThrow(() -> isHelper(name)
                        ? OtherWorkspaces.broken(name + " is not a table, so it is not an entity.")
                        : new Fault(
                                Fault.Reason.DEFINITION,
                                name + " has no data yet. Refresh its dataflow first, or the whole workspace."));
    }

    public void put(EntityName name, StoredEntity entity) {
        written.put(name, entity);
    }

    public Optional<StoredEntity> written(EntityName name) {
        return Optional.ofNullable(written.get(name));
    }

    public void putHelper(EntityName name, Value value) {
        helpers.put(name, value);
    }

    public boolean isHelper(EntityName name) {
        return helpers.containsKey(name);
    }

    /** The entities that one reads, and those that the helpers among them read. */
    public Set<EntityName> inputsOf(Entity entity) {
        Set<EntityName> inputs = new LinkedHashSet<>();
        for (EntityName input : entity.reads()) {
            if (inputs.add(input) && isHelper(input)) {
                inputs.addAll(inputsOf(workspace.entity(input)));
            }
        }
        return inputs;
    }

    /** What M gets when it names a loaded query. */
    public Value read(EntityName name) {
        Entity asking = reader.get();
        if (!inputsOf(asking).contains(name)) {
            throw new Fault(
                    Fault.Reason.DEFINITION,
                    asking.name() + " reads " + name + " in a way that cannot be told from its M, so it might get old "
                            + "rows. Name the entity directly, or with text that is a constant or a parameter.");
        }
        Value helper = helpers.get(name);
        if (helper != null) {
            return helper;
        }
        if (asking.dataflow().computeMode() != ComputeMode.OFF) {
            cacheIfWanted(workspace.entity(name));
        }
        return hold(required(name), store).table;
    }

    /** Puts an entity in the cache if its dataflow's mode says so, and tells whether it does. */
    public boolean cacheIfWanted(Entity entity) {
        ComputeMode mode = entity.dataflow().computeMode();
        boolean wanted =
                mode == ComputeMode.ON || (mode == ComputeMode.OPTIMIZED && referenced.contains(entity.name()));
        return wanted && hold(required(entity.name()), store).cache();
    }

    private Held hold(PublishedTable entity, WorkspaceStore from) {
        return tables.computeIfAbsent(entity.dataVersion() + entity.sort(), version -> {
            Held held = new Held(entity.open(from));
            sorts.put(held.table, entity.sort());
            return held;
        });
    }

    StoredSort sortOf(TableValue table) {
        return sorts.getOrDefault(table, StoredSort.NONE);
    }

    /** What was read, for M that can see the order of its rows. */
    Value inOrder(Value read) {
        if (!(read instanceof StoredTable table) || !sortOf(table).needsRestoring()) {
            return read;
        }
        // After refresh --partition, the recorded sort may be older than the columns.
        Sort sorted = new Sort(
                table,
                sortOf(table).keys().stream()
                        .takeWhile(key -> table.columns().names().contains(key.column()))
                        .map(key -> new SortKey(key.column(), null, null, key.descending()))
                        .toList());
        String step = "Order of " + table.name();
        sorted.createdAt(new Site("incremental policy", step, 0, step.length(), null, step));
        return sorted.keys().isEmpty() ? table : sorted;
    }

    @Override
    public TableValue table(@Nullable String workspaceName, String dataflow, String entity) {
        Optional<Dataflow> local = workspace.dataflow(workspaceName, dataflow);
        if (local.isPresent()) {
            List<String> known = loadedIn(local.get());
            if (!known.contains(entity)) {
                throw OtherWorkspaces.broken("The dataflow '" + local.get().name() + "' has no entity '" + entity
                        + "'. " + DefinitionException.hint("entity", entity, known));
            }
            EntityName name = new EntityName(local.get().name(), entity);
            return read(name) instanceof StoredTable table ? table : store.table(required(name));
        }
        Optional<LiveFile> live = workspace.live(workspaceName, dataflow);
        if (live.isPresent()) {
            return outside(others.live(live.get().name(), entity).get(0), store);
        }
        if (workspaceName == null || workspace.isNamed(workspaceName)) {
            throw OtherWorkspaces.broken(workspace.noSuchDataflow(dataflow));
        }
        return outside(
                others.entities(workspaceName, dataflow, entity).get(0),
                others.workspace(workspaceName, dataflow).store());
    }

    private TableValue outside(PublishedTable stored, WorkspaceStore from) {
        StoredTable table = hold(stored, from).table;
        if (reader.get().outsideLinks().stream()
                .anyMatch(link -> others.entities(link).contains(stored))) {
            return table;
        }
        sources.observeLive();
        order.requireUnforeseen(reader.get(), stored, from);
        return inOrder(table).asTable();
    }

    @Override
    public List<DataflowNavigation.Named> workspaces() {
        WorkspaceFolder folder = workspace.folder();
        Stream<DataflowNavigation.Named> elsewhere = others.all().stream()
                .map(OtherWorkspaces.Published::claim)
                .filter(claim -> !claim.folder().equals(folder.path()))
                .map(claim -> new DataflowNavigation.Named(claim.name(), claim.id()));
        return listed(Stream.concat(
                Stream.of(new DataflowNavigation.Named(
                        folder.name(), folder.settings().id())),
                elsewhere));
    }

    @Override
    public List<DataflowNavigation.Named> dataflows(String workspaceName) {
        if (workspace.isNamed(workspaceName)) {
            return listed(Stream.concat(
                    workspace.dataflows().stream()
                            .map(dataflow -> new DataflowNavigation.Named(dataflow.name(), dataflow.id())),
                    workspace.folder().live().stream()
                            .map(file -> new DataflowNavigation.Named(file.name(), file.id()))));
        }
        return listed(others.workspace(workspaceName, "").catalog().tables().stream()
                .map(entity -> new DataflowNavigation.Named(entity.key().dataflow(), entity.dataflowId())));
    }

    @Override
    public List<String> entities(String workspaceName, String dataflow) {
        Optional<Dataflow> local = workspace.dataflow(workspaceName, dataflow);
        Optional<LiveFile> live = workspace.live(workspaceName, dataflow);
        if (live.isPresent()) {
            return listed(live.get().entities().stream());
        }
        if (local.isEmpty() && workspace.isNamed(workspaceName)) {
            throw OtherWorkspaces.broken(workspace.noSuchDataflow(dataflow));
        }
        return listed(local.map(found -> loadedIn(found).stream())
                .orElseGet(() -> others.entities(workspaceName, dataflow, null).stream()
                        .map(entity -> entity.key().entity())));
    }

    /** No fingerprint covers a listing. */
    private <T> List<T> listed(Stream<T> items) {
        sources.observeLive();
        return items.distinct().toList();
    }

    private List<String> loadedIn(Dataflow dataflow) {
        return dataflow.queries().values().stream()
                .filter(query -> query.isLoaded() && !isHelper(new EntityName(dataflow.name(), query.name())))
                .map(Query::name)
                .toList();
    }
}
