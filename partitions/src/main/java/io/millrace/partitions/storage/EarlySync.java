package io.millrace.partitions.storage;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Sends a file to the disk while it grows, so that the sync which commits it has little left to wait for. */
public final class EarlySync {
    private static final long LEAST_BYTES = 1 << 22;
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

    private final Path file;
    private final Thread thread = new Thread(this::follow, "early-sync");
    private final CompletableFuture<@Nullable IOException> failure = new CompletableFuture<>();
    private volatile boolean written;

    private EarlySync(Path file) {
        this.file = file;
    }

    /** The file need not exist yet, and may be deleted and written again. Windows would refuse that while it is open here. */
    public static Optional<EarlySync> of(Storage storage, Path file) {
        if (storage.isRemote() || File.separatorChar != '/') {
            return Optional.empty();
        }
        EarlySync sync = new EarlySync(file);
        sync.thread.setDaemon(true);
        sync.thread.start();
        return Optional.of(sync);
    }

    private void follow() {
        long sent = 0;
        try {
            for (boolean last = false; !last; ) {
                LockSupport.parkNanos(PAUSE_NANOS);
                last = written;
                long size = file.toFile().length();
                if (size >= sent + LEAST_BYTES) {
                    sync();
                }
                sent = size >= sent + LEAST_BYTES ? size : Math.min(sent, size);
            }
        } catch (IOException e) {
            failure.complete(e);
        } finally {
            failure.complete(null);
        }
    }

    private void sync() throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(false);
        } catch (NoSuchFileException discarded) {
            // Its next version starts again from nothing.
        }
    }

    /** Says that the file is whole, or no longer wanted. */
    public void end() {
        written = true;
        LockSupport.unpark(thread);
    }

    /** Call it after {@link #end}. The system reports a failed write only once, so the commit's own sync would miss it. */
    public void requireSuccess() {
        IOException failed = failure.join();
        if (failed != null) {
            throw LocalStorage.fault("write", file, failed);
        }
    }
}
