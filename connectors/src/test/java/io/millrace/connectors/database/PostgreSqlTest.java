package io.millrace.connectors.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.connectors.servers.DatabaseServer;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgreSqlTest extends DatabaseContract {
    private static DatabaseServer server;

    @BeforeAll
    static void start() throws Exception {
        server = DatabaseServer.postgres();
        server.execute("CREATE SCHEMA shop;" + TABLES + """
                CREATE TABLE shop.kinds (b boolean, r float8, t time, at timestamp, z timestamptz, x bytea, m money,
                    n numeric, u uuid, d date);
                INSERT INTO shop.kinds VALUES (true, 1.5, '10:30:00.25', '2024-03-31 02:30', '2024-01-01 12:00+02',
                    'hi', 1234.5, 'NaN', '00000000-0000-0000-0000-000000000001', 'infinity');
                CREATE VIEW shop.sessions AS SELECT pg_backend_pid() AS pid, current_setting('search_path') AS path,
                    (SELECT count(*) FROM shop.secrets) AS secrets;
                SET password_encryption = 'scram-sha-256';
                CREATE USER reader PASSWORD 'reader-secret'; GRANT USAGE ON SCHEMA shop TO reader;
                GRANT SELECT, DELETE ON shop.customers, shop.orders, shop.names, shop.kinds, shop.sessions TO reader;""");
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }

    @Override
    DatabaseServer server() {
        return server;
    }

    @Override
    String call() {
        return "PostgreSQL.Database(\"sql.example\", \"test\"";
    }

    @Test
    void everyKindOfValueIsReadOrIsAnErrorInItsCell() {
        assertThat(json("Table.ToRows(Table.ReplaceErrorValues(T(\"kinds\"), {\"d\", \"error\"}))"))
                .isEqualTo("[[true,1.5,'10:30:00.25','2024-03-31T02:30:00','2024-01-01T10:00:00Z','aGk=',1234.5,null,"
                        + "'00000000-0000-0000-0000-000000000001','error']]");
    }

    @Test
    void rowsStreamAndAFailureAmongThemIsNoMError() {
        String endless = "Value.NativeQuery(Db, \"SELECT 1 / (50000 - generate_series(1, 1000000000)) AS n\")";
        assertThat(json(endless + "{5}")).isEqualTo("{'n':0}");
        assertFault(Fault.Reason.DATA, "division by zero", () -> json("try List.Sum(" + endless + "[n])"));
    }

    @Override
    String slowStatement() {
        return "SELECT pg_sleep(600)";
    }

    @Override
    String busySessions() {
        return "SELECT count(*) FROM pg_stat_activity WHERE usename = 'reader' AND wait_event IN ('PgSleep', 'relation')";
    }

    @Override
    String lockStatement() {
        return "LOCK shop.orders";
    }

    @Test
    void cancellingStopsAStatementThatHasSentItsFirstRows() throws Exception {
        assertCancels("SELECT n, pg_sleep(CASE WHEN n > 15000 THEN 600 ELSE 0 END) FROM generate_series(1, 20000) n");
    }

    @Test
    void readsOfARunShareAConnectionButNoTransactionAndNothingThatAnAuthorSet() throws Exception {
        try (WorkspaceSources run = (WorkspaceSources) sources("reader")) {
            Sources sources = run.allowingNativeQueries();
            assertThat(
                            json(
                                    sources,
                                    "List.Count(List.Distinct(List.Transform({1..20}, each Table.Buffer(T(\"sessions\")){0}[pid]))) < 10"))
                    .isEqualTo("true");

            server.execute("INSERT INTO shop.secrets VALUES (1)");
            String session = "Table.ToRows(T(\"sessions\")[[path], [secrets]])";
            String expected = json(session);
            assertThat(json(sources, session)).isEqualTo(expected).endsWith(",1]]");
            json(sources, "Value.NativeQuery(Db, \"COMMIT; SET search_path = shop; SELECT 1 AS n\")");
            assertThat(json(sources, session)).isEqualTo(expected);
            server.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = 'reader'");
            assertThat(json(sources, session)).isEqualTo(expected);
        }
    }

    @Test
    void aLostConnectionIsWorthAnotherTry() throws Exception {
        CompletableFuture<Long> reading = read(new Cancellation(), slowStatement());
        awaitBusySessions(1);
        server.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'reader'");
        assertThatThrownBy(reading::join)
                .cause()
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.reason()).isEqualTo(Fault.Reason.TRANSIENT));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'NaN'::numeric                     | #nan
            '-Infinity'::numeric               | -#infinity
            'Infinity'::float8                 | #infinity
            0.1::float4                        | 0.10000000149011612
            '-1234.5'::money                   | -1234.5
            '1500-02-28 10:00'::timestamp      | #datetime(1500, 2, 28, 10, 0, 0)
            '2024-10-27 02:30+02'::timestamptz | #datetimezone(2024, 10, 27, 0, 30, 0, 0, 0)
            '24:00'::time                      | "error"
            '-infinity'::timestamp             | "error"
            'infinity'::timestamp              | "error"
            '10000-01-01'::timestamp           | "error"
            '1999-12-31 23:59:59.5'::timestamp | #datetime(1999, 12, 31, 23, 59, 59.5)
            '0001-01-01 BC'::date              | "error"
            ARRAY[1, 2]                        | "{1,2}"
            '1 day'::interval                  | "1 day"
            '[]'::jsonb ? 'a'                  | false
            NULL::int                          | null
            current_setting('TimeZone')        | "UTC"
            """)
    void aValueIsReadExactly(String sql, String expected) {
        String read = "(let T = Value.NativeQuery(Db, \"SELECT " + sql
                + " AS v\"), R = Table.Buffer(T){0} in try R[v] otherwise \"error\")";
        assertThat(json("let V = " + read + ", E = " + expected
                        + " in if V = E or (V <> V and E <> E) then true else {V}"))
                .isEqualTo("true");
    }

    @Test
    void textColumnsTellTheirCollation() {
        assertThat(Evaluation.run(() -> table("customers").sqlColumns()))
                .extracting(SqlColumn::collation)
                .containsExactly(null, new ColumnCollation("pg_catalog.\"default\"", true));
    }

    @Test
    void valuesReachTheServerApartFromTheStatementAndTheCatalogIsReadOnce() throws Exception {
        int before = server.statements().size();
        String customers = call() + "){[Item = \"customers\"]}[Data][id]";
        json("{" + customers + ", " + customers
                + ", Value.NativeQuery(Db, \"SELECT id FROM shop.customers WHERE name = ?\", {\"x\"})}");
        assertThat(server.statements().stream().skip(before))
                .contains("SELECT id FROM shop.customers WHERE name = $1 parameters: $1 = 'x'")
                .containsOnlyOnce("SELECT * FROM \"shop\".\"customers\" WHERE 1 = 0");
    }

    @Nested
    class ThroughAJdbcAddress extends JdbcContract {
        @Override
        String address() {
            return "jdbc:postgresql://" + server.address() + "/test";
        }

        @Override
        String catalog() {
            return "test";
        }
    }
}
