package io.millrace.orchestrator.home;

import io.millrace.history.History;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.resource.LoadableResource;
import org.jspecify.annotations.Nullable;

/** A line of changes to the metadata database's schema. The scripts are listed, because scanning for them is slow. */
enum Migrations {
    HISTORY("flyway_schema_history"),
    /** A command never needs these tables, and its first run is quicker without them. */
    SERVER("server_schema_history");

    private final String log;

    Migrations(String log) {
        this.log = log;
    }

    private List<Script> scripts(boolean postgreSql) {
        return switch (this) {
            case HISTORY ->
                Stream.concat(
                                History.MIGRATIONS.stream().map(Script::new),
                                Stream.of(
                                        new Script(
                                                "V2__batch.sql",
                                                "org/springframework/batch/core/schema-"
                                                        + (postgreSql ? "postgresql" : "sqlite") + ".sql"),
                                        new Script("io/millrace/orchestrator/migrations/V4__batch_indexes.sql")))
                        .toList();
            // Quartz has no script for SQLite, which takes the plain SQL of Derby's.
            case SERVER ->
                List.of(
                        new Script("io/millrace/orchestrator/migrations/V1__server.sql"),
                        new Script(
                                "V2__quartz.sql",
                                "org/quartz/impl/jdbcjobstore/tables_" + (postgreSql ? "postgres" : "derby") + ".sql"),
                        new Script("io/millrace/orchestrator/migrations/V3__credential_destinations.sql"),
                        new Script("io/millrace/orchestrator/migrations/V4__sign_on_and_audit.sql"));
        };
    }

    /** How many scripts the database lacks. Below zero, it was written by a newer Millrace. */
    int pending(DataSource database, boolean postgreSql) throws SQLException {
        int known = scripts(postgreSql).size();
        if (!hasLog(database)) {
            return known;
        }
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet applied =
                        statement.executeQuery("SELECT COUNT(*) FROM " + log + " WHERE success AND type = 'SQL'")) {
            applied.next();
            return known - applied.getInt(1);
        }
    }

    void apply(DataSource database, boolean postgreSql) throws SQLException {
        Flyway flyway = Flyway.configure()
                .dataSource(database)
                .table(log)
                .baselineVersion("0")
                // A new version of Spring Batch or Quartz may reword a script that has been applied.
                .validateOnMigrate(false)
                .resourceProvider(new Listed(scripts(postgreSql)))
                .javaMigrationClassProvider(List::of)
                .skipDefaultCallbacks(true)
                .placeholders(postgreSql ? History.POSTGRESQL : History.SQLITE)
                .loggers("slf4j")
                .load();
        // A second server that starts at the same moment accepts a log that has a baseline, and refuses an empty one.
        if (!hasLog(database)) {
            flyway.baseline();
        }
        flyway.migrate();
    }

    private boolean hasLog(DataSource database) throws SQLException {
        try (Connection connection = database.getConnection()) {
            return MetadataCopy.tablesOf(connection).contains(log);
        }
    }

    private record Listed(List<Script> scripts) implements ResourceProvider {
        @Override
        public @Nullable LoadableResource getResource(String name) {
            return null;
        }

        @Override
        public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
            return scripts.stream()
                    .filter(script -> script.name.startsWith(prefix))
                    .map(LoadableResource.class::cast)
                    .toList();
        }
    }

    private static final class Script extends LoadableResource {
        private final String name;
        private final String resource;

        Script(String resource) {
            this(resource.substring(resource.lastIndexOf('/') + 1), resource);
        }

        Script(String name, String resource) {
            this.name = name;
            this.resource = resource;
        }

        @Override
        public Reader read() {
            InputStream bytes = Migrations.class.getClassLoader().getResourceAsStream(resource);
            return new InputStreamReader(Objects.requireNonNull(bytes, resource), StandardCharsets.UTF_8);
        }

        @Override
        public String getAbsolutePath() {
            return resource;
        }

        @Override
        public String getAbsolutePathOnDisk() {
            return resource;
        }

        @Override
        public String getFilename() {
            return name;
        }

        @Override
        public String getRelativePath() {
            return name;
        }
    }
}
