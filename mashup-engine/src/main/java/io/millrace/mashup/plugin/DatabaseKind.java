package io.millrace.mashup.plugin;

import io.millrace.mashup.source.Credential;
import io.millrace.mashup.source.HostAddress;
import io.millrace.mashup.source.SignIn;
import io.millrace.mashup.source.Tls;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.RecordValue;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What differs between the database servers that are read over JDBC. The defaults are those of standard SQL, so a new kind
 * needs only the first four methods.
 */
public interface DatabaseKind {
    /** Makes the connector that reads a kind. The connectors module provides it, as a service. */
    interface Reader {
        Connector connector(DatabaseKind kind);
    }

    /** A function of a server's address that lists its databases, by running SQL in one of them. */
    record DatabaseList(String function, String database, String sql) {}

    /** Its {@link Connector#type name in lineage}. */
    String type();

    /** The name of its function of a server and a database, such as {@code PostgreSQL.Database}. */
    String function();

    /** Its driver is looked for where its own class is. */
    String driverClass();

    /** The JDBC URL. The database's name comes from M: escape it, or give it among the {@link #properties}. */
    String url(HostAddress server, String database);

    /** @param options those that M gives to its function */
    default Map<String, String> properties(String database, Duration connectTimeout, RecordValue options) {
        return Map.of();
    }

    /** The driver's properties for an encryption. One that cannot be had must be refused, never ignored. */
    default Map<String, String> properties(Tls tls) {
        if (tls != Tls.DEFAULT) {
            throw new Fault(Fault.Reason.UNSUPPORTED, function() + " takes no ?tls= in its entry under map.");
        }
        return Map.of();
    }

    /** The forms of credential that it takes, the most usual first. */
    default List<SignIn> signIns() {
        return List.of(SignIn.PASSWORD);
    }

    /** The driver's properties for a credential; empty if it cannot sign in with one of that form. */
    default Map<String, ?> properties(Credential credential) {
        return credential instanceof Credential.Password password
                ? Map.of("user", password.user(), "password", password.password())
                : Map.of();
    }

    default Connection connect(Driver driver, String url, Properties properties, Tls tls) throws SQLException {
        return driver.connect(url, properties);
    }

    /** Unless the M sets {@code ConnectionTimeout}. */
    default Duration connectTimeout() {
        return Duration.ofSeconds(15);
    }

    /** Statements that make a session's answers the same on every machine that asks. */
    default List<String> sessionSettings() {
        return List.of();
    }

    /** A statement that makes a session read-only, where asking the driver is not enough. */
    default Optional<String> readOnlySetting() {
        return Optional.empty();
    }

    /** Whether an address may name an instance, as in {@code HOST\INSTANCE}. */
    default boolean hasInstances() {
        return false;
    }

    /** If not, its databases take their place, and a listing has the tables of all of them. */
    default boolean hasSchemas() {
        return true;
    }

    default Optional<DatabaseList> databaseList() {
        return Optional.empty();
    }

    /** How Power Query names a table in navigation tables and relationship columns. */
    default String displayName(String schema, String table) {
        return schema + "." + table;
    }

    default String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** SQL that selects a column of a table. */
    default String selection(String column, String nativeType) {
        return quote(column);
    }

    default String rowCount() {
        return "COUNT(*)";
    }

    /**
     * SQL that takes a schema and a table. It gives each text column's name, its collation, and whether two texts are equal
     * under that only if they are the same.
     */
    default Optional<String> collationQuery() {
        return Optional.empty();
    }

    /** Whether the driver can be trusted to tell a statement's columns without running it. */
    default boolean describesStatements() {
        return true;
    }

    /** For an author's SQL in which {@code @name} stands for a field of a record. */
    default NativeQuery withNamedParameters(String sql, RecordValue values) {
        return NativeQuery.withQuestionMarks(sql, values);
    }

    /**
     * Stops a statement on the server, from another thread. The connection is aborted next.
     *
     * @param statement null if it is not known which one runs
     */
    default void cancel(Connection connection, @Nullable Statement statement) throws SQLException {
        if (statement != null) {
            statement.cancel();
        }
    }

    /** {@code DENIED}, {@code TRANSIENT} or {@code DATA}, where the server's own code tells more than the SQL state. */
    default Optional<Fault.Reason> reasonOf(SQLException failure) {
        return Optional.empty();
    }
}
