package io.millrace.orchestrator.evaluate;

import io.millrace.connectors.access.Observations;
import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.orchestrator.home.OtherWorkspaces;
import io.millrace.orchestrator.order.RowOrder;
import io.millrace.orchestrator.support.Version;
import io.millrace.partitions.storage.Digest;
import io.millrace.partitions.table.Fingerprint;
import io.millrace.partitions.table.PublishedTable;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.settings.EntitySettings;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Tells what an entity is made from, and so whether it needs to be made again. */
public final class Fingerprints {
    public static final String UNCHANGED = "Its definition and everything that it reads are unchanged.";

    private final Workspace workspace;
    private final RunData data;
    private final OtherWorkspaces others;
    private final WorkspaceSources sources;
    private final Map<String, String> map;
    private final RowOrder order;

    Fingerprints(
            Workspace workspace,
            RunData data,
            OtherWorkspaces others,
            WorkspaceSources sources,
            Map<String, String> map,
            RowOrder order) {
        this.order = order;
        this.workspace = workspace;
        this.data = data;
        this.others = others;
        this.sources = sources;
        this.map = map;
    }

    /** Call it when the entity's work is done, so that all its observations have been made. */
    public Fingerprint of(Entity entity) {
        List<PublishedTable> read = storedInputs(entity);
        return new Fingerprint(
                definition(entity),
                Version.CURRENT,
                inputs(entity),
                observations(entity),
                order.isAny(entity, read),
                order.isSorted(entity, read),
                order.sortOf(entity, read, data.published(entity.name())));
    }

    /** Why the stored data may be out of date; empty if it cannot be. */
    public Optional<String> changeSince(Entity entity, Fingerprint stored) {
        if (!stored.definition().equals(definition(entity))) {
            return Optional.of("Its definition or settings changed.");
        }
        if (!stored.version().equals(Version.CURRENT)) {
            return Optional.of("It was loaded by Millrace " + stored.version() + ".");
        }
        if (!stored.inputs().equals(inputs(entity))) {
            return Optional.of("An entity that it reads changed.");
        }
        if (stored.anyOrder() && order.isNeeded(entity)) {
            return Optional.of("Another query now depends on the order of its rows.");
        }
        if (stored.lacksSort()) {
            return Optional.of("The order of its rows is not yet recorded.");
        }
        return sourceChange(stored);
    }

    public Optional<String> sourceChange(Fingerprint stored) {
        return stored.observations().stream()
                .filter(observation -> !sources.stillHolds(
                        withPath(observation, workspace.folder().variables()::unmark)))
                .findFirst()
                .map(observation -> observation.equals(Observations.LIVE)
                        ? "It reads the web, a database, the clock or chance."
                        : observation.replaceFirst("^\\S+ \\S+ ", "") + " changed.");
    }

    public String definition(Entity entity) {
        Dataflow dataflow = entity.dataflow();
        EntitySettings settings = entity.query().settings();
        List<String> parts = new ArrayList<>(List.of(
                workspace.folder().path().toString(),
                String.valueOf(dataflow.id()),
                dataflow.culture().name(),
                dataflow.computeMode().name(),
                workspace.folder().settings().timeZone().getId(),
                new TreeMap<>(map).toString(),
                new TreeMap<>(settings.columnHints()).toString(),
                settings.nullOnCellError() + " " + dataflow.allowNativeQueries()));
        IncrementalSettings policy = settings.incremental();
        if (policy != null) {
            parts.add(policy.column() + " " + policy.changeColumn() + " " + policy.detectInHistory());
            Optional.ofNullable(settings.key()).ifPresent(key -> parts.add("key " + key));
        }
        withHelpers(entity).flatMap(user -> user.parts().stream()).forEach(part -> parts.add(part.text()));
        parts.addAll(Plugins.installed()
                .digestsBehind(withHelpers(entity)
                        .flatMap(user -> user.parts().stream())
                        .flatMap(part -> part.references().library().keySet().stream())
                        .toList()));
        return Digest.of(parts);
    }

    public String inputs(Entity entity) {
        // The order that readers get from partitions can change while their files stay.
        return Digest.of(storedInputs(entity).stream()
                .map(input -> input.dataVersion() + (input.sort().scattered() ? input.sort() : ""))
                .toList());
    }

    /** The stored entities that one reads, in any workspace. */
    public List<PublishedTable> storedInputs(Entity entity) {
        Stream<PublishedTable> local = data.inputsOf(entity).stream().flatMap(input -> data.current(input).stream());
        Stream<PublishedTable> outside = withHelpers(entity)
                .flatMap(user -> user.outsideLinks().stream())
                .flatMap(link -> others.entities(link).stream());
        return Stream.concat(local, outside).toList();
    }

    /** A value that entities share is read by whichever asks first, so what one of them saw counts for all. */
    private List<String> observations(Entity entity) {
        Set<EntityName> shared = sharedValues(entity);
        Set<String> seen = new TreeSet<>(sources.observations(entity.name()));
        if (!shared.isEmpty()) {
            workspace.entities().stream()
                    .filter(other -> !Collections.disjoint(shared, sharedValues(other)))
                    .forEach(other -> seen.addAll(sources.observations(other.name())));
        }
        boolean namesAtRunTime = withHelpers(entity)
                .flatMap(user -> user.parts().stream())
                .map(part -> part.references().library())
                .anyMatch(names -> names.containsKey("#shared") || names.containsKey("#sections"));
        if (namesAtRunTime) {
            seen.add(Observations.LIVE);
        }
        return seen.stream()
                .map(observation -> withPath(observation, workspace.folder().variables()::mark))
                .toList();
    }

    /** Observations are stored, so their paths hold the names of variables in place of their values. */
    private static String withPath(String observation, UnaryOperator<String> change) {
        String[] parts = observation.split(" ", 3);
        return parts.length < 3 ? observation : parts[0] + " " + parts[1] + " " + change.apply(parts[2]);
    }

    private Set<EntityName> sharedValues(Entity entity) {
        Set<EntityName> shared = new HashSet<>();
        withHelpers(entity)
                .forEach(user -> user.parts().stream()
                        .filter(part -> !part.isInert() && (!part.isLoaded() || data.isHelper(user.name())))
                        .forEach(part ->
                                shared.add(new EntityName(user.dataflow().name(), part.name()))));
        return shared;
    }

    private Stream<Entity> withHelpers(Entity entity) {
        return Stream.concat(
                Stream.of(entity),
                data.inputsOf(entity).stream().filter(data::isHelper).map(workspace::entity));
    }

    /** Why an entity must be evaluated as a whole; empty if it need not be. */
    public Optional<String> reasonToLoad(Entity entity, boolean full) {
        Optional<StoredEntity> stored = data.published(entity.name());
        if (stored.isEmpty()) {
            return Optional.of("It has no data yet.");
        }
        return full
                ? Optional.of("--full was given.")
                : changeSince(entity, stored.get().fingerprint());
    }
}
