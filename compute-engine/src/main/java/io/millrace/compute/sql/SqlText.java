package io.millrace.compute.sql;

import java.util.Collection;
import java.util.StringJoiner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.rel2sql.RelToSqlConverter;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlNode;

/** Writes a relational expression as one statement. It is public because Calcite calls it by reflection. */
public final class SqlText extends RelToSqlConverter {
    private SqlText(SqlDialect dialect) {
        super(dialect);
    }

    public static String of(RelNode node, Dialect dialect) {
        SqlText writer = new SqlText(dialect.calcite());
        Result result = needsNoRewriting(node) ? writer.visitInput(new Root(node), 0) : writer.visitRoot(node);
        return withDefinitions(Algebra.tablesOf(node), of(result.asStatement(), dialect.calcite()));
    }

    /**
     * For some dialects Calcite first rewrites full joins, and keys that are constants. Its rules take a quarter of a second to load, so a plain
     * read or count goes without.
     */
    private static boolean needsNoRewriting(RelNode node) {
        boolean plain = node instanceof Project project
                ? project.getProjects().stream().noneMatch(RexLiteral.class::isInstance)
                : node instanceof TableScan || node instanceof Filter || node instanceof Aggregate;
        return plain && node.getInputs().stream().allMatch(SqlText::needsNoRewriting);
    }

    private static final class Root extends SingleRel {
        Root(RelNode query) {
            super(query.getCluster(), query.getTraitSet(), query);
        }
    }

    private static String of(SqlNode statement, SqlDialect dialect) {
        return statement
                .toSqlString(config -> config.withDialect(dialect)
                        .withAlwaysUseParentheses(false)
                        .withSelectListItemsOnSeparateLines(false)
                        .withClauseStartsLine(false)
                        .withIndentation(0))
                .getSql();
    }

    /** The query, after what its table names stand for. */
    private static String withDefinitions(Collection<SqlTable> tables, String query) {
        StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
        for (SqlTable table : tables) {
            if (table.definition() != null) {
                with.add(Dialect.quote(table.name()) + " AS NOT MATERIALIZED (" + table.definition() + ")");
            }
        }
        return with + query;
    }

    /** Leaves out the condition of {@link Algebra#subquery}. */
    @Override
    public Result visit(Filter filter) {
        Result result = super.visit(filter);
        if (filter.getCondition().isAlwaysTrue()) {
            result.asSelect().setWhere(null);
        }
        return result;
    }
}
