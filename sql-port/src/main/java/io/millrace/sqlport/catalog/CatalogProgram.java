package io.millrace.sqlport.catalog;

import com.sun.management.OperatingSystemMXBean;
import io.millrace.sqlport.wire.SqlState;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The process that runs queries on the catalog. They are users' own SQL, and DuckDB neither counts all the memory of one
 * nor can always interrupt it, so they run where the server can end them. This DuckDB has only names, and reaches no file.
 *
 * <p>A request is two lists: the rows of the "raw_" tables, each after its table's name, or none if they are as before;
 * and the query with the functions that it calls. The answer is an empty row or an error, the columns' names, their
 * types, and the rows.
 */
public final class CatalogProgram {
    static final int OUT_OF_MEMORY = 3;
    private static final long MOST_GROWTH = 384L << 20;
    private static final long LARGEST_ANSWER = 16L << 20;
    private static final int CELL_OVERHEAD = 16;
    private static final Path STATUS = Path.of("/proc/self/status");

    private final DuckDBConnection engine;
    private final Set<String> refused = new HashSet<>();
    private final Set<String> filled = new HashSet<>();
    private volatile boolean working;

    private CatalogProgram() throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                DuckDBDriver.JDBC_STREAM_RESULTS,
                "true",
                "autoinstall_known_extensions",
                "false",
                "autoload_known_extensions",
                "false",
                "memory_limit",
                "128MiB",
                "threads",
                "1"));
        this.engine = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        try (Statement statement = engine.createStatement()) {
            statement.execute(
                    "SET temp_directory = ''; SET integer_division = true; SET enable_external_access = false; SET lock_configuration = true");
            // Table functions can keep a log, in which one user would find another's queries.
            try (ResultSet names = statement.executeQuery(
                    "SELECT function_name FROM duckdb_functions() GROUP BY 1 HAVING bool_or(function_type LIKE 'table%')")) {
                while (names.next()) {
                    refused.add(names.getString(1));
                }
            }
            refused.removeAll(Set.of("generate_series", "unnest"));
            for (String script : CatalogSchema.scripts()) {
                statement.execute(script);
            }
        }
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        CatalogProgram program = new CatalogProgram();
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));
        long most = memory() + MOST_GROWTH;
        Thread watch = new Thread(() -> program.watch(most));
        watch.setDaemon(true);
        watch.start();
        Lines.write(out, List.of());
        // The input ends when the server does, however that ends.
        while (in.read() >= 0) {
            program.fill(Lines.read(in));
            List<String> request = Lines.read(in).get(0);
            program.working = true;
            List<List<@Nullable String>> answer = program.answer(request.get(0), request.subList(1, request.size()));
            program.working = false;
            Lines.write(out, answer);
        }
    }

    private void watch(long most) {
        ProcessHandle server = ProcessHandle.current().parent().orElseThrow();
        while (!working || (server.isAlive() && memory() < most)) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(working ? 10 : 50));
        }
        Runtime.getRuntime().halt(OUT_OF_MEMORY);
    }

    private static long memory() {
        try (Stream<String> lines = Files.lines(STATUS)) {
            return lines.filter(line -> line.startsWith("VmRSS:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                    .sum();
        } catch (IOException notLinux) {
            return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getCommittedVirtualMemorySize();
        }
    }

    private void fill(List<List<String>> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        try (Statement statement = engine.createStatement()) {
            for (String table : filled) {
                statement.execute("CREATE OR REPLACE TABLE " + table + " AS FROM " + table + " LIMIT 0");
            }
        }
        for (Map.Entry<String, List<List<String>>> table : rows.stream()
                .collect(Collectors.groupingBy(row -> "raw_" + row.get(0)))
                .entrySet()) {
            filled.add(table.getKey());
            try (DuckDBAppender appender = engine.createAppender("main", table.getKey())) {
                for (List<String> row : table.getValue()) {
                    appender.beginRow();
                    for (String cell : row.subList(1, row.size())) {
                        appender.append(cell);
                    }
                    appender.endRow();
                }
            }
        }
    }

    private List<List<@Nullable String>> answer(String sql, List<String> calls) {
        Optional<String> barred = calls.stream().filter(refused::contains).findFirst();
        if (barred.isPresent()) {
            return List.of(List.of(SqlState.NO_FUNCTION.name(), "There is no function " + barred.get() + "."));
        }
        try {
            return wholeAnswer(sql);
        } catch (SQLException e) {
            String reason = String.valueOf(e.getMessage())
                    .replaceFirst("(?s)^.*?\\nError: ", "")
                    .lines()
                    .findFirst()
                    .orElse("");
            return List.of(List.of(
                    SqlState.INVALID_QUERY.name(),
                    "The catalog cannot answer this query. " + reason.substring(0, Math.min(reason.length(), 300))));
        }
    }

    /** DuckDB's ResultSet ends without a word at a failure that follows the first rows. Only the transaction shows it. */
    private List<List<@Nullable String>> wholeAnswer(String sql) throws SQLException {
        List<List<@Nullable String>> answer;
        boolean failed;
        execute("BEGIN");
        try (Statement statement = engine.createStatement()) {
            answer = rows(statement.executeQuery(sql));
            failed = isAborted();
        } finally {
            execute("ROLLBACK");
        }
        if (failed) {
            // This gives no rows, so it is told the reason.
            execute("EXPLAIN ANALYZE " + sql);
            throw new SQLException("It failed after its first rows.");
        }
        return answer;
    }

    private boolean isAborted() {
        try {
            execute("SELECT 1");
            return false;
        } catch (SQLException aborted) {
            return true;
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = engine.createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<List<@Nullable String>> rows(ResultSet result) throws SQLException {
        ResultSetMetaData shape = result.getMetaData();
        List<@Nullable String> names = new ArrayList<>();
        List<@Nullable String> types = new ArrayList<>();
        for (int i = 1; i <= shape.getColumnCount(); i++) {
            names.add(shape.getColumnLabel(i));
            types.add(shape.getColumnTypeName(i));
        }
        List<List<@Nullable String>> answer = new ArrayList<>(List.of(List.of(), names, types));
        long size = 0;
        while (result.next()) {
            List<@Nullable String> row = new ArrayList<>();
            for (int i = 1; i <= names.size(); i++) {
                Object cell = result.getObject(i);
                String text = cell == null
                        ? null
                        : cell instanceof Array items ? array(items, names.get(i - 1)) : cell.toString();
                size += CELL_OVERHEAD + (text == null ? 0 : text.length());
                row.add(text);
            }
            if (size > LARGEST_ANSWER) {
                return List.of(
                        List.of(SqlState.LIMIT.name(), "An answer from the catalog has at most 16 MB. Ask for less."));
            }
            answer.add(row);
        }
        return answer;
    }

    /** An index's columns are an int2vector in PostgreSQL, which has a form of its own. */
    private static String array(Array items, @Nullable String column) throws SQLException {
        Stream<String> texts = Stream.of((Object[]) items.getArray())
                .map(item -> item == null
                        ? "NULL"
                        : item.toString().matches("[\\w.$-]+")
                                ? item.toString()
                                : '"' + item.toString().replaceAll("[\"\\\\]", "\\\\$0") + '"');
        return Set.of("indkey", "indoption", "keys").contains(String.valueOf(column))
                ? texts.collect(Collectors.joining(" "))
                : texts.collect(Collectors.joining(",", "{", "}"));
    }
}
