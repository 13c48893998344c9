package io.millrace.connectors.database;

import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What differs between the database servers that can be read. */
public enum DatabaseKind {
    POSTGRESQL("org.postgresql.Driver", "\"", "\""),
    MYSQL("org.mariadb.jdbc.Driver", "`", "`"),
    SQL_SERVER("com.microsoft.sqlserver.jdbc.SQLServerDriver", "[", "]");

    private static final Pattern ADDRESS =
            Pattern.compile("(?:tcp:)?([\\w.-]+|\\[[\\p{XDigit}:]+])(\\\\[\\w$]+)?(?:[:,](\\d{1,5}))?");

    private final String driverClass;
    private final String openQuote;
    private final String closeQuote;

    DatabaseKind(String driverClass, String openQuote, String closeQuote) {
        this.driverClass = driverClass;
        this.openQuote = openQuote;
        this.closeQuote = closeQuote;
    }

    public String quote(String identifier) {
        return openQuote + identifier.replace(closeQuote, closeQuote + closeQuote) + closeQuote;
    }

    /** Loads this one driver, where DriverManager would load every driver there is. */
    java.sql.Driver driver() {
        try {
            return Class.forName(driverClass)
                    .asSubclass(java.sql.Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new Fault(Fault.Reason.UNSUPPORTED, "The JDBC driver " + driverClass + " is not installed.", e);
        }
    }

    /** The address is checked and the database's name kept apart, so that neither can set a driver's options. */
    String url(String address, String database) {
        Matcher parts = ADDRESS.matcher(address.strip());
        if (!parts.matches() || (parts.group(2) != null && this != SQL_SERVER)) {
            throw MError.expression(
                    "'" + address.replaceFirst(".*@", "").replaceFirst("([;?]).*", "$1...")
                            + "' is not the address of a server. Write HOST or HOST:PORT, and put the sign-in under credentials.");
        }
        String host = parts.group(1).equals(".") ? "localhost" : parts.group(1);
        String server = host
                + Objects.requireNonNullElse(parts.group(2), "")
                + (parts.group(3) == null ? "" : ":" + parts.group(3));
        return switch (this) {
            case POSTGRESQL -> "jdbc:postgresql://" + server + "/" + Addresses.escape(database);
            case MYSQL -> "jdbc:mariadb://" + server + "/";
            case SQL_SERVER -> "jdbc:sqlserver://" + server;
        };
    }

    Map<String, String> properties(String database, Duration connectTimeout, RecordValue options) {
        String seconds = Long.toString(Math.max(1, connectTimeout.toSeconds()));
        Value tiny = options.getOrNull("TreatTinyAsBoolean");
        boolean failover = options.getOrNull("MultiSubnetFailover").holds();
        return switch (this) {
            case POSTGRESQL ->
                Map.ofEntries(
                        Map.entry("connectTimeout", seconds),
                        Map.entry("loginTimeout", seconds),
                        Map.entry("ApplicationName", "Millrace"),
                        Map.entry("tcpKeepAlive", "true"),
                        // Numbers and times come in binary, which needs no parsing. The rest stays the server's own
                        // text.
                        Map.entry("prepareThreshold", "-1"),
                        Map.entry("binaryTransfer", "false"),
                        Map.entry(
                                "binaryTransferEnable",
                                "INT2,INT4,INT8,FLOAT4,FLOAT8,DATE,TIMESTAMP,TIMESTAMPTZ,BYTEA"));
            case MYSQL ->
                Map.ofEntries(
                        Map.entry("database", database),
                        Map.entry("connectTimeout", seconds + "000"),
                        Map.entry("allowLocalInfile", "false"),
                        // The host that a server redirects to has not been checked against the grants.
                        Map.entry("permitRedirect", "false"),
                        Map.entry("useServerPrepStmts", "true"),
                        Map.entry("forceConnectionTimeZoneToSession", "false"),
                        Map.entry("yearIsDateType", "false"),
                        Map.entry("tinyInt1isBit", String.valueOf(tiny.isNull() || tiny.asLogical())));
            case SQL_SERVER ->
                Map.of(
                        "databaseName",
                        database,
                        "loginTimeout",
                        seconds,
                        "applicationName",
                        "Millrace",
                        "multiSubnetFailover",
                        String.valueOf(failover),
                        "applicationIntent",
                        failover ? "ReadOnly" : "ReadWrite");
        };
    }

    /** What makes a session read-only, and its answers the same on every machine that asks. */
    List<String> sessionSettings() {
        return switch (this) {
            case POSTGRESQL -> List.of("SET TIME ZONE 'UTC'");
            // A reader may rest for longer than the minute after which the server gives up sending.
            case MYSQL -> List.of("SET SESSION TRANSACTION READ ONLY", "SET SESSION net_write_timeout = 3600");
            case SQL_SERVER -> List.of();
        };
    }

    /** How Power Query names a table in navigation tables and relationship columns. */
    String displayName(TableName table) {
        return this == SQL_SERVER && table.schema().equals("dbo") ? table.item() : table.schema() + "." + table.item();
    }
}
