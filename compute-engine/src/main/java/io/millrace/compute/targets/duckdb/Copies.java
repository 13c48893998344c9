package io.millrace.compute.targets.duckdb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The Parquet files that one run wrote, by what they were made from, so that identical work is not done again.
 *
 * @param <R> what writing a file tells about it
 */
public final class Copies<R> {
    private final Map<Object, Slot<R>> slots = new ConcurrentHashMap<>();

    private static final class Slot<R> {
        @Nullable
        Path file;

        @Nullable
        R result;
    }

    /** @param write writes the file; it is not called if an earlier file can be used */
    public R once(Object recipe, Path file, Supplier<R> write) {
        Slot<R> slot = slots.computeIfAbsent(recipe, key -> new Slot<>());
        synchronized (slot) {
            if (slot.result == null || slot.file == null || !duplicate(slot.file, file)) {
                slot.file = null;
                slot.result = write.get();
                slot.file = file;
            }
            return slot.result;
        }
    }

    /** Says that a file no longer holds what its query gave. */
    void forget(Path file) {
        slots.values().removeIf(slot -> file.equals(slot.file));
    }

    /** Stored files never change, so two names can share one. */
    private static boolean duplicate(Path from, Path to) {
        try {
            Files.deleteIfExists(to);
            try {
                Files.createLink(to, from);
            } catch (IOException | UnsupportedOperationException noLinks) {
                Files.copy(from, to);
            }
            return true;
        } catch (IOException gone) {
            return false;
        }
    }
}
