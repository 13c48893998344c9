package io.millrace.orchestrator.home;

import io.millrace.mashup.source.Pause;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.partitions.storage.LocalStorage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The right to run in a home and to open its metadata database. The system takes it back if the process dies. */
final class HomeLock implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    /** Closing any channel on a file drops all of the process's locks on it, so a process must not even try twice. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;
    private final boolean shared;

    private HomeLock(Path file, FileChannel channel, boolean shared) {
        this.shared = shared;
        this.file = file;
        this.channel = channel;
    }

    boolean isShared() {
        return shared;
    }

    static Optional<HomeLock> tryAcquire(Home home, boolean shared) {
        Path file = home.path().resolve("lock");
        try {
            file = Files.createDirectories(home.path()).toRealPath().resolve("lock");
            return HELD_HERE.add(file) ? lock(file, shared) : Optional.empty();
        } catch (IOException e) {
            throw LocalStorage.fault("lock", file, e);
        }
    }

    private static Optional<HomeLock> lock(Path file, boolean shared) throws IOException {
        boolean locked = false;
        FileChannel channel = null;
        try {
            channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            locked = channel.tryLock(0, Long.MAX_VALUE, shared) != null;
            return locked ? Optional.of(new HomeLock(file, channel, shared)) : Optional.empty();
        } finally {
            if (!locked) {
                if (channel != null) {
                    channel.close();
                }
                HELD_HERE.remove(file);
            }
        }
    }

    /** Waits as long as it takes, and says so once. */
    static HomeLock await(Home home, boolean shared, Cancellation cancellation, Consumer<String> say) {
        return tryAcquire(home, shared).orElseGet(() -> {
            say.accept("Another refresh is using the home " + home.path() + ". Waiting for it to finish.");
            return Evaluation.run(cancellation, () -> {
                Optional<HomeLock> lock = Optional.empty();
                while (lock.isEmpty()) {
                    Pause.of(POLL);
                    lock = tryAcquire(home, shared);
                }
                return lock.get();
            });
        });
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw LocalStorage.fault("unlock", file, e);
        } finally {
            HELD_HERE.remove(file);
        }
    }
}
