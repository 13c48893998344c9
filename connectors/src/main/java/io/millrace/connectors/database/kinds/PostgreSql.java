package io.millrace.connectors.database.kinds;

import io.millrace.mashup.plugin.DatabaseKind;
import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.source.HostAddress;
import io.millrace.mashup.source.Tls;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.RecordValue;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL as a source. */
public record PostgreSql() implements DatabaseKind {
    /** Collations that are not deterministic came with PostgreSQL 12, so their column is read in a way that does without it. */
    private static final String COLLATIONS = """
            SELECT a.attname, quote_ident(s.nspname) || '.' || quote_ident(o.collname),
                   coalesce(row_to_json(o) ->> 'collisdeterministic', 'true') = 'true'
                   AND a.atttypid IN ('text'::regtype, 'varchar'::regtype)
            FROM pg_catalog.pg_attribute a
            JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_collation o ON o.oid = a.attcollation
            JOIN pg_catalog.pg_namespace s ON s.oid = o.collnamespace
            WHERE n.nspname = ? AND c.relname = ?""";

    @Override
    public String type() {
        return "PostgreSql";
    }

    @Override
    public String function() {
        return "PostgreSQL.Database";
    }

    @Override
    public String driverClass() {
        return "org.postgresql.Driver";
    }

    @Override
    public String url(HostAddress server, String database) {
        return "jdbc:postgresql://" + server + "/" + Addresses.escape(database);
    }

    @Override
    public Map<String, String> properties(String database, Duration connectTimeout, RecordValue options) {
        String seconds = Long.toString(connectTimeout.toSeconds());
        return Map.of(
                "connectTimeout", seconds,
                "loginTimeout", seconds,
                "ApplicationName", "Millrace",
                "tcpKeepAlive", "true",
                // A statement that ran again would in time get one plan for the ranges of all partitions.
                "preparedStatementCacheQueries", "0",
                // Numbers and times come in binary, which needs no parsing. The rest stays the server's own text.
                "prepareThreshold", "0",
                "binaryTransfer", "false",
                "binaryTransferEnable", "INT2,INT4,INT8,FLOAT4,FLOAT8,DATE,TIMESTAMP,TIMESTAMPTZ,BYTEA");
    }

    @Override
    public Map<String, String> properties(Tls tls) {
        return switch (tls) {
            case DEFAULT -> Map.of();
            case OFF -> Map.of("sslmode", "disable");
            case TRUST -> Map.of("sslmode", "require");
            case VERIFY -> Map.of("sslmode", "verify-full", "sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        };
    }

    /**
     * Binary values need named statements, which a transaction pooler would leave to its next client. A pooler makes up the
     * process number that it gives the driver.
     */
    @Override
    public Connection connect(Driver driver, String url, Properties properties, Tls tls) throws SQLException {
        Connection connection = driver.connect(url, properties);
        try (Statement statement = connection.createStatement();
                ResultSet process = statement.executeQuery("SELECT pg_backend_pid()")) {
            PGConnection own = connection.unwrap(PGConnection.class);
            if (process.next() && process.getInt(1) == own.getBackendPID()) {
                own.setPrepareThreshold(-1);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public List<String> sessionSettings() {
        return List.of("SET TIME ZONE 'UTC'");
    }

    /** The server sends money as text in its own locale. */
    @Override
    public String selection(String column, String nativeType) {
        return quote(column) + (nativeType.equals("money") ? "::numeric" : "");
    }

    @Override
    public Optional<String> collationQuery() {
        return Optional.of(COLLATIONS);
    }

    /** The statement's own cancel does nothing once the first rows have come, and a waiting server does not notice a dropped connection. */
    @Override
    public void cancel(Connection connection, @Nullable Statement statement) throws SQLException {
        connection.unwrap(PGConnection.class).cancelQuery();
    }

    /** The driver refuses an empty password itself, with the state of a failed connection. */
    @Override
    public Optional<Fault.Reason> reasonOf(SQLException failure) {
        return "08004".equals(failure.getSQLState())
                        && String.valueOf(failure.getMessage()).contains("password")
                ? Optional.of(Fault.Reason.DENIED)
                : Optional.empty();
    }
}
