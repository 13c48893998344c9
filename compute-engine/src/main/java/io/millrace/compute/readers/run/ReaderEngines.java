package io.millrace.compute.readers.run;

import io.millrace.compute.EngineChoice;
import io.millrace.compute.Target;
import io.millrace.compute.readers.SqlError;
import io.millrace.compute.readers.binding.BoundQuery;
import io.millrace.compute.readers.binding.TableUse;
import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.Jdbc;
import io.millrace.compute.targets.SqlSession;
import io.millrace.compute.targets.duckdb.ChunkRows;
import io.millrace.compute.targets.duckdb.KeyedCopies;
import io.millrace.compute.targets.h2.H2Cache;
import io.millrace.compute.targets.h2.HotPieces;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Cursor;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query on the engine that suits it. H2 answers at once, but row by row and only once it holds the tables, so it takes look-ups and small tables.
 *
 * @param open opens a session on an engine
 */
public record ReaderEngines(
        EngineChoice choice, H2Cache h2, KeyedCopies keyed, Function<Target, SqlSession> open, AnswerCache answers) {
    /** H2 scans this many in about the time that DuckDB takes to start a statement. Of more, it uses an index. */
    private static final long MOST_ROWS_TO_SCAN = 20_000;

    private static final long MOST_PAIRS_OF_ROWS = 200_000;

    Cursor<@Nullable Object[]> rows(BoundQuery query, Cancellation cancellation) {
        return answers.rows(query, () -> run(query, cancellation));
    }

    private Cursor<@Nullable Object[]> run(BoundQuery query, Cancellation cancellation) {
        if (choice == EngineChoice.H2 && query.sql().h2() == null) {
            throw SqlError.invalid(SqlError.UNSUPPORTED, "H2 cannot answer this query. Use --engine auto.");
        }
        if (choice == EngineChoice.H2 || (choice == EngineChoice.AUTO && suitsH2(query))) {
            try {
                return runOn(Target.H2, query, cancellation);
            } catch (SqlError failure) {
                // H2 refuses some odd forms, always before its first row.
                if (choice == EngineChoice.H2 || !failure.sqlState().equals(SqlError.UNSUPPORTED)) {
                    throw failure;
                }
            }
        }
        Optional<KeyedCopies.LookUp> lookUp = query.combines() || query.tables().size() != 1
                ? Optional.empty()
                : keyed.find(
                        query.tables().get(0).whole(), query.tables().get(0).lookedUp());
        if (lookUp.isPresent()) {
            KeyedCopies.LookUp copy = lookUp.get();
            return closing(
                    () -> read(copy.connection(), sqlOf(query, false, use -> copy.rows()), query, false, cancellation),
                    copy::close,
                    cancellation);
        }
        return runOn(Target.DUCKDB, query, cancellation);
    }

    private Cursor<@Nullable Object[]> runOn(Target target, BoundQuery query, Cancellation cancellation) {
        boolean onH2 = target == Target.H2;
        SqlSession session = open.apply(target);
        return closing(
                () -> {
                    List<SqlTable> tables = new ArrayList<>();
                    String sql = sqlOf(query, onH2, use -> tableOf(use, session, tables));
                    return read(session.readerConnection(tables), sql, query, onH2, cancellation);
                },
                session::close,
                cancellation);
    }

    private static String sqlOf(BoundQuery query, boolean onH2, Function<TableUse, String> tables) {
        String[] parts = Objects.requireNonNull(
                        onH2 ? query.sql().h2() : query.sql().duckDb())
                .split(TableUse.MARK, -1);
        for (int i = 1; i < parts.length; i += 2) {
            parts[i] = tables.apply(query.tables().get(Integer.parseInt(parts[i])));
        }
        return String.join("", parts);
    }

    private static Cursor<@Nullable Object[]> read(
            Connection connection, String sql, BoundQuery query, boolean onH2, Cancellation cancellation) {
        if (!onH2) {
            return ChunkRows.of(
                    connection,
                    sql,
                    cancellation,
                    i -> Cells.fromVector(query.types().get(i)));
        }
        Cells.Reader[] readers = query.types().stream().map(Cells::reader).toArray(Cells.Reader[]::new);
        return Jdbc.rows(connection, sql, cancellation, columns -> result -> {
            @Nullable Object[] row = new Object[readers.length];
            for (int i = 0; i < row.length; i++) {
                row[i] = readers[i].read(result, i + 1);
            }
            return row;
        });
    }

    private boolean suitsH2(BoundQuery query) {
        if (query.sql().h2() == null
                || !query.tables().stream()
                        .allMatch(use ->
                                holdsWhole(use) || h2.holds(use.needed()) || new HotPieces(h2).covers(use.needed()))) {
            return false;
        }
        DoubleStream rows = query.tables().stream()
                .mapToDouble(use -> use.lookedUp().isEmpty() || query.combines()
                        ? Math.max(1, (holdsWhole(use) ? use.whole() : use.needed()).rowCount())
                        : 1);
        return query.combines()
                ? rows.reduce(1, (a, b) -> a * b) <= MOST_PAIRS_OF_ROWS
                : rows.sum() <= MOST_ROWS_TO_SCAN;
    }

    /** Asking for a table's files may download them, so that is done only if H2 holds one of its size. */
    private boolean holdsWhole(TableUse use) {
        return h2.holdsAnyOf(use.whole().rowCount()) && h2.holds(use.whole());
    }

    /** @param tables gets each table that the SQL reads */
    private String tableOf(TableUse use, SqlSession session, List<SqlTable> tables) {
        boolean onH2 = session.target() == Target.H2;
        StoredTable entity = onH2 && choice == EngineChoice.AUTO && holdsWhole(use) ? use.whole() : use.needed();
        StringJoiner union = new StringJoiner(" UNION ALL ", "(", ")");
        for (StoredTable piece :
                onH2 && !h2.holds(entity) && new HotPieces(h2).covers(entity) ? entity.pieces() : List.of(entity)) {
            SqlTable table = session.stored(piece);
            tables.add(table);
            use.joined().forEach(column -> index(session, table, column));
            use.lookedUp().keySet().stream()
                    .filter(column -> piece.rowCount() >= MOST_ROWS_TO_SCAN)
                    .forEach(column -> index(session, table, column));
            union.add("SELECT "
                    + IntStream.range(0, piece.schema().size())
                            .mapToObj(i -> Dialect.quote(table.columns().get(i).name()) + " AS c" + i)
                            .collect(Collectors.joining(", "))
                    + " FROM "
                    + (table.definition() == null ? Dialect.quote(table.name()) : "(" + table.definition() + ")"));
        }
        return union.toString();
    }

    private static void index(SqlSession session, SqlTable table, int column) {
        try {
            session.index(table, table.columns().get(column).name());
        } catch (Unfoldable noRoom) {
            // A scan answers it too.
        }
    }

    /** Starts a query, and tells its failures in a reader's terms. */
    private static Cursor<@Nullable Object[]> closing(
            Supplier<Cursor<@Nullable Object[]>> start, Runnable release, Cancellation cancellation) {
        Cursor<@Nullable Object[]> rows;
        try {
            rows = start.get();
        } catch (RuntimeException e) {
            release.run();
            cancellation.check();
            throw e instanceof Unfoldable failure ? EngineFailures.of(failure) : e;
        }
        return new Cursor<>() {
            private boolean closed;

            @Override
            public @Nullable Object @Nullable [] next() {
                try {
                    return rows.next();
                } catch (Unfoldable failure) {
                    cancellation.check();
                    throw EngineFailures.of(failure);
                }
            }

            @Override
            public void close() {
                if (!closed) {
                    closed = true;
                    try {
                        rows.close();
                    } finally {
                        release.run();
                    }
                }
            }
        };
    }
}
