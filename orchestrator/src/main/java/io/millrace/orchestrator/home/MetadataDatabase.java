package io.millrace.orchestrator.home;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.millrace.history.History;
import io.millrace.history.HistoryException;
import io.millrace.history.Sql;
import io.millrace.orchestrator.support.Failures;
import io.millrace.partitions.storage.LocalStorage;
import io.millrace.workspaces.settings.HomeSettings;
import io.millrace.workspaces.settings.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;

/** The database of the history, of Spring Batch and of a server's tables: the home's SQLite file, or PostgreSQL. */
final class MetadataDatabase implements AutoCloseable {
    private static final int POSTGRESQL_CONNECTIONS = 12;

    private final Path folder;
    private final SqliteFile file;
    private final boolean shared;
    private final HikariDataSource readers;
    private final HikariDataSource writerPool;
    private final DataSource writers;
    private final DataSource unsyncedWriters;

    private interface Opening<T> {
        T run() throws SQLException, IOException;
    }

    /** Opens nothing yet. */
    MetadataDatabase(Path folder) {
        HomeSettings settings = HomeSettings.read(folder);
        Secret database = settings.database();
        this.folder = folder;
        this.file = new SqliteFile(folder);
        this.shared = database != null;
        this.writerPool = database == null ? file.writer() : postgreSql(database.read(variable -> {}), settings);
        this.readers = shared ? writerPool : file.readers();
        this.writers = shared ? writerPool : SqliteFile.committing(writerPool, true);
        this.unsyncedWriters = shared ? writerPool : SqliteFile.committing(writerPool, false);
    }

    private static HikariDataSource postgreSql(Map<String, String> database, HomeSettings settings) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(database.get("url"));
        pool.setUsername(database.get("user"));
        pool.setPassword(database.get("password"));
        pool.setMaximumPoolSize(POSTGRESQL_CONNECTIONS);
        pool.setMinimumIdle(1);
        // A server that freezes in a transaction would otherwise hold its locks against all the others.
        pool.setConnectionInitSql(
                "SET idle_in_transaction_session_timeout = " + settings.lease().toMillis());
        return pool;
    }

    /** The database of a home that cannot be written. Even a reader of SQLite's file writes beside it, so it gets a copy. */
    static MetadataDatabase ofReadOnly(Path home, Path scratch) {
        boolean shared = HomeSettings.read(home).database() != null;
        MetadataDatabase database = new MetadataDatabase(shared ? home : scratch);
        return database.opening(() -> {
            if (!shared) {
                new SqliteFile(home).copyTo(scratch);
                database.createFileFrom(new H2Metadata(home));
            }
            database.migrate(Migrations.HISTORY);
            return database;
        });
    }

    boolean isShared() {
        return shared;
    }

    /** Creates the tables or brings them up to date, with whatever the home has kept elsewhere. Needs the home's lock. */
    void prepare(boolean forServer) {
        opening(() -> {
            file.hideFromOthers();
            H2Metadata old = new H2Metadata(folder);
            if (!shared && createFileFrom(old)) {
                setAside(old.path());
            }
            migrate(Migrations.HISTORY);
            if (forServer) {
                migrate(Migrations.SERVER);
            }
            if (shared && (file.exists() || old.exists()) && moveToPostgreSql(old)) {
                setAside(file.path());
                setAside(old.path());
            }
            return true;
        });
    }

    /** False if the file was there already. */
    private boolean createFileFrom(H2Metadata old) throws SQLException, IOException {
        if (file.exists()) {
            return false;
        }
        Path empty = old.exists() ? null : EmptyDatabase.file();
        if (empty != null) {
            file.createFrom(empty);
            return true;
        }
        file.create(draft -> {
            Migrations.HISTORY.apply(draft, false);
            if (old.exists()) {
                Migrations.SERVER.apply(draft, false);
                try (Connection target = draft.getConnection()) {
                    target.setAutoCommit(false);
                    old.read(folder, source -> MetadataCopy.copy(source, target));
                    target.setAutoCommit(true);
                }
            }
        });
        return true;
    }

    /** Copies the home's own database in one transaction. False if PostgreSQL's is in use already. */
    private boolean moveToPostgreSql(H2Metadata old) throws SQLException, IOException {
        try (Connection target = writers.getConnection();
                Statement statement = target.createStatement()) {
            if (!MetadataCopy.isEmpty(target)) {
                return false;
            }
            migrate(Migrations.SERVER);
            target.setAutoCommit(false);
            statement.execute("SET LOCAL idle_in_transaction_session_timeout = 0");
            // Of servers that start together, one copies and the others wait for it.
            statement.execute("LOCK TABLE refresh_run IN EXCLUSIVE MODE");
            if (!MetadataCopy.isEmpty(target)) {
                return false;
            }
            if (file.exists()) {
                refuseUnlessKnown(Migrations.HISTORY, file.unpooled(), false);
                refuseUnlessKnown(Migrations.SERVER, file.unpooled(), false);
                try (Connection source = file.unpooled().getConnection()) {
                    MetadataCopy.copy(source, target);
                }
            } else if (old.exists()) {
                old.read(folder, source -> MetadataCopy.copy(source, target));
            }
            target.commit();
            return true;
        }
    }

    /** Keeps a database whose content has moved as a backup, under a name that nothing opens. */
    private static void setAside(Path database) throws IOException {
        Path backup = database.resolveSibling(database.getFileName() + ".migrated");
        for (int number = 2; Files.exists(backup); number++) {
            backup = database.resolveSibling(database.getFileName() + ".migrated-" + number);
        }
        try {
            Files.move(database, backup);
            LocalStorage.syncFolderOf(backup);
        } catch (NoSuchFileException absent) {
            // The home had none, or another server has moved it.
        }
    }

    private void migrate(Migrations migrations) throws SQLException {
        if (refuseUnlessKnown(migrations, readers, shared) > 0) {
            migrations.apply(writers, shared);
        }
    }

    /** Gives how many scripts the database lacks. */
    private int refuseUnlessKnown(Migrations migrations, DataSource database, boolean postgreSql) throws SQLException {
        if (!postgreSql && file.path().toFile().length() == 0) {
            // SQLite would take it for a new database.
            throw new SQLException("The file is empty");
        }
        int pending = migrations.pending(database, postgreSql);
        if (pending < 0) {
            throw new HistoryException(
                    name(postgreSql) + " was written by a newer Millrace. Upgrade Millrace, or use another home.",
                    null);
        }
        return pending;
    }

    /** Whether the history can be read as it is. */
    boolean isUpToDate() {
        return opening(() -> (shared || file.exists()) && refuseUnlessKnown(Migrations.HISTORY, readers, shared) == 0);
    }

    private String name(boolean postgreSql) {
        H2Metadata old = new H2Metadata(folder);
        return postgreSql
                ? "the database of " + folder.resolve(HomeSettings.FILE)
                : (!file.exists() && old.exists() ? old.path() : file.path()).toString();
    }

    private <T> T opening(Opening<T> work) {
        try {
            return work.run();
        } catch (SQLException | FlywayException | IOException | HikariPool.PoolInitializationException e) {
            throw new HistoryException(
                    "Could not open " + name(shared) + ": " + Failures.rootMessage(e)
                            + (shared
                                    ? " Check that PostgreSQL is up, and 'url', 'user' and 'password'."
                                    : ". Check that the disk has free space. If the file is damaged, restore it or move it away: that "
                                            + "loses the history and a server's users and credentials, but no data."),
                    e);
        }
    }

    DataSource writers() {
        return writers;
    }

    /** For Spring Batch, which commits many times for each step, and whose records confirm nothing to anybody. */
    DataSource unsyncedWriters() {
        return unsyncedWriters;
    }

    Sql sql() {
        return new Sql(readers, writers);
    }

    Sql unsyncedSql() {
        return new Sql(readers, unsyncedWriters);
    }

    History history() {
        return new History(sql());
    }

    @Override
    public void close() {
        readers.close();
        writerPool.close();
    }
}
