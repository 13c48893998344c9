package io.millrace.orchestrator.order;

import io.millrace.compute.Target;
import io.millrace.compute.Written;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.TableValue;
import io.millrace.orchestrator.home.OtherWorkspaces;
import io.millrace.partitions.table.OrderRequests;
import io.millrace.partitions.table.PublishedTable;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.StoredSort;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Link;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Has an entity's rows stored in M's order wherever a query may see it, in this workspace or another, and wherever its
 * author sorted them. The rest keep the order in which SQL merges and groups them, which needs no sort.
 */
public final class RowOrder {
    private final Workspace workspace;
    private final Predicate<EntityName> isHelper;
    private final OtherWorkspaces others;
    private final Set<EntityName> readingInOrder = new HashSet<>();
    private final Set<EntityName> storedInOrder = new HashSet<>();
    private final Set<EntityName> sorted = new HashSet<>();
    private final Set<EntityName> shuffled = ConcurrentHashMap.newKeySet();
    private final Map<EntityName, StoredSort> sorts = new ConcurrentHashMap<>();

    /** @param isHelper whether a loaded query has turned out to be no table */
    public RowOrder(
            Workspace workspace,
            Predicate<EntityName> requested,
            OtherWorkspaces others,
            Predicate<EntityName> isHelper) {
        this.workspace = workspace;
        this.isHelper = isHelper;
        this.others = others;
        Deque<EntityName> pending = new ArrayDeque<>();
        for (Entity entity : workspace.entities()) {
            if (requested.test(entity.name())) {
                pending.add(entity.name());
            }
            if (OrderUse.seesOrder(entity)) {
                readingInOrder.add(entity.name());
                pending.addAll(entity.reads());
            }
        }
        while (!pending.isEmpty()) {
            EntityName name = pending.pop();
            if (storedInOrder.add(name)) {
                pending.addAll(workspace.entity(name).reads());
            }
        }
        readingInOrder.addAll(storedInOrder);
        // Each entity comes after those that it reads.
        for (Entity entity : workspace.entities()) {
            if (OrderUse.sorts(entity) || !Collections.disjoint(entity.reads(), sorted)) {
                sorted.add(entity.name());
            }
        }
    }

    public boolean isNeeded(Entity entity) {
        return storedInOrder.contains(entity.name());
    }

    /** What another workspace sorted is known only from what it stored. */
    public boolean isSorted(Entity entity, List<PublishedTable> inputs) {
        return sorted.contains(entity.name())
                || inputs.stream()
                        .anyMatch(input -> input instanceof StoredEntity stored
                                && (stored.fingerprint().sorted() || isUnrecorded(entity, stored)));
    }

    public boolean needsSort(Entity entity, List<PublishedTable> inputs) {
        return OrderUse.regroups(entity) && (isSorted(entity, inputs) || (isNeeded(entity) && isWhole(entity)));
    }

    /** An incremental entity's rows are in the order of its partitions. */
    private static boolean isWhole(Entity entity) {
        return entity.query().settings().incremental() == null;
    }

    public void wrote(Entity entity, boolean inOrder, Written written) {
        boolean folded = written.folding().steps().stream().anyMatch(step -> step.runsOn() != Target.MASHUP);
        if (folded && isWhole(entity) && OrderUse.regroups(entity) && !inOrder) {
            shuffled.add(entity.name());
        }
    }

    /** An incremental entity that only passes rows on would scatter them again, so its own readers sort. */
    public boolean restores(Entity entity, List<PublishedTable> inputs) {
        return inputs.stream().anyMatch(input -> input.sort().needsRestoring())
                && ((isNeeded(entity) && isWhole(entity)) || OrderUse.seesOrder(entity));
    }

    /**
     * Notes the order of the table that an entity's M gives. Call it within an evaluation.
     *
     * @param stored gives the order of each entity in the table's plan
     */
    public void evaluated(
            Entity entity, List<PublishedTable> inputs, TableValue table, Function<StoredTable, StoredSort> stored) {
        if (!isSorted(entity, inputs)) {
            return;
        }
        // The plan ends where rows were made from lists or records, so the M is asked too.
        StoredSort sort = new PlanSort(stored).of(table);
        if (sort.equals(StoredSort.NONE)
                && (OrderUse.endsSorted(entity) || inputs.stream().anyMatch(input -> handsOnSort(entity, input)))) {
            sort = StoredSort.unknown(false);
        }
        for (PublishedTable input : inputs) {
            if (isLost(entity, input)) {
                LostOrder lost = lostOrder(entity, input);
                lost.reachedColumn(table.columns()).ifPresent(column -> {
                    throw withoutItsSort("The column '" + column + "'", entity, input)
                            .at(entity.query().member().site());
                });
                sort = lost.reachesRows() ? StoredSort.LOST : sort;
            }
        }
        IncrementalSettings policy = entity.query().settings().incremental();
        sorts.put(entity.name(), policy == null ? sort : sort.partitionedBy(policy.column()));
    }

    /** @param before its entry so far, which holds if its M was not evaluated */
    public @Nullable StoredSort sortOf(Entity entity, List<PublishedTable> inputs, Optional<StoredEntity> before) {
        if (!isSorted(entity, inputs)) {
            return null;
        }
        if (entity.source() != null && inputs.get(0) instanceof StoredEntity source) {
            return source.fingerprint().sort();
        }
        return Optional.ofNullable(sorts.get(entity.name()))
                .or(() -> before.map(stored -> stored.fingerprint().sort()))
                .orElse(null);
    }

    public boolean isAny(Entity entity, List<PublishedTable> inputs) {
        return shuffled.contains(entity.name())
                || inputs.stream().anyMatch(RowOrder::isAny)
                || gaveUpOrder(entity, inputs);
    }

    /** Whether it read partitions as they lie, and its readers cannot make up for that by a sort. */
    private boolean gaveUpOrder(Entity entity, List<PublishedTable> inputs) {
        StoredSort sort = sorts.get(entity.name());
        return sort != null
                && isWhole(entity)
                && inputs.stream().anyMatch(input -> input.sort().needsRestoring())
                && !restores(entity, inputs)
                && !(inputs.size() == 1 && sort.needsRestoring());
    }

    private static boolean isAny(PublishedTable table) {
        return table instanceof StoredEntity stored && stored.fingerprint().anyOrder();
    }

    /** Asks other workspaces to keep the order that an entity needs, and refuses inputs that were stored without it. */
    public void require(Entity entity, List<PublishedTable> inputs) {
        if (readingInOrder.contains(entity.name())) {
            for (Link link : entity.outsideLinks()) {
                if (link.workspace() != null) {
                    WorkspaceStore store =
                            others.workspace(link.workspace(), link.dataflow()).store();
                    others.entities(link).forEach(table -> OrderRequests.add(store, table.key()));
                }
            }
            inputs.stream().filter(RowOrder::isAny).findFirst().ifPresent(input -> {
                throw storedInAnyOrder(
                        input, entity.outsideLinks().stream().anyMatch(link -> link.workspace() != null));
            });
        }
        for (PublishedTable input : inputs) {
            if (isLost(entity, input)) {
                Evaluation.run(() -> lostOrder(entity, input).use()).ifPresent(use -> {
                    throw withoutItsSort("This step", entity, input).at(use);
                });
            }
        }
    }

    /** As {@link #require}, for another workspace's entity that only the data led to. Its rows cannot be followed through the M. */
    public void requireUnforeseen(Entity entity, PublishedTable input, WorkspaceStore from) {
        if (readingInOrder.contains(entity.name()) && input instanceof StoredEntity) {
            OrderRequests.add(from, input.key());
            if (isAny(input)) {
                throw storedInAnyOrder(input, true);
            } else if (isLost(entity, input)) {
                throw new Fault(
                        Fault.Reason.DEFINITION,
                        "It may depend on the order of the rows of " + input.key()
                                + ", which come in the order of an incremental entity's partitions."
                                + " Name the workspace and the dataflow with constants or parameters.");
            }
        }
    }

    private LostOrder lostOrder(Entity reader, PublishedTable input) {
        StoredSort sort = input.sort();
        Taint rows = sort.isLost() || isUnrecorded(reader, input)
                ? Taint.LOST
                : Taint.LOST.sorted(
                        sort.keys().stream().map(StoredSort.Key::column).collect(Collectors.toSet()));
        // Partitions may repeat a table's own key, but not one from settings.
        boolean unique = input instanceof StoredEntity stored
                && (!stored.isPartitioned() || !stored.traits().declaredKey().isEmpty());
        return new LostOrder(
                workspace,
                reader,
                input.key(),
                unique ? rows.keyedBy(Set.copyOf(input.primaryKey())) : rows,
                isHelper,
                OrderTrace.Merges.BOTH);
    }

    private boolean handsOnSort(Entity entity, PublishedTable input) {
        return !input.sort().equals(StoredSort.NONE)
                && new LostOrder(workspace, entity, input.key(), Taint.LOST, isHelper, OrderTrace.Merges.LEFT)
                        .reachesRows();
    }

    /** Whether its order is lost, or that of its ties. */
    private boolean isLost(Entity reader, PublishedTable input) {
        StoredSort sort = input.sort();
        return sort.isLost() || (sort.ties() == StoredSort.Ties.LOST && !sort.partial()) || isUnrecorded(reader, input);
    }

    /** Whether partitions may hide a sort that the manifest does not tell. Another workspace's M is not known, so it may sort. */
    private boolean isUnrecorded(Entity reader, PublishedTable input) {
        return input instanceof StoredEntity stored
                && stored.isPartitioned()
                && (stored.fingerprint().lacksSort()
                        || (stored.fingerprint().predatesSorts()
                                && (sorted.contains(input.key())
                                        || !reader.reads().contains(input.key()))));
    }

    private static Fault storedInAnyOrder(PublishedTable input, boolean elsewhere) {
        return new Fault(
                Fault.Reason.DEFINITION,
                "It depends on the order of the rows of " + input.key()
                        + ", which was stored before anything did. Refresh the whole workspace that holds it, which now stores it in order."
                        + (elsewhere ? " Then refresh this again." : ""));
    }

    private Fault withoutItsSort(String what, Entity reader, PublishedTable input) {
        return new Fault(
                Fault.Reason.DEFINITION,
                what + " depends on the order of the rows of " + input.key()
                        + (isUnrecorded(reader, input)
                                ? ", whose sort is not yet recorded. Refresh the whole workspace that holds it, or sort the rows in this query."
                                : ", which come in the order of an incremental entity's partitions. Its sort cannot be restored, because"
                                        + " it is by a function, or a later step removed or changed its columns or rearranged the rows."
                                        + " Sort the rows in this query, with Table.Sort, by the columns that decide which comes first."
                                        + " Or end that entity with a sort by columns that it stores, which mends all its readers."));
    }
}
