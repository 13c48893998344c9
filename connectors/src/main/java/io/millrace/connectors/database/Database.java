package io.millrace.connectors.database;

import io.millrace.mashup.plugin.DatabaseKind;
import io.millrace.mashup.source.Credential;
import io.millrace.mashup.source.HostAddress;
import io.millrace.mashup.source.ResolvedServer;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateTimeZoneValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A database that a query names. Each read has a read-only connection of its own, which is never committed. */
public final class Database {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(10);
    private static final int FETCH_ROWS = 10_000;

    /** @param withDetail whether relationships, or tables of other databases, were asked for */
    private record Question(DatabaseKind kind, String server, String name, Object subject, boolean withDetail) {}

    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final DatabaseKind kind;
    private final String server;
    private final String name;
    private final RecordValue options;
    private final Sources sources;

    Database(DatabaseKind kind, String server, String name, RecordValue options, Sources sources) {
        this.kind = kind;
        this.server = server;
        this.name = name;
        this.options = options;
        this.sources = sources;
        if (!options.getOrNull("ContextInfo").isNull()) {
            throw new Fault(
                    Fault.Reason.UNSUPPORTED,
                    "The ContextInfo option is not supported, and ignoring it could show other rows. Remove it.");
        }
    }

    public DatabaseKind kind() {
        return kind;
    }

    /** As the M gives it, before {@code map}. */
    public String server() {
        return server;
    }

    public String name() {
        return name;
    }

    /** Whether one statement can read tables of both. */
    public boolean isSameAs(Database other) {
        return kind.equals(other.kind) && server.equals(other.server) && name.equals(other.name);
    }

    RecordValue options() {
        return options;
    }

    Sources sources() {
        return sources;
    }

    /** Asks the catalog once in a run, however many partitions read the database. */
    <T> T remembered(Object subject, boolean withDetail, Work<T> work) {
        sources.observeLive();
        return sources.remembered(new Question(kind, server, name, subject, withDetail), () -> with(work));
    }

    /** Streams the rows of a statement that Millrace wrote, with a parameter for each question mark. */
    public Cursor<Lazy[]> query(String sql, List<Value> parameters) {
        return run(sql, parameters, true);
    }

    /** Streams the rows of an author's statement. If it has no parameters, a question mark is an operator. */
    ResultRows nativeQuery(String sql, List<Value> parameters) {
        return run(sql, parameters, !parameters.isEmpty());
    }

    private ResultRows run(String sql, List<Value> parameters, boolean prepared) {
        Connection connection = connect();
        try {
            Statement statement = prepared ? prepare(connection, sql, parameters) : connection.createStatement();
            statement.setFetchSize(FETCH_ROWS);
            statement.setQueryTimeout((int) Math.min(
                    Integer.MAX_VALUE,
                    timeout("CommandTimeout", COMMAND_TIMEOUT).toSeconds()));
            return new ResultRows(this, connection, statement, sql);
        } catch (SQLException | RuntimeException e) {
            ResultRows.drop(connection);
            throw e instanceof SQLException refused ? failure(refused) : (RuntimeException) e;
        }
    }

    /** The columns that a statement would give; empty if only running it can tell. */
    List<SqlColumn> describe(String sql, List<Value> parameters) {
        return !kind.describesStatements()
                ? List.of()
                : with(connection -> {
                    try (PreparedStatement statement = prepare(connection, sql, parameters)) {
                        ResultSetMetaData result = statement.getMetaData();
                        return result == null ? List.of() : SqlColumn.of(result, Map.of());
                    } catch (SQLException onlyRunningTells) {
                        return List.of();
                    }
                });
    }

    private <T> T with(Work<T> work) {
        try (Connection connection = connect()) {
            // A table that another session has locked makes even its description wait.
            Cancellation.Registration cancellable =
                    Evaluation.cancellation().onCancel(() -> ResultRows.drop(connection));
            try (cancellable) {
                return work.run(connection);
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, List<Value> parameters)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameter(parameters.get(i)));
        }
        return statement;
    }

    private static @Nullable Object parameter(Value value) {
        return switch (value.kind()) {
            case NULL -> null;
            case TEXT -> value.asText();
            case LOGICAL -> value.asLogical();
            case NUMBER -> {
                NumberValue number = value.asNumber();
                Object inexact = number.exact() == null ? (Object) number.doubleValue() : number.exact();
                yield number.isLong() ? (Object) number.longValue() : inexact;
            }
            case DATE -> ((DateValue) value).date();
            case TIME -> ((TimeValue) value).time();
            case DATETIME -> ((DateTimeValue) value).dateTime();
            case DATETIMEZONE -> ((DateTimeZoneValue) value).dateTime();
            case BINARY -> value.asBinary().bytes();
            default -> throw MError.expression("A query cannot take " + Literals.describe(value) + " as a parameter.");
        };
    }

    private Connection connect() {
        Evaluation.checkpoint();
        ResolvedServer actual = sources.server(server, name);
        if (!actual.address().instance().isEmpty() && !kind.hasInstances()) {
            throw HostAddress.invalid(actual.address().toString());
        }
        // Drivers count whole seconds, and take none for no limit.
        long seconds = Math.max(1, timeout("ConnectionTimeout", CONNECT_TIMEOUT).toSeconds());
        Properties properties = new Properties();
        properties.putAll(kind.properties(name, Duration.ofSeconds(seconds), options));
        properties.putAll(kind.properties(actual.tls()));
        if (actual.credential() instanceof Credential.Password password) {
            properties.setProperty("user", password.user());
            properties.setProperty("password", password.password());
        } else if (actual.credential() instanceof Credential.Token token
                && kind.tokenProperty().isPresent()) {
            properties.setProperty(kind.tokenProperty().get(), token.token());
        } else {
            throw new Fault(
                    Fault.Reason.DENIED,
                    "There is no user and password for the server " + server + ". Add them under credentials in "
                            + "workspace.yaml: \"" + server + "\": {user: NAME, password: \"${ENV_NAME}\"}");
        }
        try {
            Connection connection = kind.connect(driver(), kind.url(actual.address(), name), properties, actual.tls());
            try (Statement statement = connection.createStatement()) {
                for (String setting : kind.sessionSettings()) {
                    statement.execute(setting);
                }
                connection.setReadOnly(true);
                connection.setAutoCommit(false);
                return connection;
            } catch (SQLException e) {
                ResultRows.drop(connection);
                throw e;
            }
        } catch (SQLException e) {
            MashupException failure = failure(e);
            throw failure instanceof Fault ? failure : fault(Fault.Reason.DEFINITION, e, "Check the database's name.");
        }
    }

    /** Loads this one driver, where DriverManager would load every driver there is. */
    private Driver driver() {
        try {
            return Class.forName(kind.driverClass(), true, kind.getClass().getClassLoader())
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new Fault(
                    Fault.Reason.UNSUPPORTED,
                    "The JDBC driver " + kind.driverClass() + " cannot be loaded. Put its jars among the plug-ins.",
                    e);
        }
    }

    private Duration timeout(String option, Duration otherwise) {
        Value given = options.getOrNull(option);
        return given.isNull()
                ? otherwise
                : given.as(DurationValue.class, Kind.DURATION).duration();
    }

    /** Only a statement that the server finds wrong is an M error. */
    MashupException failure(SQLException cause) {
        Evaluation.checkpoint();
        String state = Objects.requireNonNullElse(cause.getSQLState(), "");
        Fault.Reason own = kind.reasonOf(cause).orElse(null);
        if (state.startsWith("28") || state.equals("42501") || own == Fault.Reason.DENIED) {
            return fault(Fault.Reason.DENIED, cause, "Check credentials in workspace.yaml, and that user's rights.");
        }
        if (cause instanceof SQLTimeoutException || state.equals("57014")) {
            return fault(Fault.Reason.TIMED_OUT, cause, "Try again later, or raise the CommandTimeout option.");
        }
        if (own == Fault.Reason.DATA) {
            return fault(Fault.Reason.DATA, cause, "Correct the query, or what the server names.");
        }
        if (state.isEmpty() || own == Fault.Reason.TRANSIENT || state.matches("(08|40|53|55|57|58|70|HY|XX).*")) {
            return fault(Fault.Reason.TRANSIENT, cause, "Check that the server is up, and its address or map entry.");
        }
        return MError.of("DataSource.Error", said(cause), TextValue.of(server + "/" + name));
    }

    Fault fault(Fault.Reason reason, SQLException cause, String advice) {
        return new Fault(reason, said(cause) + " " + advice, cause);
    }

    private String said(SQLException cause) {
        String message = String.valueOf(cause.getMessage()).strip().replaceAll("\\s+", " ");
        return "The database " + server + "/" + name + " failed: " + message + (message.endsWith(".") ? "" : ".");
    }
}
