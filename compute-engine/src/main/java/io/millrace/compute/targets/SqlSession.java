package io.millrace.compute.targets;

import io.millrace.compute.Target;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.SqlText;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Value;
import java.sql.Connection;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** One statement's use of a SQL target. Its failures are {@link Unfoldable}. */
public abstract class SqlSession implements AutoCloseable {
    private final Target target;
    private final Algebra algebra;
    private final Consumer<String> log;

    protected SqlSession(Target target, Dialect dialect, Consumer<String> log) {
        this.target = target;
        this.algebra = new Algebra(new Expressions(dialect));
        this.log = log;
    }

    public final Target target() {
        return target;
    }

    public final Algebra algebra() {
        return algebra;
    }

    /** An entity, as a numbered table. */
    public SqlTable stored(StoredTable entity) {
        throw takesNoTables();
    }

    /** Rows from the mashup engine, as a numbered table that lasts as long as this session. */
    public SqlTable load(String name, List<StoredColumn> columns, long count, Cursor<Value[]> rows) {
        throw takesNoTables();
    }

    private static Unfoldable takesNoTables() {
        return Unfoldable.because("a source database computes only on its own tables");
    }

    /**
     * A projection's rows as a relation of their own, whose expressions are computed once.
     *
     * @param keys how many of the first fields a join will look rows up by
     * @param fenced whether the target's optimiser must not copy its expressions into what reads it
     */
    public RelNode stage(RelNode projection, int keys, boolean fenced) {
        return algebra.subquery(fenced ? algebra.sort(projection, List.of(), 0, Long.MAX_VALUE) : projection);
    }

    public boolean hasTemporaryTables() {
        return false;
    }

    /** A staged relation's rows, in their order, in a table that lasts as long as this session. It has the same first fields. */
    public RelNode temporaryTable(RelNode staged) {
        throw takesNoTables();
    }

    /** A filter's condition, in a form that keeps the same rows and lets an index find them. */
    public RexNode seekable(RexNode condition) {
        return condition;
    }

    /** Says that a reader's query may look rows up by a column. */
    public void index(SqlTable table, String column) {}

    /** @param types by field; empty for a column of a source database that is only passed on */
    public Cursor<Lazy[]> rows(RelNode query, List<Optional<ColumnType>> types) {
        return query(
                        logged(sqlOf(query)),
                        Algebra.tablesOf(query),
                        i -> types.get(i).orElseThrow())
                .map(row -> row);
    }

    /**
     * Runs a statement on an embedded engine.
     *
     * @param types by column, counted from 0
     */
    public Cursor<Value[]> query(String sql, Collection<SqlTable> tables, IntFunction<ColumnType> types) {
        throw takesNoTables();
    }

    /** A connection for a reader's statement on some of this session's tables. It ends with the session. */
    public Connection readerConnection(Collection<SqlTable> tables) {
        throw takesNoTables();
    }

    protected final String sqlOf(RelNode query) {
        return SqlText.of(query, algebra.expressions().dialect());
    }

    protected final String logged(String sql) {
        log.accept(sql);
        return sql;
    }

    public static Cursor<Value[]> valuesOf(StoredTable entity) {
        return entity.plain()
                .ownRows()
                .map(row -> Arrays.stream(row).map(Lazy::force).toArray(Value[]::new));
    }

    @Override
    public abstract void close();
}
