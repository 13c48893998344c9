package io.millrace.workspaces.lineage;

import io.millrace.mashup.library.KnownConnectors;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.MashupException;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.format.DataflowFile;
import io.millrace.workspaces.format.DataflowReader;
import io.millrace.workspaces.format.LiveFile;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Link;
import io.millrace.workspaces.model.Query;
import io.millrace.workspaces.model.QueryShape;
import io.millrace.workspaces.settings.IncrementalSettings;
import io.millrace.workspaces.settings.Overrides;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workspace's dataflows, parsed, with the lineage of their entities. Making one reads no data source. */
public final class Workspace {
    private final WorkspaceFolder folder;
    private final Library library;
    private final List<String> warnings;
    private final List<String> problems;
    private final Map<String, String> problemByDataflow = new LinkedHashMap<>();
    private final List<Dataflow> dataflows = new ArrayList<>();
    private final Map<EntityName, Entity> entities = new LinkedHashMap<>();

    private Workspace(WorkspaceFolder folder, Overrides overrides, Library library) {
        this.folder = folder;
        this.library = library;
        this.warnings = new ArrayList<>(folder.warnings());
        this.problems = new ArrayList<>(folder.problems().values());
        for (DataflowFile file : folder.files()) {
            try {
                dataflows.add(DataflowReader.read(file, folder, overrides, library));
            } catch (DefinitionException e) {
                problemByDataflow.put(file.name(), String.valueOf(e.getMessage()));
            } catch (MashupException e) {
                problemByDataflow.put(file.name(), e.describe());
            }
        }
        problemByDataflow.values().stream().distinct().forEach(problems::add);
        findLineage();
    }

    private Workspace(Workspace whole, @Nullable String selected) {
        this.folder = whole.folder.selecting(selected);
        this.library = whole.library;
        this.warnings = new ArrayList<>(whole.warnings);
        this.problems = whole.problems;
        dataflows.addAll(whole.dataflows);
        entities.putAll(whole.entities);
        problemByDataflow.putAll(whole.problemByDataflow);
        boolean isLive = selected != null && folder.live(selected).isPresent();
        if (selected == null || (dataflow(null, selected).isEmpty() && !isLive)) {
            String own = problemByDataflow.get(selected);
            DefinitionException.throwIfAny(own == null ? problems : List.of(own));
        }
        problems.forEach(problem -> warnings.add("Another dataflow of this workspace cannot be read. " + problem));
        if (dataflows.isEmpty() && folder.live().isEmpty()) {
            warnings.add("There are no dataflows in " + folder.path() + ". Put a Power BI export (.json) or an M "
                    + "section document (.pq) in it.");
            DefinitionException.throwIfAny(warnings);
        }
        if (problems.isEmpty()) {
            // A misspelt name would leave production with the value that was meant for a test.
            Stream.of(
                            folder.settings().parameters(),
                            folder.settings().environment().parameters())
                    .forEach(given -> given.forEach((name, setting) -> refuseUnknownParameter(name, setting.place())));
        }
        if (selected != null && dataflow(null, selected).isEmpty() && !isLive) {
            throw new DefinitionException(
                    "The workspace '" + folder.name() + "' no longer has a dataflow '" + selected + "'.");
        }
    }

    /**
     * Throws if a dataflow that the folder's path named cannot be read. Any other such dataflow is left out.
     *
     * @param library the names that M may use, which must include the functions of {@link Link}
     */
    public static Workspace of(WorkspaceFolder folder, Overrides overrides, Library library) {
        Workspace workspace =
                readable(folder, overrides, library).selecting(folder.selected().orElse(null));
        overrides.parameters().keySet().forEach(name -> workspace.refuseUnknownParameter(name, "--param"));
        return workspace;
    }

    /** Reads the workspace, and leaves out each dataflow that cannot be read. */
    public static Workspace readable(WorkspaceFolder folder, Overrides overrides, Library library) {
        return Evaluation.run(() -> new Workspace(folder, overrides, library));
    }

    /** Narrows a {@link #readable} workspace to one dataflow, or with null to all. Throws unless that can be read. */
    public Workspace selecting(@Nullable String dataflow) {
        return new Workspace(this, dataflow);
    }

    /** Why a dataflow was left out, if it was. */
    public Optional<String> whyUnreadable(String dataflow) {
        return Optional.ofNullable(problemByDataflow.get(dataflow));
    }

    private void refuseUnknownParameter(String name, String place) {
        List<String> known = dataflows.stream()
                .flatMap(dataflow -> dataflow.ownQueries().stream())
                .filter(query -> query.shape() == QueryShape.CONSTANT)
                .map(Query::name)
                .toList();
        if (!known.contains(name)) {
            throw new DefinitionException(place + ": No dataflow here has a parameter '" + name + "'. "
                    + DefinitionException.hint("parameter", name, known));
        }
    }

    private void findLineage() {
        Map<EntityName, Entity> all = new LinkedHashMap<>();
        for (Dataflow dataflow : dataflows) {
            for (Query query : dataflow.queries().values()) {
                if (query.isLoaded()) {
                    all.put(new EntityName(dataflow.name(), query.name()), entity(dataflow, query));
                }
            }
        }
        Function<EntityName, Entity> named = name -> Objects.requireNonNull(all.get(name));
        DeliveryLineage.add(all, new Places(folder));
        TestLineage.check(all.values(), library);
        Cycles<EntityName> cycles =
                new Cycles<>(all.keySet(), name -> named.apply(name).upstream());
        for (List<EntityName> cycle : cycles.found()) {
            String problem = Cycles.describe(
                    cycle, named.apply(cycle.get(0)).query().member().site());
            cycle.forEach(name -> named.apply(name).problems().add(problem));
        }
        cycles.ordered().forEach(name -> entities.put(name, named.apply(name)));
    }

    /** What a query reads, whether or not it is loaded. */
    public Entity entity(Dataflow dataflow, Query query) {
        List<Query> parts = dataflow.partsOf(query);
        Set<EntityName> reads = new LinkedHashSet<>();
        boolean mayLink = false;
        for (Query part : parts) {
            part.references().members().keySet().stream()
                    .filter(name -> dataflow.query(name).isLoaded())
                    .forEach(name -> reads.add(new EntityName(dataflow.name(), name)));
            mayLink |= !Collections.disjoint(part.references().library().keySet(), Link.FUNCTIONS);
        }
        LinkFinder.Found found = mayLink ? LinkFinder.find(dataflow, query) : new LinkFinder.Found(List.of(), null);
        List<String> problems = new ArrayList<>(cyclesAmong(parts, dataflow));
        List<Link> outside = new ArrayList<>();
        for (Link link : found.links()) {
            Optional<Dataflow> target = dataflow(link.workspace(), link.dataflow());
            if (target.isPresent()) {
                reads.addAll(targetsOf(link, target.get(), dataflow, problems));
            } else if (live(link.workspace(), link.dataflow()).isPresent()) {
                LiveFile file = live(link.workspace(), link.dataflow()).get();
                outside.add(new Link(null, file.name(), link.entity(), link.site()));
                if (link.entity() != null && !file.entities().contains(link.entity())) {
                    problems.add(link.broken("'" + file.name() + "' has no entity '" + link.entity() + "'. "
                            + DefinitionException.hint("entity", link.entity(), file.entities())));
                }
            } else if (isNamed(link.workspace())) {
                problems.add(link.broken(noSuchDataflow(link.dataflow())));
            } else {
                outside.add(link);
            }
        }
        Entity.Kind kind = found.whole() != null
                ? Entity.Kind.LINKED
                : reads.isEmpty() && outside.isEmpty() ? Entity.Kind.STAGING : Entity.Kind.COMPUTED;
        IncrementalSettings policy = query.settings().incremental();
        if (kind == Entity.Kind.LINKED && policy != null) {
            problems.add(policy.place() + ": " + query.name() + " is a linked entity, so it shows its source's "
                    + "partitions. Set the incremental policy on the source.");
        }
        EntityName source = Optional.ofNullable(found.whole())
                .flatMap(link -> dataflow(link.workspace(), link.dataflow())
                        .map(target -> new EntityName(target.name(), Objects.requireNonNull(link.entity()))))
                .orElse(null);
        problems.addAll(dataflow.destinationProblems(query));
        problems.replaceAll(folder.variables()::conceal);
        return new Entity(
                dataflow,
                query,
                kind,
                parts,
                List.copyOf(reads),
                source,
                outside,
                dataflow.destinationsOf(query),
                new ArrayList<>(),
                problems);
    }

    /** Functions, records and lists may refer to themselves. Other unloaded queries may not. */
    private static List<String> cyclesAmong(List<Query> parts, Dataflow dataflow) {
        Function<String, List<String>> eagerlyUsed =
                name -> dataflow.query(name).references().members().keySet().stream()
                        .filter(used -> !dataflow.query(used).isLoaded()
                                && dataflow.query(used).shape() == QueryShape.UNKNOWN)
                        .toList();
        return new Cycles<>(parts.stream().map(Query::name).toList(), eagerlyUsed)
                .found().stream()
                        .map(cycle -> Cycles.describe(
                                cycle, dataflow.query(cycle.get(0)).member().site()))
                        .toList();
    }

    private static List<EntityName> targetsOf(Link link, Dataflow target, Dataflow from, List<String> problems) {
        List<String> loaded = target.queries().values().stream()
                .filter(Query::isLoaded)
                .map(Query::name)
                .toList();
        String entity = link.entity();
        if (entity != null && !loaded.contains(entity)) {
            problems.add(link.broken("The dataflow '" + target.name() + "' has no entity '" + entity + "'. "
                    + (target.queries().containsKey(entity)
                            ? "It has such a query, but that is not loaded."
                            : DefinitionException.hint("entity", entity, loaded))));
            return List.of();
        }
        return loaded.stream()
                .filter(name -> entity == null ? !target.name().equals(from.name()) : name.equals(entity))
                .map(name -> new EntityName(target.name(), name))
                .toList();
    }

    /** Says that this workspace lacks a dataflow, and what to do. */
    public String noSuchDataflow(String nameOrId) {
        return "The workspace '" + folder.name() + "' has no dataflow '" + nameOrId + "'. "
                + DefinitionException.hint(
                        "dataflow",
                        nameOrId,
                        Stream.concat(
                                        dataflows.stream().map(Dataflow::name),
                                        folder.live().stream().map(LiveFile::name))
                                .toList())
                + " If that is a Power BI id, write 'id: " + nameOrId + "' in the .yaml file of the dataflow it means.";
    }

    /** Whether a link's workspace, given by name or id or left out, is this one. */
    public boolean isNamed(@Nullable String workspace) {
        return workspace == null
                || workspace.equals(folder.name())
                || workspace.equalsIgnoreCase(folder.settings().id());
    }

    /**
     * The dataflow of this workspace that a link names. If the workspace has no id, a dataflow's id matches whatever
     * workspace the link names, since ids are unique.
     */
    public Optional<Dataflow> dataflow(@Nullable String workspace, String nameOrId) {
        boolean here = isNamed(workspace);
        return dataflows.stream()
                .filter(dataflow -> nameOrId.equalsIgnoreCase(dataflow.id())
                        ? here || folder.settings().id() == null
                        : here && nameOrId.equals(dataflow.name()))
                .findFirst();
    }

    /** The stream or push dataset here that a link means. */
    public Optional<LiveFile> live(@Nullable String workspace, String nameOrId) {
        return folder.live(nameOrId).filter(file -> isNamed(workspace));
    }

    /** The links that an entity's M follows, to this workspace and to others. */
    public static List<Link> linksOf(Entity entity) {
        return LinkFinder.find(entity.dataflow(), entity.query()).links();
    }

    public WorkspaceFolder folder() {
        return folder;
    }

    public List<Dataflow> dataflows() {
        return Collections.unmodifiableList(dataflows);
    }

    /** Each entity comes after those that it reads. */
    public Collection<Entity> entities() {
        return Collections.unmodifiableCollection(entities.values());
    }

    public Entity entity(EntityName name) {
        return Objects.requireNonNull(entities.get(name), name::toString);
    }

    public List<String> warnings() {
        return Collections.unmodifiableList(warnings);
    }

    /** What is wrong with the dataflows that were left out. */
    public List<String> unreadable() {
        return Collections.unmodifiableList(problems);
    }

    /** The variables that an entity's parameters and destinations need, and that are not set or not granted. */
    public List<String> missingVariables(Entity entity) {
        return Stream.concat(
                        entity.parts().stream().flatMap(part -> Stream.ofNullable(part.unresolved())),
                        entity.destinations().stream()
                                .flatMap(each -> folder
                                        .variables()
                                        .objection(each.location().address(), "The destination of " + entity.name())
                                        .stream()))
                .toList();
    }

    /** The connectors that an entity uses and Millrace lacks. */
    public List<String> unsupportedIn(Entity entity) {
        return entity.parts().stream()
                .flatMap(part -> part.references().library().keySet().stream())
                .filter(library::isUnsupported)
                .distinct()
                .toList();
    }

    /** The members of the file of functions. There are none to check unless a dataflow could be read with them. */
    public List<Query> functions() {
        return dataflows.isEmpty() ? List.of() : folder.functions().all(library);
    }

    /** The unknown names and unsupported connectors in a query. */
    public List<String> problemsOf(Query query) {
        return mistakesIn(query).stream().map(MashupException::describe).toList();
    }

    /** As {@link #problemsOf}, each with its place. */
    public List<MashupException> mistakesIn(Query query) {
        List<MashupException> problems = new ArrayList<>(query.references().unknown());
        query.references().library().forEach((name, site) -> {
            if (library.isUnsupported(name)) {
                problems.add(KnownConnectors.unsupported(name).at(site));
            }
        });
        return problems;
    }
}
