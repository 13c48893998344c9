package io.millrace.compute.engine;

import io.millrace.compute.files.CsvGrammar;
import io.millrace.compute.files.CsvLayout;
import io.millrace.compute.fold.FoldRules;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Dialect;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.SqlText;
import io.millrace.compute.targets.duckdb.DuckDbDialect;
import io.millrace.mashup.parquet.ColumnType;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.rel.RelNode;

/** Calcite and the folds take some tenths of a second to initialise, which can pass while a refresh reads its definitions. */
public final class WarmUp {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private WarmUp() {}

    public static void start() {
        if (!STARTED.getAndSet(true)) {
            Thread thread = new Thread(WarmUp::planOnce, "warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void planOnce() {
        Dialect dialect = new DuckDbDialect();
        Algebra algebra = new Algebra(new Expressions(dialect));
        RelNode scan = algebra.scan(new SqlTable("t", List.of(SqlTable.ROW), null, List.of()));
        RelNode filtered = algebra.filter(scan, algebra.expressions().isNull(Algebra.field(scan, 0)));
        SqlText.of(algebra.project(filtered, List.of(Algebra.field(filtered, 0)), List.of("a")), dialect);
        new FoldRules().functions();
        CsvGrammar.of(new CsvLayout(',', true, false, true, List.of(ColumnType.INT64)));
    }
}
