package io.millrace.orchestrator.home;

import io.millrace.history.History;
import io.millrace.history.HistoryException;
import io.millrace.history.Run;
import io.millrace.history.Sql;
import io.millrace.mashup.value.Cancellation;
import io.millrace.orchestrator.support.Background;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.settings.HomeSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.repository.JobRepository;

/** A locked home with its metadata database open. A command holds one for a run; any number of runs may share one. */
public final class Session implements AutoCloseable {
    private static final Duration JOBS_KEPT = Duration.ofHours(1);
    private static final Duration POLL = Duration.ofMillis(50);

    private volatile Home home;
    private final HomeLock lock;
    private final Path scratch;
    private final AtomicInteger runs = new AtomicInteger();
    private final MetadataDatabase database;
    private final CompletableFuture<MetadataDatabase> ready;
    private @Nullable JobRepository jobs;

    private Session(Home home, HomeLock lock) {
        this(home, lock, null);
    }

    /**
     * Opens the database in the background, so that the caller can read definitions meanwhile.
     *
     * @param node null for a command. A server recovers runs by itself, since those of other servers may be alive
     */
    private Session(Home home, HomeLock lock, @Nullable String node) {
        this.home = home;
        this.lock = lock;
        this.scratch =
                node == null ? home.scratchFolder() : home.scratchFolder().resolve(node);
        try {
            this.database = new MetadataDatabase(home.path());
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
        if (!lock.isShared()) {
            // Clears what a killed process left behind.
            new RunScratch(home.scratchFolder()).close();
            new RunScratch(ServerAddress.folder(home)).close();
        }
        this.ready = Background.start("metadata", () -> {
            database.prepare(node != null);
            if (node == null) {
                closeOpenRuns();
                forgetJobs(database);
            }
            return database;
        });
    }

    private void closeOpenRuns() {
        for (Run run : database.history().openRuns()) {
            if (Recovery.close(home, database.history(), run)) {
                BatchTables.abandonUnfinished(database.unsyncedSql());
            }
        }
    }

    /** Waits for the home's lock, and tells {@code say} if it has to. */
    public static Session open(Home home, Cancellation cancellation, Consumer<String> say) {
        return new Session(home, HomeLock.await(home, false, cancellation, say));
    }

    /** A session for a server. Servers on one PostgreSQL database share the home with each other, and with no command. */
    public static Session ofServer(Home home, String node, Consumer<String> say) {
        boolean shared = HomeSettings.read(home.path()).database() != null;
        if (!shared && !ServerAddress.of(home).isEmpty()) {
            throw new DefinitionException(
                    "Another server holds the home " + home.path() + ". Stop it, or choose another "
                            + "home. Servers can share one if " + HomeSettings.FILE + " names a PostgreSQL database.");
        }
        return new Session(home, HomeLock.await(home, shared, new Cancellation(), say), node);
    }

    /** Reads the history for a process that holds no session, without waiting for the runs of one that does. */
    public static <T> T readHistory(Home home, Function<History, T> reading) {
        if (!Files.isWritable(home.path())) {
            try (RunScratch scratch = RunScratch.temporary();
                    MetadataDatabase database = MetadataDatabase.ofReadOnly(home.path(), scratch.path())) {
                return reading.apply(database.history());
            }
        }
        while (true) {
            Optional<HomeLock> lock = HomeLock.tryAcquire(home, false);
            if (lock.isPresent()) {
                try (Session session = new Session(home, lock.get())) {
                    return reading.apply(session.history());
                }
            }
            try (MetadataDatabase database = new MetadataDatabase(home.path())) {
                if (database.isUpToDate()) {
                    return reading.apply(database.history());
                }
            }
            // Whoever holds the home is still creating or upgrading the database.
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** A new folder for the temporary files of one run. */
    public RunScratch scratch() {
        return RunScratch.at(scratch.resolve(Integer.toString(runs.incrementAndGet())));
    }

    /** The folder of every {@link #scratch}. */
    public Path scratchFolder() {
        return scratch;
    }

    public Home home() {
        return home;
    }

    /** From now on each workspace reaches only what its permit allows. A server's permits are in this session's database. */
    public void confine(Function<String, WorkspacePermit> permitOf) {
        home = home.confined(permitOf);
    }

    /** Whether other servers may be using the same database. */
    public boolean isShared() {
        return database.isShared();
    }

    /** Does not wait for the database. Use it only once {@link #history} has returned. */
    public synchronized JobRepository jobs() {
        if (jobs == null) {
            jobs = BatchTables.repository(database.unsyncedWriters(), database.isShared());
        }
        return jobs;
    }

    public History history() {
        return Background.await(ready).history();
    }

    public Sql sql() {
        return Background.await(ready).sql();
    }

    /** Connections whose commits are on disk when they return. With SQLite there is one, so give it back at once. */
    public DataSource dataSource() {
        return Background.await(ready).writers();
    }

    /** Deletes Spring Batch's records of old jobs. The history has what people need of them. */
    public void forgetJobs() {
        forgetJobs(Background.await(ready));
    }

    private void forgetJobs(MetadataDatabase open) {
        BatchTables.forget(open.unsyncedSql(), home.clock().instant().minus(JOBS_KEPT));
    }

    /** Records how a run ended. If even that fails, the next session works it out from the manifests. */
    public void end(Run run, Consumer<String> warn) {
        try {
            try {
                history().end(run.id(), run.status(), run.endedOn(), run.error());
            } catch (HistoryException first) {
                // The disk may have been full, and the run has since removed its files.
                history().end(run.id(), run.status(), run.endedOn(), run.error());
            }
        } catch (HistoryException e) {
            warn.accept("The end of this run is not in the history yet. " + e.getMessage());
        }
    }

    @Override
    public void close() {
        try (lock;
                database) {
            ready.exceptionally(failure -> database).join();
        }
    }
}
