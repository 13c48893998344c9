package io.millrace.connectors.database;

import io.millrace.mashup.value.Fault;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Whether a connection is encrypted. A {@code map} entry chooses it by ending in {@code ?tls=NAME}. */
enum Tls {
    /** Encrypted if the server offers it. SQL Server must, with a certificate that is trusted. */
    DEFAULT,
    OFF,
    /** Encrypted, whoever signed the certificate. */
    TRUST,
    VERIFY;

    static Tls named(String name) {
        return Stream.of(OFF, TRUST, VERIFY)
                .filter(tls -> tls.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                        () -> new Fault(
                                Fault.Reason.DEFINITION,
                                "A server's entry under map can end in ?tls=off, ?tls=trust or ?tls=verify, and in nothing else."));
    }

    Connection connect(DatabaseKind kind, String url, Properties properties) throws SQLException {
        properties.putAll(properties(kind));
        try {
            return kind.driver().connect(url, properties);
        } catch (SQLException e) {
            // This is how MySQL's driver says that a server has no TLS. A network's failure has a cause.
            if (this != DEFAULT
                    || kind != DatabaseKind.MYSQL
                    || !"08000".equals(e.getSQLState())
                    || e.getCause() != null) {
                throw e;
            }
            // In this mode it does without encryption only if the server offers none. Where it is offered it insists
            // on a trusted certificate, which MySQL's own is not, so this cannot be the first attempt.
            properties.setProperty("sslMode", "allow");
            return kind.driver().connect(url, properties);
        }
    }

    private Map<String, String> properties(DatabaseKind kind) {
        return switch (kind) {
            case POSTGRESQL ->
                switch (this) {
                    case DEFAULT -> Map.of();
                    case OFF -> Map.of("sslmode", "disable");
                    case TRUST -> Map.of("sslmode", "require");
                    case VERIFY ->
                        Map.of("sslmode", "verify-full", "sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
                };
            case MYSQL ->
                switch (this) {
                    // Without TLS, MySQL 8 takes a password only under a key that it hands out.
                    case OFF -> Map.of("allowPublicKeyRetrieval", "true");
                    case DEFAULT, TRUST -> Map.of("sslMode", "trust");
                    case VERIFY -> Map.of("sslMode", "verify-full");
                };
            case SQL_SERVER ->
                Map.of("encrypt", String.valueOf(this != OFF), "trustServerCertificate", String.valueOf(this == TRUST));
        };
    }
}
