package io.millrace.compute.spool;

import io.millrace.mashup.parallel.Futures;
import io.millrace.mashup.parquet.ParquetSink;
import io.millrace.mashup.parquet.RowBatch;
import io.millrace.mashup.parquet.StoredColumn;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to a Parquet file in batches. If a core is spare, that encodes them while the next are evaluated. If many files are
 * being written they take turns, since thirty busy threads would leave Java's compiler no time to make any of them fast.
 */
public final class WriteBehind implements AutoCloseable {
    private static final int BATCHES_BEHIND = 8;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** With as many files being written as there are cores, handing rows over only adds work. */
    private static final AtomicInteger OPEN = new AtomicInteger();

    private static final Semaphore TURNS = new Semaphore(CORES, true);

    private final List<StoredColumn> columns;
    private final ParquetSink sink;
    private final Deque<CompletableFuture<RowBatch>> pending = new ArrayDeque<>();
    private @Nullable ExecutorService writer;
    private RowBatch batch;
    private long rows;

    public WriteBehind(Path file, List<StoredColumn> columns) {
        this.columns = columns;
        this.sink = new ParquetSink(file, columns);
        this.batch = new RowBatch(columns);
        OPEN.incrementAndGet();
    }

    /** Takes the cells of the next row. */
    public RowBatch batch() {
        return batch;
    }

    public void endRow() {
        rows++;
        if (batch.endRow()) {
            handOver();
        }
    }

    public long rows() {
        return rows;
    }

    private void handOver() {
        if (batch.isLarge() || (writer == null && OPEN.get() >= CORES)) {
            pending.forEach(Futures::await);
            encode(batch);
            return;
        } else if (writer == null) {
            writer = Executors.newSingleThreadExecutor(work -> {
                Thread thread = new Thread(work, "write-behind");
                thread.setDaemon(true);
                return thread;
            });
        }
        RowBatch full = batch;
        RowBatch next = pending.size() < BATCHES_BEHIND ? new RowBatch(columns) : Futures.await(pending.getFirst());
        if (pending.size() == BATCHES_BEHIND) {
            pending.removeFirst();
        }
        pending.add(CompletableFuture.supplyAsync(() -> encode(full), writer));
        batch = next;
    }

    /** Gives the batch back empty. */
    private RowBatch encode(RowBatch full) {
        TURNS.acquireUninterruptibly();
        try {
            sink.write(full);
            return full;
        } finally {
            TURNS.release();
        }
    }

    /** The file is closed only when the other thread has let go of it, even after a failure. */
    @Override
    public void close() {
        OPEN.decrementAndGet();
        try (sink) {
            pending.forEach(written -> written.exceptionally(failure -> null).join());
            if (writer != null) {
                writer.shutdown();
            }
            pending.forEach(Futures::await);
            encode(batch);
        }
    }
}
