package io.millrace.orchestrator;

import io.millrace.compute.EngineChoice;
import io.millrace.compute.QueryResult;
import io.millrace.compute.engine.ComputeEngine;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Suggestions;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.home.RunScratch;
import io.millrace.partitions.catalog.TableCatalog;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.PublishedTable;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.format.WorkspaceFolder;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what a workspace has published. It needs only the storage, so it works during a refresh. */
public final class Reader {
    private final Home home;
    private final WorkspaceFolder folder;
    private final WorkspaceStore store;

    /** A partition, with the local files that hold its rows. */
    public record Listed(Partition partition, List<Path> files) {}

    public Reader(Home home, Path path) {
        this(home, home.open(path));
    }

    Reader(Home home, WorkspaceFolder folder) {
        this(home, folder, home.store(home.keyOf(folder), folder));
    }

    public Reader(Home home, WorkspaceFolder folder, WorkspaceStore store) {
        this.home = home;
        this.folder = folder;
        this.store = store;
    }

    /**
     * Answers one read-only query.
     *
     * @param run the run whose version to read; null for the newest
     * @param use takes the rows before they are closed
     */
    public void query(String sql, @Nullable String run, EngineChoice choice, Consumer<QueryResult> use) {
        try (RunScratch scratch = RunScratch.temporary();
                ComputeEngine engine = scratch.engine(home, choice)) {
            query(sql, run, engine, new Cancellation(), use);
        }
    }

    /** Answers one read-only query on an engine that the caller holds. */
    public void query(
            String sql,
            @Nullable String run,
            ComputeEngine engine,
            Cancellation cancellation,
            Consumer<QueryResult> use) {
        TableCatalog catalog =
                run == null ? TableCatalog.current(store, folder) : new TableCatalog(store, versionOf(store, run));
        Map<String, Map<String, StoredTable>> tables = catalog.open(selected(catalog.tables()));
        Evaluation.run(cancellation, () -> {
            QueryResult result = engine.query(sql, tables, home.clock());
            try {
                use.accept(result);
            } finally {
                result.rows().close();
            }
            return result;
        });
    }

    /** @param name an entity's name, in any case, with {@code Dataflow/} before it if several have that name */
    public List<Listed> partitions(String name) {
        List<PublishedTable> all = selected(TableCatalog.current(store, folder).tables());
        List<PublishedTable> found = named(all, name::equals);
        if (found.isEmpty()) {
            found = named(all, name::equalsIgnoreCase);
        }
        if (found.isEmpty()) {
            List<String> names =
                    all.stream().map(entity -> entity.key().entity()).toList();
            throw new DefinitionException(
                    "There is no entity '" + name + "' with data. " + DefinitionException.hint("entity", name, names));
        }
        if (found.stream().map(PublishedTable::dataVersion).distinct().count() > 1) {
            throw new DefinitionException("Several entities are named '" + name + "'. Choose one of "
                    + found.stream().map(entity -> entity.key().toString()).collect(Collectors.joining(", ")) + ".");
        }
        return found.get(0).partitions().stream()
                .map(partition -> new Listed(
                        partition,
                        partition.files().stream()
                                .map(DataFile::key)
                                .map(store.storage()::file)
                                .toList()))
                .toList();
    }

    private static List<PublishedTable> named(List<PublishedTable> entities, Predicate<String> matches) {
        return entities.stream()
                .filter(entity -> matches.test(entity.key().entity())
                        || matches.test(entity.key().toString())
                        || matches.test(
                                entity.key().dataflow() + "." + entity.key().entity()))
                .toList();
    }

    List<StoredEntity> entities() {
        return selected(store.current().entities().values());
    }

    /** The tables of the dataflows that the path named, of which there must be one. */
    private <T extends PublishedTable> List<T> selected(Collection<T> tables) {
        List<T> entities = tables.stream()
                .filter(table -> folder.includes(table.key().dataflow()))
                .toList();
        if (entities.isEmpty() && folder.live().stream().anyMatch(file -> folder.includes(file.name()))) {
            throw ErrorCode.NO_DATA.because("'" + folder.selected().orElse(folder.name())
                    + "' has no data yet. Start it with 'millrace serve' on this home.");
        }
        if (entities.isEmpty()) {
            throw ErrorCode.NO_DATA.because("'" + folder.selected().orElse(folder.name())
                    + "' has no data, because no refresh of it has completed. Refresh it first.");
        }
        return entities;
    }

    public static Manifest versionOf(WorkspaceStore store, String run) {
        if (run.equals("last")) {
            return store.current();
        }
        return store.publishedBy(run).orElseThrow(() -> {
            List<String> kept = store.versions().map(Manifest::run).toList();
            return new DefinitionException("No data of a run '" + run + "' is kept: the run is unknown, did not "
                    + "complete, or is past the retention. " + Suggestions.listing("kept run", kept));
        });
    }
}
