package io.millrace.connectors.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.servers.DatabaseServer;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class MariaDbTest extends DatabaseContract {
    private static DatabaseServer server;

    @BeforeAll
    static void start() throws Exception {
        server = DatabaseServer.mariaDb();
        server.execute("CREATE DATABASE shop CHARACTER SET utf8mb4;" + TABLES + """
                CREATE TABLE shop.kinds (b boolean, u bigint unsigned, y year, at datetime(3), x blob, t time);
                INSERT INTO shop.kinds VALUES (1, 18446744073709551615, 2024, '2024-03-31 02:30:00.5', 'hi', '99:00');
                CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'reader-secret';
                CREATE TABLE test.lands (code varchar(2) PRIMARY KEY, share float, founded date);
                CREATE TABLE test.towns (land varchar(2), FOREIGN KEY (land) REFERENCES test.lands (code));
                INSERT INTO test.lands VALUES ('NO', 1234567, '0000-00-00');
                INSERT INTO test.towns VALUES ('no'), ('NO');
                GRANT SELECT ON test.* TO reader@'127.0.0.1';
                GRANT SELECT, DELETE ON shop.customers TO reader@'127.0.0.1';
                GRANT SELECT, DELETE ON shop.orders TO reader@'127.0.0.1';
                GRANT SELECT ON shop.names TO reader@'127.0.0.1';
                GRANT SELECT ON shop.kinds TO reader@'127.0.0.1'""");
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
        return "MySQL.Database(\"sql.example\", \"shop\"";
    }

    @Override
    String slowStatement() {
        return "SELECT id FROM shop.orders WHERE SLEEP(600) = 0";
    }

    @Override
    String busySessions() {
        return "SELECT count(*) FROM information_schema.processlist WHERE user = 'reader' AND state IN ('User sleep', 'Waiting for table metadata lock')";
    }

    @Override
    String lockStatement() {
        return "LOCK TABLES shop.orders WRITE";
    }

    @Test
    void keysMatchAsTheirCollationSays() {
        assertThat(json("List.Transform(Db{[Item = \"towns\"]}[Data][test.lands], each [code])"))
                .isEqualTo("['NO','NO']");
        assertThat(json("Table.RowCount(Db{[Item = \"lands\"]}[Data]{0}[test.towns])"))
                .isEqualTo("2");
        assertThat(Evaluation.run(() -> table("towns").sqlColumns().get(0).collation()))
                .isEqualTo(new ColumnCollation("utf8mb4_general_ci", false));
    }

    @Test
    void floatsKeepTheirDigitsAndTheZeroDateIsNull() {
        assertThat(json("Db{[Item = \"lands\"]}[Data]{0}[[share], [founded]]"))
                .isEqualTo("{'share':1234567,'founded':null}");
    }

    @Test
    void otherDatabasesAreListedUnlessOneIsAskedFor() {
        assertThat(json("List.Distinct(Db[Schema])")).isEqualTo("['shop','test']");
        assertThat(json("List.Distinct(" + call() + ", [ReturnSingleDatabase = true])[Schema])"))
                .isEqualTo("['shop']");
    }

    @Test
    void everyKindOfValueIsReadOrIsAnErrorInItsCell() {
        assertThat(json("Table.ToRows(Table.ReplaceErrorValues(T(\"kinds\"), {\"t\", \"error\"}))"))
                .isEqualTo("[[true,18446744073709551615,2024,'2024-03-31T02:30:00.5','aGk=','error']]");
    }

    @Test
    void aProcedureRunsOnceForItsColumnsAndItsRows() throws Exception {
        server.execute("""
                CREATE PROCEDURE shop.pick(debug int)
                IF debug = 1 THEN SELECT 'x' AS trace; ELSE SELECT 7 AS total; END IF""");
        server.execute("GRANT EXECUTE ON PROCEDURE shop.pick TO reader@'127.0.0.1'");
        String calls = "SELECT variable_value FROM information_schema.global_status"
                + " WHERE variable_name = 'COM_CALL_PROCEDURE'";
        long before = server.number(calls);
        assertThat(json("Value.NativeQuery(Db, \"CALL shop.pick(@Debug)\", [debug = 0])"))
                .isEqualTo("[{'total':7}]");
        assertThat(server.number(calls) - before).isOne();
    }

    @Test
    void aMixOfCollationsIsNotTakenForABusyServer() {
        assertFault(
                Fault.Reason.DATA,
                "Illegal mix of collations",
                () -> json(
                        "Value.NativeQuery(Db, \"SELECT 'a' COLLATE utf8mb4_bin = 'a' COLLATE utf8mb4_general_ci\")"));
    }

    @Nested
    class ThroughAJdbcAddress extends JdbcContract {
        @Override
        String address() {
            return "jdbc:mariadb://" + server.address() + "/shop";
        }

        @Override
        String catalog() {
            return "shop";
        }
    }

    @Test
    void theTimeOutDoesNotCoverTheReadingOfTheRows() {
        assertThat(
                        json(
                                "List.Count(" + call()
                                        + ", [CommandTimeout = #duration(0, 0, 0, 2), Query = \"SELECT seq, REPEAT('x', 100) AS x, SLEEP(IF(seq = 25000, 3, 0)) AS s FROM test.seq_1_to_25000\"])[s])"))
                .isEqualTo("25000");
    }
}
