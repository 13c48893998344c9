package io.millrace.partitions.storage.azure;

import io.millrace.partitions.storage.LocalStorage;
import io.millrace.partitions.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * Local copies of remote data files, which never change. When the cache is over its size, the least recently used are
 * deleted. Engines do not say when they are done with a path, so a file stays if it was used in the last hour. While
 * refreshes run, that hour is counted back from the start of the oldest.
 */
final class FileCache {
    static final Duration IN_USE = Duration.ofHours(1);

    /** A use is recorded no more often, because a file whose time has changed has its checksum checked again. */
    private static final Duration MARK_INTERVAL = Duration.ofMinutes(5);

    private final LocalStorage local;
    private final long mostBytes;
    private final Clock clock;
    private final Map<String, Object> downloading = new ConcurrentHashMap<>();
    private final Set<String> staged = ConcurrentHashMap.newKeySet();
    private final Queue<Instant> heldSince = new ConcurrentLinkedQueue<>();

    FileCache(Path folder, long mostBytes, Clock clock) {
        this.local = new LocalStorage(folder);
        this.mostBytes = mostBytes;
        this.clock = clock;
    }

    Path folder() {
        return local.localFolder();
    }

    /** Keeps every file that is used from now on. Run the result to release them. */
    Runnable hold() {
        Instant since = clock.instant();
        heldSince.add(since);
        return () -> heldSince.remove(since);
    }

    /** Where to write a new file. */
    Path stage(String key) {
        staged.add(key);

        return local.stage(key);
    }

    /** Keeps a staged file as the copy of what was uploaded from it. */
    void keep(String key) {
        local.commit(key);
        markUsed(local.file(key));
        staged.remove(key);
        trim();
    }

    /** @param download writes the file to a path, if there is no copy yet */
    Path get(String key, Consumer<Path> download) {
        Path file = local.file(key);
        if (markUsed(file)) {
            return file;
        }
        synchronized (downloading.computeIfAbsent(key, unused -> new Object())) {
            // A copy appears whole or not at all, whatever happens to this process or machine.
            String partial = "partial/" + UUID.randomUUID();
            try {
                if (!Files.exists(file)) {
                    download.accept(local.stage(partial));
                    local.commit(partial);
                    Files.move(local.file(partial), local.stage(key), StandardCopyOption.ATOMIC_MOVE);
                }
            } catch (IOException e) {
                throw LocalStorage.fault("write", file, e);
            } finally {
                downloading.remove(key);
                local.delete(partial);
            }
            markUsed(file);
        }
        trim();
        return file;
    }

    void remove(String key) {
        staged.remove(key);
        local.delete(key);
    }

    /** Whether the file exists. */
    private boolean markUsed(Path file) {
        try {
            Instant now = clock.instant();
            if (Files.getLastModifiedTime(file).toInstant().plus(MARK_INTERVAL).isBefore(now)) {
                Files.setLastModifiedTime(file, FileTime.from(now));
            }
            return true;
        } catch (IOException absentOrAnotherUsers) {
            return Files.exists(file);
        }
    }

    private synchronized void trim() {
        List<Storage.Entry> entries = new ArrayList<>(local.list(""));
        entries.sort(Comparator.comparing(Storage.Entry::modified));
        long bytes = entries.stream().mapToLong(Storage.Entry::bytes).sum();
        Instant idleBefore = heldSince.stream()
                .min(Comparator.naturalOrder())
                .orElseGet(clock::instant)
                .minus(IN_USE);
        for (Storage.Entry entry : entries) {
            if (bytes > mostBytes && entry.modified().isBefore(idleBefore) && !staged.contains(entry.key())) {
                bytes -= entry.bytes();
                local.delete(entry.key());
            }
        }
    }
}
