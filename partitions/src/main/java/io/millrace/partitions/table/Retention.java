package io.millrace.partitions.table;

import io.millrace.partitions.log.CleanUp;
import io.millrace.partitions.log.CommitLog;
import io.millrace.partitions.log.LeaseFile;
import io.millrace.partitions.storage.CheckedFiles;
import io.millrace.partitions.storage.LocalStorage;
import io.millrace.partitions.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides which versions and files of a workspace stay: those that are retained, or that a reader or a refresh may
 * need.
 */
record Retention(WorkspaceStore store, int keptVersions, CleanUp cleanUp, Instant graceBegan) {
    /** How long the work of a run that did not complete can be taken over. */
    static final Duration RESUMABLE = Duration.ofDays(30);

    /** What clean-up needs of the versions that stay. Hundreds of whole ones would fill the heap. */
    private static final class Kept {
        private final Set<Long> numbers = new HashSet<>();
        private final Set<String> files = new HashSet<>();
        private Manifest newest = Manifest.EMPTY;

        void add(Manifest version) {
            numbers.add(version.version());
            version.entities().values().forEach(entity -> files.addAll(entity.files()));
            newest = version.version() > newest.version() ? version : newest;
        }
    }

    int run() {
        Storage storage = store.storage();
        // Files are listed before leases, so the writer of a listed file either still holds its lease or has published.
        List<Storage.Entry> files = storage.list(WorkspaceStore.DATA);
        List<Storage.Entry> drafts = storage.list(LocalStorage.TEMPORARY);
        Map<String, Long> writers = cleanUp.runningRefreshes();
        Kept kept = expireVersions(writers.values());
        Set<Long> numbers = Set.copyOf(kept.numbers);
        // A rollback may have begun meanwhile, to a version that was just deleted. If it is still running, no file can
        // be deleted safely. If it has published, its version is read below.
        if (cleanUp.runningRefreshes().values().stream()
                .anyMatch(version -> version > 0 && !numbers.contains(version))) {
            return 0;
        }
        store.log().listing().stream()
                .map(CommitLog.Listed::number)
                .filter(number -> !numbers.contains(number))
                .forEach(number -> store.version(number).ifPresent(kept::add));
        Set<String> needed = kept.files;
        needed.addAll(resumableFiles(kept.newest));
        files.stream()
                .map(Storage.Entry::key)
                .filter(key -> writers.keySet().stream().anyMatch(run -> key.startsWith(Transaction.filePrefix(run))))
                .forEach(needed::add);
        // A live writer, a stream or a reader may be about to move a young draft to its key.
        deleteOld(
                drafts.stream()
                        .filter(draft -> draft.modified().plus(LeaseFile.TERM).isBefore(cleanUp.now()))
                        .toList(),
                Set.of());
        deleteOld(
                storage.list(CheckedFiles.REPORTS),
                needed.stream().map(CheckedFiles::reportKey).collect(Collectors.toSet()));
        return deleteOld(files, needed);
    }

    /**
     * Only versions that changed something count towards the number kept. Versions after the one that a running refresh
     * reads stay too, or it could publish under a number that was used before.
     */
    private Kept expireVersions(Collection<Long> inUse) {
        long oldestInUse = inUse.stream().min(Comparator.naturalOrder()).orElse(Long.MAX_VALUE);
        Kept kept = new Kept();
        List<Long> expired = new ArrayList<>();
        Instant replacedAt = Instant.MAX;
        int counted = 0;
        for (Iterator<Manifest> versions = store.versions().iterator(); versions.hasNext(); ) {
            Manifest version = versions.next();
            boolean mayBeRead = version.version() >= oldestInUse || replacedAt.isAfter(graceBegan);
            boolean retained = !version.changed().isEmpty() && ++counted <= keptVersions;
            if (mayBeRead || retained) {
                kept.add(version);
            } else {
                expired.add(version.version());
            }
            replacedAt = version.publishedAt();
        }
        // Only now, so that nothing is deleted if a version is damaged.
        expired.forEach(store.log()::delete);
        return kept;
    }

    private List<String> resumableFiles(Manifest current) {
        Storage storage = store.storage();
        List<String> files = new ArrayList<>();
        List<Storage.Entry> records = new ArrayList<>(storage.list(WorkspaceStore.UNFINISHED));
        records.addAll(storage.list(FinishedEntities.FOLDER));
        for (Storage.Entry entry : records) {
            Manifest record = store.readUnfinished(entry.key()).orElse(Manifest.EMPTY);
            for (StoredEntity entity : record.entities().values()) {
                boolean finished = entry.key().startsWith(WorkspaceStore.UNFINISHED)
                        && current.entity(entity.key())
                                .filter(published -> published.window() != null)
                                .isPresent();
                if (finished || record.publishedAt().plus(RESUMABLE).isBefore(cleanUp.oldestRefreshBegan())) {
                    storage.delete(entry.key());
                } else {
                    files.addAll(entity.files());
                }
            }
        }
        return files;
    }

    private int deleteOld(List<Storage.Entry> entries, Set<String> needed) {
        return cleanUp.delete(entries, needed, Storage.Entry::modified, graceBegan);
    }
}
