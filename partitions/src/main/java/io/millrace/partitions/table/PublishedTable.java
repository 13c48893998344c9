package io.millrace.partitions.table;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.TypeValue;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.storage.Digest;
import io.millrace.workspaces.model.EntityName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table that can be queried or linked to: a refreshed entity, a stream's output or a push table. */
public interface PublishedTable {
    EntityName key();

    @Nullable
    String dataflowId();

    List<StoredColumn> columns();

    List<Partition> partitions();

    /** Its rows. No file is opened until they are read. */
    StoredTable open(WorkspaceStore store);

    default StoredSort sort() {
        return StoredSort.NONE;
    }

    default long rows() {
        return partitions().stream().mapToLong(Partition::rows).sum();
    }

    default List<DataFile> dataFiles() {
        return partitions().stream()
                .flatMap(partition -> partition.files().stream())
                .toList();
    }

    /** The storage keys of its files. */
    default List<String> files() {
        return dataFiles().stream().map(DataFile::key).toList();
    }

    /** Changes whenever the data may have, because a file is never changed and its name never used again. */
    default String dataVersion() {
        List<String> parts = new ArrayList<>(files());
        columns().forEach(column -> parts.add(column.name() + ":" + column.type()));
        return Digest.of(parts);
    }

    /** The columns that identify a row: the {@code key} of its settings, or else the table's own primary key. Empty if it has neither. */
    default List<String> primaryKey() {
        return columns().stream()
                .flatMap(column -> column.keys().stream())
                .filter(TypeValue.Key::primary)
                .map(TypeValue.Key::columns)
                .filter(columns().stream().map(StoredColumn::name).collect(Collectors.toSet())::containsAll)
                .findFirst()
                .orElse(List.of());
    }
}
