package io.millrace.app.sql;

import static io.millrace.app.sql.Sales.rows;
import static io.millrace.app.sql.Sales.stateOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.app.http.OnServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest extends OnServer {
    @Test
    void pgJdbcListsAndDescribesTables() throws SQLException {
        for (String form : List.of("prepareThreshold=0", "prepareThreshold=-1")) {
            try (Connection connection = Sales.connect(form)) {
                DatabaseMetaData about = connection.getMetaData();
                assertThat(rows(about.getSchemas(), "TABLE_SCHEM"))
                        .containsExactly("information_schema", "pg_catalog", "public");
                assertThat(rows(about.getTables(null, "%", "%", new String[] {"TABLE"}), "TABLE_CAT", "TABLE_NAME"))
                        .containsExactly(Sales.WORKSPACE + "|Numbers", Sales.WORKSPACE + "|sales");
                assertThat(rows(about.getColumns(null, "public", "sales", "%"), "COLUMN_NAME", "TYPE_NAME"))
                        .containsExactly(
                                "id|int8",
                                "name|text",
                                "amount|numeric",
                                "x|float8",
                                "ok|bool",
                                "d|date",
                                "t|time",
                                "ts|timestamp",
                                "tz|timestamptz",
                                "span|interval",
                                "bin|bytea");
                assertThat(rows(about.getColumns(null, "public", "sales", "amount"), "COLUMN_SIZE", "DECIMAL_DIGITS"))
                        .containsExactly("19|4");
                assertThat(rows(about.getImportedKeys(null, "public", "sales"))).isEmpty();
                assertThat(rows(about.getTypeInfo(), "TYPE_NAME")).contains("int8", "numeric");
                assertThat(about.getSQLKeywords()).isNotEmpty();
            }
        }
    }

    @Test
    void aKeyIsInTheCatalog() throws SQLException {
        try (Connection connection = Sales.connect()) {
            DatabaseMetaData about = connection.getMetaData();
            assertThat(rows(about.getPrimaryKeys(null, "public", "sales"), "COLUMN_NAME", "KEY_SEQ", "PK_NAME"))
                    .containsExactly("id|1|sales_pkey");
            assertThat(rows(about.getIndexInfo(null, "public", "sales", false, true), "INDEX_NAME", "COLUMN_NAME"))
                    .containsExactly("sales_pkey|id");
            assertThat(rows(connection, "select TABLE_NAME, COLUMN_NAME from INFORMATION_SCHEMA.key_column_usage"))
                    .containsExactly("sales|id");
        }
    }

    @Test
    void aUserSeesOnlyItsOwnWorkspaces() throws SQLException {
        workspace.dataflow("Own", "shared Secret = #table({\"A\"}, {{1}});").refresh("Own");
        member("Viewer");
        String name = "viewer@" + workspace.name;
        admin.patch("/api/users/" + name, Map.of("password", "a long password")).is(200);
        try (Connection other = Sales.connect();
                Connection own = server.sqlAs(name, "a long password", workspace.name)) {
            assertThat(rows(other, "select tablename from pg_tables order by 1"))
                    .containsExactly("Numbers", "sales");
            assertThat(rows(own, "select schemaname, relname, n_live_tup from pg_stat_user_tables"))
                    .containsExactly("Own|Secret|1");
            assertThat(rows(own, "select datname, current_user from pg_database"))
                    .containsExactly(workspace.name + "|" + name);
        }
    }

    @Test
    void columnsHavePostgresLabels() throws SQLException {
        try (Connection connection = Sales.connect();
                Statement statement = connection.createStatement()) {
            ResultSetMetaData shape = statement
                    .executeQuery(
                            "select TYPNAME, oid as ID, 1 as \"Id\", format_type(oid, -1), 1 + 1, current_schema() from pg_type")
                    .getMetaData();
            List<String> labels = new ArrayList<>();
            for (int i = 1; i <= shape.getColumnCount(); i++) {
                labels.add(shape.getColumnLabel(i));
            }
            assertThat(labels).containsExactly("typname", "id", "Id", "format_type", "?column?", "current_schema");
        }
    }

    @Test
    void aQueryOnItReachesNoFileAndChangesNothing(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("own.csv"), "a\n1\n");
        try (Connection connection = Sales.connect()) {
            assertThat(stateOf(connection, "select * from pg_type, read_csv('" + file + "')"))
                    .isEqualTo("42883");
            assertThatThrownBy(() -> rows(connection, "select * from pg_type, '" + file + "'"))
                    .hasMessageContaining("disabled");
            assertThat(stateOf(connection, "select * from pg_type, \"Enable_Logging\"()"))
                    .isEqualTo("42883");
            assertThat(stateOf(connection, "with t as (select 1 from pg_type) delete from raw_type"))
                    .isEqualTo("25006");
        }
    }

    @Test
    void aFailureAfterTheFirstRowsIsTold() throws SQLException {
        try (Connection connection = Sales.connect()) {
            assertThatThrownBy(
                            () -> rows(
                                    connection,
                                    "select cast(case when i = 400000 then 'late' else '1' end as bigint) + (select count(*) from pg_type) from generate_series(1, 500000) i"))
                    .hasMessageContaining("late");
            assertThat(rows(connection, "select typname from pg_type where oid = 20"))
                    .containsExactly("int8");
        }
    }

    @Test
    @Tag("servers")
    void aQueryOnItIsHeldToItsMemoryAndTime() throws SQLException {
        try (Connection connection = Sales.connect()) {
            assertThat(stateOf(connection, "select max(length(lpad(typname, 200000000, 'x'))) from pg_type"))
                    .isEqualTo("53200");
            assertThat(stateOf(connection, "select i from pg_type, generate_series(1, 1000000) i"))
                    .isEqualTo("54000");
            rows(connection, "set statement_timeout = '1s'");
            assertThat(stateOf(connection, "select max(i) from pg_type, generate_series(1, 100000000000000) i"))
                    .isEqualTo("57014");
            rows(connection, "reset statement_timeout");
            assertThat(rows(connection, "select typname from pg_type where oid = 20"))
                    .containsExactly("int8");
        }
    }
}
