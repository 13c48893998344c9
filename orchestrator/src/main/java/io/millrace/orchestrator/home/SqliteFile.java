package io.millrace.orchestrator.home;

import com.zaxxer.hikari.HikariDataSource;
import io.millrace.partitions.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/** The home's own metadata database: a SQLite file with a write-ahead log, so that readers never wait for the writer. */
record SqliteFile(Path folder) {
    private static final String NAME = "metadata.db";
    private static final String DRAFT = "metadata-draft.db";
    private static final List<String> COMPANIONS = List.of("-wal", "-shm", "-journal");
    private static final int READERS = 8;
    private static final int LOG_BYTES_KEPT = 4 << 20;

    /** Long enough for a thousand steps that queue for the writer on an overloaded machine. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    interface Filling {
        void fill(DataSource draft) throws SQLException, IOException;
    }

    Path path() {
        return folder.resolve(NAME);
    }

    boolean exists() {
        return Files.exists(path());
    }

    /** Each connection is a new one, which fails if the file is missing. */
    DataSource unpooled() {
        SQLiteConfig config = new SQLiteConfig();
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        config.setBusyTimeout((int) PATIENCE.toMillis());
        config.setJournalSizeLimit(LOG_BYTES_KEPT);
        config.enforceForeignKeys(true);
        // A plain sync leaves the data in the drive's cache on macOS.
        config.enableFullSync(true);
        return open(NAME, config);
    }

    private DataSource open(String name, SQLiteConfig config) {
        config.setGetGeneratedKeys(false);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + folder.resolve(name).toUri());
        return source;
    }

    HikariDataSource readers() {
        return pool(READERS);
    }

    /** SQLite has one writer at a time. Threads that queue for one connection get it in order, and never poll. */
    HikariDataSource writer() {
        return pool(1);
    }

    private HikariDataSource pool(int size) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(unpooled());
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(PATIENCE.toMillis());
        return pool;
    }

    /** @param synced whether a commit waits for the disk. If not, a power cut can undo it, but damages nothing */
    static DataSource committing(DataSource writer, boolean synced) {
        return new DelegatingDataSource(writer) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                try (Statement statement = connection.createStatement()) {
                    statement.execute("PRAGMA synchronous = " + (synced ? "FULL" : "NORMAL"));
                    return connection;
                } catch (SQLException e) {
                    connection.close();
                    throw e;
                }
            }
        };
    }

    /** Makes the file under another name, so that it exists whole or not at all. Needs the home's lock. */
    void create(Filling filling) throws SQLException, IOException {
        newDraft();
        SQLiteConfig config = new SQLiteConfig();
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        try (Connection connection = open(DRAFT, config).getConnection()) {
            // The file shrinks when old history is deleted.
            set(connection, "auto_vacuum = FULL");
            set(connection, "journal_mode = MEMORY");
            filling.fill(new SingleConnectionDataSource(connection, true));
            set(connection, "journal_mode = WAL");
        }

        takeDraft();
    }

    /** As {@link #create}, from a file that it has made. */
    void createFrom(Path made) throws IOException {
        Files.write(newDraft(), Files.readAllBytes(made));
        takeDraft();
    }

    private Path newDraft() throws IOException {
        Files.deleteIfExists(folder.resolve(DRAFT));
        deleteCompanions(DRAFT);
        return Files.createFile(folder.resolve(DRAFT), ServerAddress.ownerOnly());
    }

    private void takeDraft() throws IOException {
        new LocalStorage(folder).commit(DRAFT);
        // The log of a deleted database would be taken for this one's.
        deleteCompanions(NAME);
        Files.move(folder.resolve(DRAFT), path(), StandardCopyOption.ATOMIC_MOVE);
        LocalStorage.syncFolderOf(path());
    }

    /** Hides the databases that an earlier release left readable. SQLite gives its log the file's own permissions. */
    void hideFromOthers() throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "metadata.*")) {
            for (Path file : files) {
                try {
                    Set<PosixFilePermission> allowed = Files.getPosixFilePermissions(file);
                    if (allowed.retainAll(PosixFilePermissions.fromString("rwx------"))) {
                        Files.setPosixFilePermissions(file, allowed);
                    }
                } catch (FileSystemException | UnsupportedOperationException notOursToChange) {
                    // Another user owns it, or its file system has no such permissions.
                }
            }
        }
    }

    private static void set(Connection connection, String pragma) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA " + pragma);
        }
    }

    private void deleteCompanions(String name) throws IOException {
        for (String suffix : COMPANIONS) {
            Files.deleteIfExists(folder.resolve(name + suffix));
        }
    }

    /** Copies the database, with what only its log holds so far. */
    void copyTo(Path other) throws IOException {
        for (String name : List.of(NAME, NAME + "-wal")) {
            if (Files.exists(folder.resolve(name))) {
                Files.write(
                        Files.createFile(other.resolve(name), ServerAddress.ownerOnly()),
                        Files.readAllBytes(folder.resolve(name)));
            }
        }
    }
}
