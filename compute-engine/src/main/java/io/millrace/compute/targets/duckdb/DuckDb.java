package io.millrace.compute.targets.duckdb;

import static java.util.Objects.requireNonNull;

import io.millrace.compute.spool.Scratch;
import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.Jdbc;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The embedded DuckDB, locked to the folders that it needs. The lock cannot be widened, so a file in another folder
 * starts a successor. An instance holds no data, and ends with its last connection. Until then it shares the
 * memory limit with its successors.
 */
public final class DuckDb implements AutoCloseable {
    /** With less, a thread's buffers alone, which cannot spill, would exhaust the memory. */
    private static final long BYTES_FOR_A_THREAD = 128L << 20;

    private static final long LEAST_BYTES = 1L << 20;

    private final Scratch scratch;
    private final long memoryBytes;
    private final Turns turns;
    private final Set<Path> folders = new LinkedHashSet<>();
    private final List<Instance> instances = new ArrayList<>();
    private volatile @Nullable DuckDBConnection instance;

    /** The connections to one instance, and its present share of the memory. */
    private static final class Instance {
        private final List<DuckDBConnection> connections = new ArrayList<>();
        private long limit;

        Instance(DuckDBConnection first, long limit) {
            this.connections.add(first);
            this.limit = limit;
        }

        boolean hasEnded() {
            connections.removeIf(connection -> {
                try {
                    return connection.isClosed();
                } catch (SQLException e) {
                    return true;
                }
            });
            return connections.isEmpty();
        }

        /** An instance whose statements cannot spill enough keeps its limit. */
        void limitTo(long bytes) {
            for (int i = 0; bytes != limit && i < connections.size(); i++) {
                try (Connection own = connections.get(i).duplicate();
                        Statement statement = own.createStatement()) {
                    statement.execute("SET memory_limit = '" + (bytes >> 20) + "MiB'");
                    limit = bytes;
                } catch (SQLException closedOrInUse) {
                    // The next connection is tried, and so is the next call.
                }
            }
        }
    }

    public DuckDb(Scratch scratch, List<Path> dataFolders, long memoryBytes) {
        this.scratch = scratch;
        this.memoryBytes = memoryBytes;
        this.turns = new Turns(memoryBytes, Runtime.getRuntime().availableProcessors());
        folders.add(scratch.folder());
        dataFolders.forEach(folder -> folders.add(folder.toAbsolutePath().normalize()));
    }

    /** Runs a refresh's statement over these files when there is room for it. Readers never wait. */
    <T> T inTurn(Collection<Path> inputs, Supplier<T> statement) {
        return turns.run(
                inputs.stream().mapToLong(file -> file.toFile().length()).sum(), () -> {
                    shareMemory();
                    return statement.get();
                });
    }

    /** A connection that may read and write these files. */
    synchronized Connection connect(Collection<Path> files) {
        try {
            boolean widened = false;
            for (Path file : files) {
                Path whole = file.toAbsolutePath().normalize();
                // A table may have thousands of folders, so each file looks up its own.
                if (Stream.iterate(whole, Objects::nonNull, Path::getParent).noneMatch(folders::contains)) {
                    widened |= folders.add(requireNonNull(whole.getParent()));
                }
            }
            DuckDBConnection current = instance;
            if (current == null || widened) {
                close();
                current = locked();
                instance = current;
                instances.add(new Instance(current, memoryBytes));
            }
            shareMemory();
            DuckDBConnection connection = current.duplicate();
            instances.get(instances.size() - 1).connections.add(connection);
            return connection;
        } catch (SQLException e) {
            throw Jdbc.gaveUp(e);
        } catch (LinkageError e) {
            throw Unfoldable.gaveUp("DuckDB does not run on this machine (" + e + "); --engine h2 does without it", e);
        }
    }

    /** Each instance gets an equal part, and the newest gives up what older ones cannot. */
    private synchronized void shareMemory() {
        instances.removeIf(Instance::hasEnded);
        long left = memoryBytes;
        for (int i = 0; i < instances.size(); i++) {
            instances.get(i).limitTo(Math.max(LEAST_BYTES, left / (instances.size() - i)));
            left -= instances.get(i).limit;
        }
    }

    private DuckDBConnection locked() throws SQLException {

        Properties settings = new Properties();
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("memory_limit", (memoryBytes >> 20) + "MiB");
        settings.setProperty("threads", Long.toString(threads()));
        settings.setProperty("temp_directory", scratch.newFile("spill").toString());
        DuckDBConnection connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        TextFunction.register(connection);
        MFunction.register(connection);
        ReaderFunction.register(connection);
        String allowed = folders.stream()
                .map(folder -> Dialect.literal(folder + File.separator))
                .collect(Collectors.joining(", "));
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "SET allowed_directories = [" + allowed
                            + "]; SET allowed_configs = ['memory_limit']; SET enable_external_access = false; SET lock_configuration = true");
        }
        return connection;
    }

    private long threads() {
        return Math.min(Runtime.getRuntime().availableProcessors(), Math.max(1, memoryBytes / BYTES_FOR_A_THREAD));
    }

    @Override
    public synchronized void close() {
        if (instance != null) {
            Jdbc.close(instance);
        }
    }
}
