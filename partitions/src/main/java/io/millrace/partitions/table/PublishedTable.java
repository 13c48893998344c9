package io.millrace.partitions.table;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.storage.Digest;
import io.millrace.workspaces.model.EntityName;
import java.util.ArrayList;
import java.util.List;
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
}
