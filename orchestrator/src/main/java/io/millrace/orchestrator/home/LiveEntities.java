package io.millrace.orchestrator.home;

import io.millrace.mashup.parquet.StoredTable;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.table.Fingerprint;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.format.LiveFile;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.model.EntityName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The outputs of streams and the tables of push datasets, as entities. Each call sees one commit of each. */
public final class LiveEntities {
    private LiveEntities() {}

    public static LiveStore ledger(LiveFile file, WorkspaceStore store, Home home) {
        return new LiveStore(store.storage(), home.clock(), file.storageId());
    }

    /** By name of the stream or dataset, and then of the table. */
    public static Map<String, Map<String, StoredTable>> tables(
            WorkspaceFolder folder, WorkspaceStore store, Home home) {
        Map<String, Map<String, StoredTable>> all = new LinkedHashMap<>();
        each(
                folder,
                store,
                home,
                (key, table) -> all.computeIfAbsent(key.dataflow(), name -> new LinkedHashMap<>())
                        .put(key.entity(), table.stored(key.entity(), store.storage())));
        return all;
    }

    /** A version of a workspace with these added. A run that reads it keeps to the files that it lists. */
    public static Manifest addedTo(Manifest version, WorkspaceFolder folder, WorkspaceStore store, Home home) {
        Map<EntityName, StoredEntity> entities = new LinkedHashMap<>(version.entities());
        each(
                folder,
                store,
                home,
                (key, table) -> entities.put(
                        key,
                        new StoredEntity(
                                key,
                                folder.live(key.dataflow())
                                        .map(LiveFile::id)
                                        .filter(id -> !id.equals(key.dataflow()))
                                        .orElse(null),
                                "",
                                List.of(),
                                table.columns(),
                                List.of(Partition.whole(
                                        table.rows(),
                                        table.chunks().stream()
                                                .map(LiveTable.Chunk::dataFile)
                                                .toList())),
                                new Fingerprint("", "", "", List.of()),
                                null)));
        return new Manifest(version.version(), version.run(), version.publishedAt(), version.changed(), entities);
    }

    private static void each(
            WorkspaceFolder folder, WorkspaceStore store, Home home, BiConsumer<EntityName, LiveTable> use) {
        folder.live().stream()
                .filter(file -> folder.includes(file.name()))
                .forEach(file -> ledger(file, store, home)
                        .newest()
                        .entities()
                        .forEach((name, table) -> use.accept(new EntityName(file.name(), name), table)));
    }
}
