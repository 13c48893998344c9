package io.millrace.partitions.table;

import io.millrace.partitions.storage.CheckedFiles;
import io.millrace.partitions.storage.Checksum;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.storage.Storage;
import io.millrace.workspaces.model.EntityName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run's search for lost and damaged data files. It lists the storage once, when it is first asked. */
public final class StorageAudit {
    /** How much of each entity is read to check it. Of a larger one, each run reads other files. */
    private static final long MOST_BYTES_READ = 1L << 30;

    private final WorkspaceStore store;
    private final Storage storage;
    private @Nullable Listing listing;

    private record Listing(Map<String, Long> sizes, Set<String> reports) {}

    public StorageAudit(WorkspaceStore store) {
        this.store = store;
        this.storage = store.storage();
    }

    /** What is wrong with each damaged file of an entity, by its key. Remote files are read only if they were reported. */
    public Map<String, String> damage(StoredEntity entity) {
        Map<String, String> found = new TreeMap<>();
        List<DataFile> files = new ArrayList<>(entity.dataFiles());
        Collections.shuffle(files);
        long unread = storage.isRemote() ? 0 : MOST_BYTES_READ;
        for (DataFile file : files) {
            Long bytes = listing().sizes().get(file.key());
            Optional<String> damage = bytes == null ? CheckedFiles.missing(file) : CheckedFiles.wrongSize(file, bytes);
            boolean reported = listing().reports().contains(CheckedFiles.reportKey(file.key()));
            if (bytes != null && damage.isEmpty() && (reported || unread > 0)) {
                unread -= bytes;
                damage = CheckedFiles.damageAtOrigin(storage, file);
                if (reported && damage.isEmpty()) {
                    storage.delete(CheckedFiles.reportKey(file.key()));
                }
            }
            damage.ifPresent(what -> found.put(file.key(), what));
        }
        return found;
    }

    /** The newest kept version in which an entity has no damaged file. */
    public Optional<Manifest> lastIntact(EntityName key, Set<String> knownDamaged) {
        return store.versions()
                .filter(version -> version.changed().contains(key))
                .filter(version -> version.entity(key)
                        .filter(entity -> Collections.disjoint(entity.files(), knownDamaged))
                        .filter(entity -> damage(entity).isEmpty())
                        .isPresent())
                .findFirst();
    }

    /** The entity with a checksum for each local file that format 1 listed without one. */
    public StoredEntity withChecksums(StoredEntity entity) {
        if (storage.isRemote()) {
            return entity;
        }
        UnaryOperator<DataFile> completed = file -> file.checksum() != null
                        || CheckedFiles.damageAtOrigin(storage, file).isPresent()
                ? file
                : new DataFile(file.key(), Checksum.of(storage.file(file.key())));
        return entity.withPartitions(entity.partitions().stream()
                .map(partition -> partition.withFiles(
                        partition.files().stream().map(completed).toList()))
                .toList());
    }

    private synchronized Listing listing() {
        if (listing == null) {
            listing = new Listing(
                    storage.list(WorkspaceStore.DATA).stream()
                            .collect(Collectors.toMap(Storage.Entry::key, Storage.Entry::bytes)),
                    storage.list(CheckedFiles.REPORTS).stream()
                            .map(Storage.Entry::key)
                            .collect(Collectors.toSet()));
        }
        return listing;
    }
}
