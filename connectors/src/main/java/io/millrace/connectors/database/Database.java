package io.millrace.connectors.database;

import io.millrace.connectors.database.kinds.AnyDriver;
import io.millrace.mashup.plugin.DatabaseKind;
import io.millrace.mashup.source.HostAddress;
import io.millrace.mashup.source.JdbcAddress;
import io.millrace.mashup.source.ResolvedServer;
import io.millrace.mashup.source.Sources;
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
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TimeValue;
import io.millrace.mashup.value.Value;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A database that a query names. Each read has a read-only transaction of its own, which is never committed. */
public final class Database {
    private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(10);

    /** @param withDetail whether relationships, or tables of other databases, were asked for */
    private record Question(DatabaseKind kind, String server, String name, Object subject, boolean withDetail) {}

    /** What a connection was opened for. */
    private record Use(DatabaseKind kind, ResolvedServer actual, Map<String, String> properties, boolean readOnly) {}

    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final DatabaseKind named;
    private final @Nullable JdbcAddress jdbc;
    private final DatabaseKind driven;
    private final String server;
    private final String name;
    private final RecordValue options;
    private final Sources sources;

    /** @param named the kind that the M names. A JDBC address may lead to another */
    Database(DatabaseKind named, String server, String name, RecordValue options, Sources sources) {
        this(
                named,
                server,
                name,
                options,
                sources,
                sources.serverEntry(server, name).orElse(""));
        if (jdbc == null && JdbcAddress.is(server)) {
            throw HostAddress.invalid(new JdbcAddress(server).toString());
        }
    }

    private Database(
            DatabaseKind named, String server, String name, RecordValue options, Sources sources, String target) {
        this.named = named;
        this.jdbc = JdbcAddress.is(target) ? new JdbcAddress(target) : null;
        this.driven = jdbc == null ? named : Drivers.kindOf(jdbc);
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

    /** A database that settings name, which unlike M may give a JDBC address. */
    public static Database at(DatabaseKind named, String server, String name, Sources sources) {
        return new Database(
                named,
                server,
                name,
                RecordValue.EMPTY,
                sources,
                sources.serverEntry(server, name).orElse(server));
    }

    /** Where it is after {@code map}, with no secret. It has been checked against the grants. */
    public String address() {
        ResolvedServer actual = sources.server(server, name);
        String place = actual.jdbc() == null
                ? String.valueOf(actual.address())
                : actual.jdbc().withDatabase();
        return place + (actual.database().isEmpty() ? "" : "/" + actual.database());
    }

    /** Works on a connection that may write. What the work does not commit is undone, and every failure is a fault. */
    public <T> T write(Work<T> work) {
        Connection connection = connect(use(false));
        StatementGuard guard = new StatementGuard(driven, connection, null);
        try (guard) {
            T result = work.run(connection);
            connection.rollback();
            connection.close();
            return result;
        } catch (SQLException e) {
            throw errors().uncatchable(e, Fault.Reason.DATA, "Correct the table or the rows.");
        } finally {
            Connections.drop(connection);
        }
    }

    /** The kind that it is after {@code map}. */
    public DatabaseKind kind() {
        return driven instanceof AnyDriver any
                ? remembered("driver", false, connection -> any.describedBy(connection.getMetaData()))
                : driven;
    }

    /** How the M knows a table, in navigation tables and relationship columns. */
    String shown(TableName table) {
        return table.schema().isEmpty() ? table.item() : named.displayName(table.schema(), table.item());
    }

    /** Another database of the same server. */
    Database other(String database) {
        return new Database(named, server, database, options, sources);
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
        return named.equals(other.named) && server.equals(other.server) && name.equals(other.name);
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
        return sources.remembered(new Question(named, server, name, subject, withDetail), () -> with(work));
    }

    /** Streams the rows of a statement that Millrace wrote, with a parameter for each question mark. */
    public Cursor<Lazy[]> query(String sql, List<Value> parameters) {
        return run(sql, parameters, !(driven instanceof AnyDriver), true);
    }

    /** Streams the rows of an author's statement. If it has no parameters, a question mark is an operator. */
    ResultRows nativeQuery(String sql, List<Value> parameters) {
        return run(sql, parameters, !parameters.isEmpty(), false);
    }

    /** @param own whether Millrace wrote it. An author's statement may change its session */
    private ResultRows run(String sql, List<Value> parameters, boolean prepared, boolean own) {
        Use use = use(true);
        Connection connection = connect(use);
        try {
            Statement statement = prepared ? prepare(connection, sql, parameters) : connection.createStatement();
            statement.setFetchSize(ResultRows.fetchSize());
            return new ResultRows(
                    this,
                    connection,
                    statement,
                    prepared ? null : sql,
                    commandTimeout(),
                    own ? done -> handOn(use, done) : Connections::close);
        } catch (SQLException | RuntimeException e) {
            Connections.drop(connection);
            throw e instanceof SQLException refused ? errors().of(refused) : (RuntimeException) e;
        }
    }

    /** The columns that a statement would give; empty if only running it can tell. */
    List<SqlColumn> describe(String sql, List<Value> parameters) {
        return !driven.describesStatements()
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

    /** A table that another session has locked makes even its description wait. */
    private <T> T with(Work<T> work) {
        try (Connection connection = connect(use(true));
                StatementGuard guard = new StatementGuard(driven, connection, null)) {
            return guard.within(commandTimeout(), work);
        } catch (SQLException e) {
            throw errors().of(e);
        }
    }

    static PreparedStatement prepare(Connection connection, String sql, List<Value> parameters) throws SQLException {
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

    /** The grants are checked for each, also if a connection is at hand. */
    private Use use(boolean readOnly) {
        Evaluation.checkpoint();
        return new Use(driven, sources.server(server, name), driven.properties(name, Duration.ZERO, options), readOnly);
    }

    private Optional<IdleConnections> idle() {
        return sources.untilClosed(IdleConnections.class, IdleConnections::new);
    }

    /** What an unknown driver keeps in a session is not known. */
    private void handOn(Use use, Connection connection) {
        Optional<IdleConnections> idle = driven instanceof AnyDriver ? Optional.empty() : idle();
        try {
            connection.rollback();
            idle.ifPresentOrElse(others -> others.keep(use, connection), () -> Connections.close(connection));
        } catch (SQLException noTransactions) {
            Connections.drop(connection);
        }
    }

    private Connection connect(Use use) {
        return idle().flatMap(idle -> idle.take(use)).orElseGet(() -> open(use));
    }

    private Connection open(Use use) {
        try {
            return new Connections(driven, shownServer(), use.actual(), options)
                    .open(timeout("ConnectionTimeout", driven.connectTimeout()), use.readOnly());
        } catch (SQLException e) {
            throw errors().uncatchable(e, Fault.Reason.DEFINITION, "Check the database's name.");
        }
    }

    private String shownServer() {
        return JdbcAddress.is(server) ? new JdbcAddress(server).toString() : server;
    }

    private Duration commandTimeout() {
        return timeout("CommandTimeout", COMMAND_TIMEOUT);
    }

    private Duration timeout(String option, Duration otherwise) {
        Value given = options.getOrNull(option);
        return given.isNull()
                ? otherwise
                : given.as(DurationValue.class, Kind.DURATION).duration();
    }

    DatabaseErrors errors() {
        return new DatabaseErrors(driven, shownServer() + (name.isEmpty() ? "" : "/" + name), jdbc);
    }
}
