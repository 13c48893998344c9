package io.millrace.partitions.catalog;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.PublishedTable;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.format.LiveFile;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.model.EntityName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables of a workspace at one moment: one version of its entities, and one commit of each stream and push dataset. */
public final class TableCatalog {
    private final WorkspaceStore store;
    private final Manifest version;
    private final Map<EntityName, PublishedTable> tables;

    private record Live(EntityName key, @Nullable String dataflowId, LiveTable table) implements PublishedTable {
        @Override
        public List<StoredColumn> columns() {
            return table.columns();
        }

        @Override
        public List<Partition> partitions() {
            return List.of(Partition.whole(
                    table.rows(),
                    table.chunks().stream().map(LiveTable.Chunk::dataFile).toList()));
        }

        @Override
        public StoredTable open(WorkspaceStore store) {
            return table.stored(key.entity(), store.storage());
        }
    }

    /** The entities of one version alone. Live tables have no versions by run. */
    public TableCatalog(WorkspaceStore store, Manifest version) {
        this.store = store;
        this.version = version;
        this.tables = new LinkedHashMap<>(version.entities());
    }

    /** The newest version, with the tables of the streams and push datasets that the folder selects. */
    public static TableCatalog current(WorkspaceStore store, WorkspaceFolder folder) {
        TableCatalog catalog = new TableCatalog(store, store.current());
        folder.live().stream().filter(file -> folder.includes(file.name())).forEach(catalog::add);
        return catalog;
    }

    public static LiveStore liveStore(WorkspaceStore store, LiveFile file) {
        return new LiveStore(store.storage(), store.clock(), file.storageId());
    }

    private void add(LiveFile file) {
        String id = file.id().equals(file.name()) ? null : file.id();
        liveStore(store, file).newest().entities().forEach((name, table) -> {
            EntityName key = new EntityName(file.name(), name);
            tables.put(key, new Live(key, id, table));
        });
    }

    public List<PublishedTable> tables() {
        return List.copyOf(tables.values());
    }

    public List<PublishedTable> tablesOf(String dataflowNameOrId) {
        return tables.values().stream()
                .filter(table -> table.key().dataflow().equals(dataflowNameOrId)
                        || dataflowNameOrId.equalsIgnoreCase(table.dataflowId()))
                .toList();
    }

    /** Opens some of the tables for SQL, by dataflow and then by name. */
    public Map<String, Map<String, StoredTable>> open(List<PublishedTable> wanted) {
        // A link has its source's files, and only the source knows the partition column.
        Map<List<String>, StoredTable> byFiles = new HashMap<>();
        version.entities().values().stream()
                .filter(entity -> entity.window() != null)
                .forEach(entity -> byFiles.put(entity.files(), entity.open(store)));
        Map<String, Map<String, StoredTable>> opened = new LinkedHashMap<>();
        for (PublishedTable table : wanted) {
            StoredTable rows = table instanceof Live || table.files().isEmpty()
                    ? table.open(store)
                    : byFiles.computeIfAbsent(table.files(), files -> table.open(store));
            opened.computeIfAbsent(table.key().dataflow(), name -> new LinkedHashMap<>())
                    .put(table.key().entity(), rows);
        }
        return opened;
    }
}
