package io.millrace.streaming.run;

import io.millrace.partitions.live.Compaction;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.live.Micros;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;

/** Merges a stream's files on another thread, so that a large merge does not delay a commit. */
final class Compactor implements AutoCloseable {
    private static final long PAUSE_AFTER_FAILURE = 60 * Micros.SECOND;

    private final LiveStore store;
    private final BiConsumer<String, String> failures;
    private final Map<String, Long> failedAt = new HashMap<>();
    private final Map<String, CompletableFuture<Compaction.Merged>> running = new HashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        Thread daemon = new Thread(work, "compaction");
        daemon.setDaemon(true);
        return daemon;
    });

    /** @param failures is given the table and the message of each merge that fails */
    Compactor(LiveStore store, BiConsumer<String, String> failures) {
        this.failures = failures;
        this.store = store;
    }

    /**
     * Applies a finished merge to a table, and starts the next if one is due. A failed merge changes nothing, and is
     * tried again later.
     */
    LiveTable tend(String name, LiveTable table) {
        CompletableFuture<Compaction.Merged> merge = running.get(name);
        if (merge != null && !merge.isDone()) {
            return table;
        }
        running.remove(name);
        LiveTable result = merge == null ? table : finish(name, table, merge);
        if (Math.abs(store.now() - failedAt.getOrDefault(name, 0L)) < PAUSE_AFTER_FAILURE) {
            return result;
        }
        List<LiveTable.Chunk> parts =
                (name.equals(LiveCommit.ERRORS) ? RuntimeError.COMPACTION : Compaction.LARGE).choose(result);
        if (!parts.isEmpty()) {
            running.put(
                    name,
                    CompletableFuture.supplyAsync(() -> Compaction.merge(store, result, parts, List.of()), thread));
        }
        return result;
    }

    private LiveTable finish(String name, LiveTable table, CompletableFuture<Compaction.Merged> merge) {
        try {
            return table.replace(merge.join());
        } catch (CompletionException e) {
            failedAt.put(name, store.now());
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            failures.accept(
                    name, "Its files could not be merged, which is tried again in a minute. " + cause.getMessage());
            return table;
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
