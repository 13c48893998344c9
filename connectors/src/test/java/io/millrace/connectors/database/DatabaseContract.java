package io.millrace.connectors.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.connectors.servers.DatabaseServer;
import io.millrace.mashup.Queries;
import io.millrace.mashup.source.Credential;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every database connector does, checked against a real server. Subclasses start one and fill it. */
@Tag("servers")
@Timeout(60)
abstract class DatabaseContract {
    static final String TABLES = """
            CREATE TABLE shop.customers (id int PRIMARY KEY, name varchar(20));
            CREATE TABLE shop.orders (id bigint PRIMARY KEY, customer int, amount decimal(19, 4), day date,
                FOREIGN KEY (customer) REFERENCES shop.customers (id));
            CREATE TABLE shop.secrets (id int);
            CREATE VIEW shop.names AS SELECT name FROM shop.customers;
            INSERT INTO shop.customers VALUES (1, 'Åsa'), (2, '日本');
            INSERT INTO shop.orders VALUES (1, 1, 0.1, '2024-02-29'), (2, NULL, NULL, NULL),
                (9007199254740993, 1, 922337203685477.5807, '0001-01-01');
            """;

    abstract DatabaseServer server();

    /** A statement that takes ten minutes. */
    abstract String slowStatement();

    /** A query that counts the sessions of the user reader that sleep or wait for a lock. */
    abstract String busySessions();

    /** A statement that keeps others from reading shop.orders. */
    abstract String lockStatement();

    /** The call of the connector for the server named sql.example, without its closing bracket. */
    abstract String call();

    Sources sources(String user) {
        return new WorkspaceSources(
                Path.of("."),
                Map.of("sql.example", server().address() + "?tls=off"),
                Map.of("sql.example", () -> new Credential.Password(user, "reader-secret")));
    }

    String json(Sources sources, String query) {
        return Queries.json(
                sources,
                "let Db = " + call() + "), T = (name) => Db{[Schema = \"shop\", Item = name]}[Data] in " + query);
    }

    String json(String query) {
        return json(sources("reader").allowingNativeQueries(), query);
    }

    void assertFault(Fault.Reason reason, String message, Runnable work) {
        assertThatThrownBy(work::run)
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.reason()).isEqualTo(reason))
                .hasMessageContaining(message);
    }

    @Test
    void tablesAndViewsAreListedFlatOrBySchema() {
        assertThat(json("Db{[Name = \"shop.names\"]}[Kind]")).isEqualTo("'View'");
        assertThat(json(call() + ", [HierarchicalNavigation = true]){[Name = \"shop\", Kind = \"Schema\"]}[Data]"
                        + "{[Name = \"customers\", Kind = \"Table\"]}[Data][id]"))
                .isEqualTo("[1,2]");
    }

    @Test
    void valuesKeepAllTheirDigitsAndTablesTheirKeys() {
        assertThat(json("Table.ToRows(Table.Sort(T(\"orders\")[[id], [amount], [day]], \"id\"))"))
                .isEqualTo("[[1,0.1,'2024-02-29'],[2,null,null],[9007199254740993,922337203685477.5807,'0001-01-01']]");
        assertThat(json("{Table.Keys(T(\"orders\")), Table.RowCount(T(\"orders\")), T(\"names\")[name]}"))
                .isEqualTo("[[{'Columns':['id'],'Primary':true}],3,['\\u00c5sa','\\u65e5\\u672c']]");
    }

    @Test
    void foreignKeysAreColumnsThatExpandBothWays() {
        assertThat(
                        json(
                                "Table.Sort(Table.ExpandRecordColumn(T(\"orders\"), \"shop.customers\", {\"id\"}, {\"c\"}), \"id\")[c]"))
                .isEqualTo("[1,null,1]");
        assertThat(json("List.Transform(T(\"customers\")[shop.orders], Table.RowCount)"))
                .isEqualTo("[2,0]");
        assertThat(json("Table.ColumnNames(" + call()
                        + ", [CreateNavigationProperties = false]){[Item = \"customers\"]}[Data])"))
                .isEqualTo("['id','name']");
    }

    @Test
    void nativeQueriesNeedPermissionAndBindTheirParameters() {
        String query = "Value.NativeQuery(Db, \"SELECT id, '@n' AS t FROM shop.customers WHERE name = @n OR id = @i\", "
                + "[n = \"x' OR '1' = '1\", i = 2])";
        assertThat(json(query)).isEqualTo("[{'id':2,'t':'@n'}]");
        assertThat(json(call() + ", [Query = \"SELECT count(*) AS n FROM shop.orders\"])"))
                .isEqualTo("[{'n':3}]");
        assertFault(Fault.Reason.DENIED, "allowNativeQueries", () -> json(sources("reader"), "try " + query));
    }

    @Test
    void aNativeQueryCannotWrite() {
        assertThat(json("(try Value.NativeQuery(Db, \"DELETE FROM shop.orders RETURNING id\"){0})[HasError]"))
                .isEqualTo("true");
        assertThat(json("Table.RowCount(T(\"orders\"))")).isEqualTo("3");
    }

    @Test
    void tryCatchesWrongSqlButNoRefusal() {
        assertThat(json("(try Value.NativeQuery(Db, \"SELECT nothing FROM shop.orders\"))[Error][Reason]"))
                .isEqualTo("'DataSource.Error'");
        assertFault(
                Fault.Reason.DENIED,
                "rights",
                () -> json("try Value.NativeQuery(Db, \"SELECT * FROM shop.secrets\"){0}?"));
        assertFault(Fault.Reason.DENIED, "credentials", () -> json(sources("stranger"), "try Db{0}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"wrong-secret", ""})
    void aWrongPasswordIsRefusedAndNeverShown(String password) {
        Sources wrong = new WorkspaceSources(
                Path.of("."), Map.of(), Map.of(server().address(), () -> new Credential.Password("reader", password)));
        assertThatThrownBy(() -> Queries.json(wrong, call().replace("sql.example", server().address()) + "){0}"))
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.reason()).isEqualTo(Fault.Reason.DENIED))
                .satisfies(fault -> assertThat(Throwables.getStackTrace(fault)).doesNotContain("wrong-secret"));
    }

    @Test
    void requiredEncryptionIsNeverGivenUp() {
        Sources encrypted = new WorkspaceSources(
                Path.of("."),
                Map.of("sql.example", server().address() + "?tls=trust"),
                Map.of("sql.example", () -> new Credential.Password("reader", "reader-secret")));
        assertThatThrownBy(() -> json(encrypted, "Db{0}"))
                .isInstanceOf(Fault.class)
                .hasMessageFindingMatch("(?i)ssl");
    }

    @Test
    void aSlowQueryTimesOut() {
        assertFault(
                Fault.Reason.TIMED_OUT,
                "CommandTimeout",
                () -> json(
                        call() + ", [Query = \"" + slowStatement() + "\", CommandTimeout = #duration(0, 0, 0, 1)])"));
    }

    @Test
    void cancellingStopsTheStatementOnTheServer() throws Exception {
        assertCancels(slowStatement());
    }

    @Test
    void aWaitForALockedTableCanBeCancelledAndTimesOut() throws Exception {
        DatabaseTable orders = table("orders");
        try (Connection other = server().connect();
                Statement lock = other.createStatement()) {
            other.setAutoCommit(false);
            lock.execute(lockStatement());

            assertCancels(orders::columns);
            assertCancels(() -> orders.database()
                    .write(connection -> connection.createStatement().execute("DELETE FROM shop.orders WHERE id = 0")));
            assertFault(
                    Fault.Reason.TIMED_OUT,
                    "CommandTimeout",
                    () -> json(call() + ", [CommandTimeout = #duration(0, 0, 0, 1)]){[Item = \"orders\"]}[Data]"));
            awaitBusySessions(0);
        }
    }

    void assertCancels(String sql) throws Exception {
        assertCancels(() -> table("orders").database().query(sql, List.of()).count());
    }

    private void assertCancels(Supplier<Object> work) throws Exception {
        Cancellation cancellation = new Cancellation();
        CompletableFuture<Object> reading = CompletableFuture.supplyAsync(() -> Evaluation.run(cancellation, work));
        awaitBusySessions(1);
        cancellation.cancel();
        assertThatThrownBy(reading::join)
                .cause()
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.reason()).isEqualTo(Fault.Reason.CANCELLED));
        awaitBusySessions(0);
    }

    CompletableFuture<Long> read(Cancellation cancellation, String sql) {
        return CompletableFuture.supplyAsync(() -> Evaluation.run(
                cancellation,
                () -> table("orders").database().query(sql, List.of()).count()));
    }

    void awaitBusySessions(long count) throws Exception {
        while (server().number(busySessions()) != count) {
            Thread.sleep(20);
        }
    }

    DatabaseTable table(String name) {
        return (DatabaseTable) Queries.value(sources("reader"), call() + "){[Item = \"" + name + "\"]}[Data]");
    }

    @Test
    void aQueryBindsDates() {
        String found = Evaluation.run(() -> {
            DatabaseTable orders = table("orders");
            return orders.database()
                    .query(
                            "SELECT id FROM "
                                    + orders.name().quoted(orders.database().kind()) + " WHERE day >= ?",
                            List.of(DateValue.of(LocalDate.of(2024, 1, 1))))
                    .map(row -> row[0].force())
                    .toList()
                    .toString();
        });
        assertThat(found).isEqualTo("[1]");
    }
}
