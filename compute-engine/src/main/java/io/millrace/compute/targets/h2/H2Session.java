package io.millrace.compute.targets.h2;

import static java.util.Objects.requireNonNull;

import io.millrace.compute.Target;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.Types;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.Jdbc;
import io.millrace.compute.targets.SqlSession;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Value;
import java.sql.Connection;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/**
 * H2 has no hash join, and evaluates a joined subquery again for each row. So every stage is a temporary table, and
 * one that a join looks rows up in has an index.
 */
final class H2Session extends SqlSession {
    private final H2Cache cache;
    private final Connection connection;
    private final Map<SqlTable, H2Cache.Held> pinned = new LinkedHashMap<>();

    H2Session(H2Cache cache, Consumer<String> log) {
        super(Target.H2, new H2Dialect(), log);
        this.cache = cache;
        this.connection = cache.connect();
    }

    @Override
    public SqlTable stored(StoredTable entity) {
        H2Cache.Held entry = cache.acquire(entity, connection);
        if (pinned.put(entry.table, entry) != null) {
            cache.release(entry);
        }
        return entry.table;
    }

    @Override
    public SqlTable load(String name, List<StoredColumn> columns, long count, Cursor<Value[]> rows) {
        try (rows) {
            if (count > cache.mostRows(columns.size())) {
                throw cache.tooLarge("its input");
            }
            SqlTable table = new SqlTable(cache.newName(name), SqlTable.columnsFor(columns, true), null, List.of());
            H2Cache.create(connection, "LOCAL TEMPORARY TABLE", table, rows);
            return table;
        }
    }

    @Override
    public boolean hasTemporaryTables() {
        return true;
    }

    @Override
    public RelNode temporaryTable(RelNode staged) {
        return staged;
    }

    @Override
    public RelNode stage(RelNode projection, int keys, boolean fenced) {
        Algebra algebra = algebra();
        SqlTable table =
                new SqlTable(cache.newName("stage"), Types.columnsOf(projection.getRowType()), null, List.of());
        String name = Dialect.quote(table.name());
        long most = cache.mostRows(table.columns().size());
        Jdbc.execute(connection, "CREATE LOCAL TEMPORARY TABLE " + name + " (" + H2Cache.definitions(table) + ")");
        if (Jdbc.execute(
                        connection,
                        logged("INSERT INTO " + name + " " + sqlOf(algebra.sort(projection, List.of(), 0, most + 1))))
                > most) {
            throw Unfoldable.gaveUp(
                    Advice.LEAVE_H2, cache.tooLarge("a step's result").reason(), null);
        }
        if (keys > 0) {
            String columns = table.columns().stream()
                    .limit(keys)
                    .map(column -> Dialect.quote(column.name()))
                    .collect(Collectors.joining(", "));
            Jdbc.execute(connection, logged("CREATE INDEX ON " + name + " (" + columns + ")"));
        }
        return algebra.scan(table);
    }

    @Override
    public void index(SqlTable table, String column) {
        cache.index(requireNonNull(pinned.get(table)), column, connection);
    }

    @Override
    public Cursor<Value[]> query(String sql, Collection<SqlTable> tables, IntFunction<ColumnType> types) {
        return Jdbc.query(connection, sql, types);
    }

    @Override
    public Connection readerConnection(Collection<SqlTable> tables) {
        return connection;
    }

    @Override
    public void close() {
        Jdbc.close(connection);
        pinned.values().forEach(cache::release);
        pinned.clear();
    }
}
