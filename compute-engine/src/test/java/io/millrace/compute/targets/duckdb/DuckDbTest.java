package io.millrace.compute.targets.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.compute.spool.Scratch;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbTest {
    @TempDir
    Path folder;

    private static String ask(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }

    private static String limit(Connection connection) throws SQLException {
        return ask(connection, "SELECT current_setting('memory_limit')");
    }

    @Test
    void instancesThatWorkTogetherShareTheLimitAndStayLocked() throws SQLException {
        try (Scratch scratch = new Scratch(folder.resolve("scratch"));
                DuckDb duckDb = new DuckDb(scratch, List.of(), 300L << 20)) {
            Connection first = duckDb.connect(List.of(folder.resolve("a/1.csv")));
            assertThat(limit(first)).isEqualTo("300.0 MiB");
            Connection second = duckDb.connect(List.of(folder.resolve("b/1.csv")));
            try (Connection third = duckDb.connect(List.of(folder.resolve("c/1.csv")))) {
                assertThat(List.of(limit(first), limit(second), limit(third))).containsOnly("100.0 MiB");
                first.close();
                second.close();
                duckDb.inTurn(List.of(), () -> true);
                assertThat(limit(third)).isEqualTo("300.0 MiB");
                assertThatThrownBy(() -> ask(third, "SET enable_external_access = true"))
                        .hasMessageContaining("locked");
            }
        }
    }
}
