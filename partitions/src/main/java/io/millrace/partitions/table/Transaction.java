package io.millrace.partitions.table;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.log.LeaseFile;
import io.millrace.partitions.storage.CheckedFiles;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.storage.EarlySync;
import io.millrace.partitions.storage.Storage;
import io.millrace.partitions.storage.StorageKeys;
import io.millrace.workspaces.model.EntityName;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One run's writes to a workspace. Nothing is visible until {@link #publish}, and then all of it is. */
public final class Transaction implements AutoCloseable {
    private final WorkspaceStore store;
    private final Storage storage;
    private final String run;
    private final LeaseFile lease;
    private final Runnable releaseCopies;
    private final Manifest base;
    private final AtomicInteger fileCount = new AtomicInteger();
    private final Set<String> discardable = ConcurrentHashMap.newKeySet();
    private final Map<String, EarlySync> syncing = new ConcurrentHashMap<>();

    /** A data file that is being written. */
    public record Draft(String key, Path path) {}

    Transaction(WorkspaceStore store, String run, Manifest base, long oldestVersion) {
        this.store = store;
        this.storage = store.storage();
        this.run = run;
        this.base = base;
        this.lease = new LeaseFile(storage, run, oldestVersion);
        this.releaseCopies = storage.holdCopies();
    }

    /** A place for a new data file. The label only helps people to recognise it. */
    public Draft draft(String label) {
        String key = filePrefix(run) + fileCount.incrementAndGet() + "-" + StorageKeys.plain(label) + ".parquet";
        discardable.add(key);
        Path path = storage.stage(key);
        EarlySync.of(storage, path).ifPresent(sync -> syncing.put(key, sync));
        return new Draft(key, path);
    }

    static String filePrefix(String run) {
        return WorkspaceStore.DATA + "/" + run + "-";
    }

    /** Makes a written file durable, as it must be before a manifest names it. */
    public DataFile commit(Draft draft) {
        Optional<EarlySync> early = Optional.ofNullable(syncing.remove(draft.key()));
        early.ifPresent(EarlySync::end);
        DataFile file = new DataFile(draft.key(), CheckedFiles.checksumOfNew(draft.path()));
        early.ifPresent(EarlySync::requireSuccess);
        storage.commit(draft.key());
        return file;
    }

    /** Records the finished partitions of a first load, so that a later run can go on from them. */
    public void recordUnfinished(StoredEntity entity) {
        keepUnpublished(WorkspaceStore.unfinishedKey(entity.key()), entity);
    }

    void keepUnpublished(String key, StoredEntity entity) {
        entity.files().forEach(discardable::remove);
        Manifest record = new Manifest(0, run, store.clock().instant(), List.of(), Map.of(entity.key(), entity));
        storage.replace(key, ManifestJson.write(record));
    }

    /**
     * Publishes the next version. If another writer got there first, the change is applied to that writer's version,
     * unless that touched an entity which this run wrote, removed or read.
     */
    public Manifest publish(Collection<StoredEntity> written, Collection<EntityName> removed) {
        List<EntityName> changed = Stream.concat(written.stream().map(StoredEntity::key), removed.stream())
                .toList();
        Set<EntityName> touched = new LinkedHashSet<>(changed);
        written.forEach(entity -> touched.addAll(entity.reads()));
        while (true) {
            if (!lease.isHeld()) {
                throw new Fault(
                        Fault.Reason.STORAGE,
                        "This run lost its lease on the storage, so its files may have been cleared. Refresh again.");
            }
            Manifest latest = isBaseNewest() ? base : store.current();
            refuseConflicts(latest, touched, changed);
            Map<EntityName, StoredEntity> entities = new LinkedHashMap<>(latest.entities());
            removed.forEach(entities::remove);
            written.forEach(entity -> entities.put(entity.key(), entity));
            List<EntityName> withNewData = changed.stream()
                    .filter(key -> !latest.entity(key)
                            .map(StoredEntity::dataVersion)
                            .equals(Optional.ofNullable(entities.get(key)).map(StoredEntity::dataVersion)))
                    .toList();
            Manifest next =
                    new Manifest(latest.version() + 1, run, store.clock().instant(), withNewData, entities);
            if (create(next)) {
                return next;
            }
        }
    }

    private boolean isBaseNewest() {
        long newest = store.log().newestNumber();
        return newest == 0 || newest == base.version();
    }

    private void refuseConflicts(Manifest latest, Set<EntityName> touched, List<EntityName> changed) {
        Stream<EntityName> dependents = latest.entities().values().stream()
                .filter(entity -> !Collections.disjoint(entity.reads(), changed))
                .map(StoredEntity::key);
        Stream.concat(touched.stream(), dependents)
                .filter(key -> !latest.entity(key).equals(base.entity(key)))
                .findFirst()
                .ifPresent(key -> {
                    throw new Fault(
                            Fault.Reason.STORAGE,
                            "Another run published " + key + " while this one was working, so nothing of this run "
                                    + "was published. Refresh again.");
                });
    }

    private boolean create(Manifest next) {
        // If the outcome of the append is unknown, the manifest may exist, so close() must not delete its files.
        Set<String> named = new HashSet<>();
        next.entities().values().forEach(entity -> named.addAll(entity.files()));
        named.retainAll(discardable);
        discardable.removeAll(named);
        if (store.log().append(next.version(), ManifestJson.write(next))) {
            return true;
        }
        discardable.addAll(named);
        return false;
    }

    /** Removes the files that were not published, and gives up the lease. */
    @Override
    public void close() {
        syncing.values().forEach(EarlySync::end);
        releaseCopies.run();
        try (lease) {
            discardable.forEach(storage::delete);
        } catch (Fault leftBehind) {
            // Clean-up removes what remains once the grace period has passed.
        }
    }
}
