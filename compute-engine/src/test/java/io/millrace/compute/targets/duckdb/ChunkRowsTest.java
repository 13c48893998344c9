package io.millrace.compute.targets.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.compute.spool.Scratch;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Cursor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalTime;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChunkRowsTest {
    private Scratch scratch;
    private DuckDb duckDb;
    private Connection connection;

    @BeforeEach
    void open(@TempDir Path folder) {
        scratch = new Scratch(folder.resolve("scratch"));
        duckDb = new DuckDb(scratch, List.of(), 1L << 30);
        connection = duckDb.connect(List.of());
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
        duckDb.close();
        scratch.close();
    }

    private Cursor<Object[]> rows(String sql) {
        return ChunkRows.of(connection, sql, new Cancellation(), column -> UnaryOperator.identity());
    }

    /** Which of DuckDB's threads meets the failure is left to chance, so it is tried often. */
    @Test
    void aFailureAfterTheFirstRowsKeepsItsReason() {
        for (int attempt = 0; attempt < 200; attempt++) {
            assertThatThrownBy(() -> rows("SELECT if(n = 200000, error('late'), n) FROM range(300000) r(n)")
                            .count())
                    .hasMessageContaining("late");
        }
    }

    @Test
    void typesWithNoVectorComeWholeAndInOrder() {
        List<Object[]> rows = rows("""
                WITH t AS (FROM range(300000) r(n))
                SELECT n AS a, TIME '01:02:03.000004' AS a, '\\x00\\xFF'::BLOB, ''::BLOB, INTERVAL 2 DAYS, NULL::TIME
                FROM t ORDER BY n DESC
                """).toList();
        assertThat(rows.get(0))
                .containsExactly(299999L, LocalTime.of(1, 2, 3, 4000), new byte[] {0, -1}, new byte[0], "2 days", null);
        assertThat(rows.stream().map(row -> row[0]).toList())
                .isEqualTo(
                        LongStream.range(0, 300000).map(n -> 299999 - n).boxed().toList());
    }
}
