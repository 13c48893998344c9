package io.millrace.partitions.table;

import io.millrace.partitions.log.Lease;
import io.millrace.partitions.storage.CheckedFiles;
import io.millrace.partitions.storage.LocalStorage;
import io.millrace.partitions.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Removes what no kept version, no reader within the grace period and no live writer needs. */
final class CleanUp {
    /** How long a failed first load can be resumed. */
    static final Duration RESUMABLE = Duration.ofDays(30);

    private final WorkspaceStore store;
    private final Storage storage;
    private final int keptVersions;
    private final Instant now;
    private final Instant graceBegan;

    CleanUp(WorkspaceStore store, int keptVersions, Duration gracePeriod) {
        this.store = store;
        this.storage = store.storage();
        this.keptVersions = keptVersions;
        this.now = store.clock().instant();
        this.graceBegan = now.minus(gracePeriod);
    }

    int run() {
        // The order matters. A listed file's writer either still holds its lease or has published by now.
        List<Storage.Entry> files = storage.list(WorkspaceStore.DATA);
        List<Storage.Entry> drafts = storage.list(LocalStorage.TEMPORARY);
        Map<String, Long> writers = liveWriters();
        List<Manifest> kept = expireVersions(writers.values());
        Set<Long> numbers = kept.stream().map(Manifest::version).collect(Collectors.toSet());
        // A rollback may have begun meanwhile, to a version that is now deleted. It still runs, or has published.
        if (liveWriters().values().stream().anyMatch(version -> version > 0 && !numbers.contains(version))) {
            return 0;
        }
        Set<String> read = numbers.stream().map(WorkspaceStore::manifestKey).collect(Collectors.toSet());
        store.manifestKeys().stream()
                .filter(key -> !read.contains(key))
                .forEach(key -> store.read(key).ifPresent(kept::add));
        Set<String> needed = new HashSet<>();
        kept.forEach(version -> version.entities().values().forEach(entity -> needed.addAll(entity.files())));
        needed.addAll(resumableFiles(kept.isEmpty() ? Manifest.EMPTY : kept.get(kept.size() - 1)));
        files.stream()
                .map(Storage.Entry::key)
                .filter(key -> writers.keySet().stream().anyMatch(run -> key.startsWith(Transaction.filePrefix(run))))
                .forEach(needed::add);
        // A live writer, a stream or a reader may be about to move a young draft to its key.
        deleteOld(
                drafts.stream()
                        .filter(draft -> draft.modified().plus(Lease.TERM).isBefore(now))
                        .toList(),
                Set.of());
        deleteOld(
                storage.list(CheckedFiles.REPORTS),
                needed.stream().map(CheckedFiles::reportKey).collect(Collectors.toSet()));
        return deleteOld(files, needed);
    }

    /** The oldest version that each live writer reads, by its run. Leases that have lapsed are revoked. */
    private Map<String, Long> liveWriters() {
        Map<String, Long> writers = new HashMap<>();
        for (Lease.Holder holder : Lease.holders(storage)) {
            if (holder.isLive(now)) {
                holder.oldestVersion(storage).ifPresent(version -> writers.put(holder.run(), version));
            } else {
                Lease.revoke(storage, holder.run());
            }
        }
        return writers;
    }

    /**
     * Only versions that changed something count towards the number kept. Those after a writer's stay too, or it could
     * publish under a number that was used before.
     */
    private List<Manifest> expireVersions(Collection<Long> inUse) {
        long oldestInUse = inUse.stream().min(Comparator.naturalOrder()).orElse(Long.MAX_VALUE);
        List<Manifest> versions = store.versions();
        Deque<Manifest> kept = new ArrayDeque<>();
        int counted = 0;
        for (int i = versions.size() - 1; i >= 0; i--) {
            Manifest version = versions.get(i);
            boolean mayBeRead = i == versions.size() - 1
                    || version.version() >= oldestInUse
                    || versions.get(i + 1).publishedAt().isAfter(graceBegan);
            boolean retained = !version.changed().isEmpty() && ++counted <= keptVersions;
            if (mayBeRead || retained) {
                kept.addFirst(version);
            } else {
                storage.delete(WorkspaceStore.manifestKey(version.version()));
            }
        }
        return new ArrayList<>(kept);
    }

    private List<String> resumableFiles(Manifest current) {
        List<String> files = new ArrayList<>();
        for (Storage.Entry entry : storage.list(WorkspaceStore.UNFINISHED)) {
            Manifest record = store.read(entry.key()).orElse(Manifest.EMPTY);
            for (StoredEntity entity : record.entities().values()) {
                boolean finished = current.entity(entity.key())
                        .filter(published -> published.window() != null)
                        .isPresent();
                if (finished
                        || record.publishedAt().plus(RESUMABLE).isBefore(WorkspaceStore.oldestWriter(storage, now))) {
                    storage.delete(entry.key());
                } else {
                    files.addAll(entity.files());
                }
            }
        }
        return files;
    }

    private int deleteOld(List<Storage.Entry> entries, Set<String> needed) {
        List<Storage.Entry> old = entries.stream()
                .filter(entry ->
                        !needed.contains(entry.key()) && !entry.modified().isAfter(graceBegan))
                .toList();
        old.forEach(entry -> storage.delete(entry.key()));
        return old.size();
    }
}
