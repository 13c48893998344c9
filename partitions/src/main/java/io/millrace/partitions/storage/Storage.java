package io.millrace.partitions.storage;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Where one workspace keeps its data. Keys are relative paths with {@code /} between their parts. Every method reports
 * trouble as a {@link Fault} whose reason is {@code STORAGE}.
 */
public interface Storage {
    /** Something stored, and when it was last written. */
    record Entry(String key, Instant modified, long bytes) {}

    Optional<byte[]> read(String key);

    /**
     * Stores content whole and durably, unless the key is taken. Of several writers that race, exactly one wins. After
     * a fault the content may or may not be stored.
     */
    boolean create(String key, byte[] content);

    /** Stores content whole and durably, in place of any that is there. */
    void replace(String key, byte[] content);

    /** The local path at which to write a new data file. Its folder exists. */
    Path stage(String key);

    /** Makes a staged file durable under its key. */
    void commit(String key);

    /** A local file with the content of a committed data file. */
    Path file(String key);

    /** Whether {@link #file} gives copies, which may have to be downloaded. */
    default boolean isRemote() {
        return false;
    }

    /** Forgets the local copy of a remote file, so that it is downloaded again. */
    default void dropCopy(String key) {}

    /** Keeps every local copy that is used from now on, even if the cache is full. Run the result to release them. */
    default Runnable holdCopies() {
        return () -> {};
    }

    /** The local folder under which {@link #stage} and {@link #file} give their paths. */
    Path localFolder();

    /** Everything under a folder, at any depth, ordered by key. */
    List<Entry> list(String folder);

    /** Removes what is stored or staged under a key, if anything is. */
    void delete(String key);
}
