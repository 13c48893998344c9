package io.millrace.connectors.database;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.database.kinds.AnyDriver;
import io.millrace.connectors.database.kinds.SqlServer;
import io.millrace.mashup.plugin.DatabaseKind;
import io.millrace.mashup.source.Credential;
import io.millrace.mashup.source.HostAddress;
import io.millrace.mashup.source.JdbcAddress;
import io.millrace.mashup.source.ResolvedServer;
import io.millrace.mashup.source.Tls;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.RecordValue;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Opens and drops the connections to one database. */
record Connections(DatabaseKind kind, String server, ResolvedServer actual, RecordValue options) {
    private interface Setting {
        void apply() throws SQLException;
    }

    /** Its transaction has begun, if the driver has transactions. */
    Connection open(Duration timeout, boolean readOnly) throws SQLException {
        JdbcAddress jdbc = actual.jdbc();
        String url = jdbc == null ? hostUrl() : jdbc.url();
        Driver driver = Drivers.of(kind, url);
        Properties properties = new Properties();
        // Drivers count whole seconds, and take none for no limit.
        properties.putAll(kind.properties(
                jdbc == null ? actual.database() : "", Duration.ofSeconds(Math.max(1, timeout.toSeconds())), options));
        properties.putAll(kind.properties(actual.tls()));
        properties
                .entrySet()
                .removeIf(each -> each.getValue().equals("")
                        || (jdbc != null && jdbc.sets(each.getKey().toString())));
        properties.putAll(signIn());
        Connection connection = connect(driver, url, properties);
        try {
            if (jdbc != null && !actual.database().isEmpty()) {
                use(connection, actual.database());
            }
            for (String setting : Stream.concat(
                            kind.sessionSettings().stream(), kind.readOnlySetting().filter(any -> readOnly).stream())
                    .toList()) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(setting);
                }
            }
            if (readOnly) {
                ifOffered(() -> connection.setReadOnly(true));
                ifOffered(() -> connection.setAutoCommit(false));
            } else {
                connection.setAutoCommit(false);
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            drop(connection);
            throw e;
        }
    }

    private Connection connect(Driver driver, String url, Properties properties) throws SQLException {
        try {
            return kind.connect(driver, url, properties, actual.tls());
        } catch (SQLException e) {
            // A network's failure has a cause. Without one, these states are how drivers refuse a certificate or its
            // name.
            boolean refused = actual.tls() == Tls.VERIFY
                    && e.getCause() == null
                    && String.valueOf(e.getSQLState()).matches("0800[06]");
            throw refused ? new SQLException(e.getMessage(), e.getSQLState(), new CertificateException(e)) : e;
        } catch (IllegalArgumentException | IndexOutOfBoundsException | LinkageError e) {
            throw new SQLException(e.toString(), "3D000", e);
        }
    }

    private String hostUrl() {
        HostAddress host = requireNonNull(actual.address());
        if (!host.instance().isEmpty() && !kind.hasInstances()) {
            throw HostAddress.invalid(host.toString());
        }
        return kind.url(host, actual.database());
    }

    /** Without a credential some drivers would sign in as this process, so only an address with options may do without. */
    private Map<String, ?> signIn() {
        Credential credential = actual.credential();
        Map<String, ?> properties = credential == null ? Map.of() : kind.properties(credential);
        if (properties.isEmpty()
                && (credential != null || actual.jdbc() == null || actual.jdbc().isPlain())) {
            throw new Fault(
                    Fault.Reason.DENIED,
                    (credential == null
                                    ? "There is no user and password for the server " + server + ". Add them"
                                    : "The server " + server + " cannot be signed in to with " + credential
                                            + ". Put a user and password")
                            + " under credentials in workspace.yaml: \"" + server
                            + "\": {user: NAME, password: \"${ENV_NAME}\"}");
        }
        return properties;
    }

    /** A driver may ignore the request, and the tables of another database must not be read in place of this one's. */
    private void use(Connection connection, String database) throws SQLException {
        if (!database.equalsIgnoreCase(connection.getCatalog())) {
            ifOffered(() -> connection.setCatalog(database));
        }
        if (!database.equalsIgnoreCase(connection.getCatalog())) {
            throw new Fault(
                    Fault.Reason.DEFINITION,
                    "The database '" + database + "' cannot be reached through " + actual.jdbc()
                            + ". Check its name, or give \"" + server + "/" + database
                            + "\" a JDBC address of its own under map in workspace.yaml.");
        }
    }

    /** Drivers refuse what they lack in all sorts of ways, and SQL Server's read-only endpoints may lack transactions. A broken connection fails its next statement too. */
    private void ifOffered(Setting setting) throws SQLException {
        try {
            setting.apply();
        } catch (SQLException | UnsupportedOperationException e) {
            if (!(kind instanceof AnyDriver || kind instanceof SqlServer)) {
                throw e;
            }
        }
    }

    /** For one with no statement under way. A server may log an abort as a fault. */
    static void close(Connection connection) {
        try {
            connection.rollback();
            connection.close();
        } catch (SQLException alreadyBroken) {
            drop(connection);
        }
    }

    /** Aborts, because an orderly close makes some drivers first read all the rows that are left. Nothing is committed. */
    static void drop(Connection connection) {
        List<Setting> steps = List.of(() -> connection.abort(Runnable::run), connection::rollback, connection::close);
        for (Setting step : steps) {
            try {
                if (!connection.isClosed()) {
                    step.apply();
                }
            } catch (SQLException | UnsupportedOperationException | AbstractMethodError notOffered) {
                // The next way is tried.
            }
        }
    }
}
