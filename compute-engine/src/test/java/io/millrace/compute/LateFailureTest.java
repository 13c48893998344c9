package io.millrace.compute;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that fails after it has given rows must never look like one that ended. */
class LateFailureTest {
    @TempDir
    Path folder;

    /** With the lesser memory, DuckDB has one thread. */
    @ParameterizedTest
    @ValueSource(longs = {200_000_000, 2_000_000_000})
    void aFileThatIsDamagedNearItsEndFailsTheEntity(long memoryBytes) throws SQLException, IOException {
        damageLastRows(folder.resolve("late.parquet"));
        try (Bench bench = new Bench(folder).within(memoryBytes)) {
            String query = """
                    let Kept = Table.SelectRows(Parquet.Document(File.Contents("late.parquet")), each [n] >= 0)
                    in #table({"rows"}, {{List.Accumulate(Table.ToRows(Kept), 0, (count, row) => count + 1)}})
                    """;
            for (int attempt = 0; attempt < 5; attempt++) {
                Bench.Outcome outcome = bench.on(EngineChoice.DUCKDB, query);
                assertThat(outcome.failure()).as(outcome.rows().toString()).contains("late.parquet is damaged");
            }
        }
    }

    private static void damageLastRows(Path file) throws SQLException, IOException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duckDb.createStatement()) {
            sql.execute("COPY (FROM range(400000) r(n)) TO '" + file + "'");
            try (ResultSet last =
                            sql.executeQuery("SELECT max(data_page_offset) FROM parquet_metadata('" + file + "')");
                    RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
                last.next();
                bytes.seek(last.getLong(1));
                bytes.write(new byte[100]);
            }
        }
    }
}
