package io.millrace.compute.sql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptAbstractTable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.util.ImmutableBitSet;

/** Builds Calcite relational expressions. One serves one thread. */
public final class Algebra {
    private static final int LONGEST_NAME = 50;

    private final Expressions expressions;
    private final RelOptCluster cluster;
    private final RelTraitSet traits;

    /** One aggregate of one field, or of none. */
    public record Measure(SqlAggFunction function, boolean distinct, List<Integer> fields) {}

    private static final class Scanned extends RelOptAbstractTable {
        final SqlTable table;
        private final List<String> qualifiedName;

        @SuppressWarnings("NullAway") // A table needs no schema to be written as SQL.
        Scanned(SqlTable table, List<String> qualifiedName, RelDataType rowType) {
            super(null, table.name(), rowType);
            this.table = table;
            this.qualifiedName = qualifiedName;
        }

        @Override
        public List<String> getQualifiedName() {
            return qualifiedName;
        }
    }

    public Algebra(Expressions expressions) {
        this.expressions = expressions;
        this.cluster = RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), expressions.rex());
        this.traits = cluster.traitSet();
    }

    public Expressions expressions() {
        return expressions;
    }

    /** Short names, close to the given ones, that differ in more than case. */
    public static List<String> distinctNames(List<String> wanted) {
        Set<String> taken = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String name : wanted) {
            String base = name.isEmpty()
                            || name.length() > LONGEST_NAME
                            || !name.chars().allMatch(c -> c >= ' ' && c < 0xD800)
                    ? "column"
                    : name;
            String candidate = base;
            for (int i = 2; !taken.add(candidate.toLowerCase(Locale.ROOT)); i++) {
                candidate = base + "_" + i;
            }
            names.add(candidate);
        }
        return names;
    }

    public RelNode scan(SqlTable table) {
        return scan(table, List.of(table.name()));
    }

    public RelNode scan(SqlTable table, List<String> qualifiedName) {
        return new LogicalTableScan(
                cluster,
                traits,
                List.of(),
                new Scanned(table, qualifiedName, expressions.types().rowOf(table.columns())));
    }

    /** One field that counts from 0. */
    public RelNode numbers(int count) {
        RelDataType rowType = expressions.types().rowOf(List.of(new StoredColumn("#n", ColumnType.INT64)));
        return new LogicalValues(
                cluster,
                traits,
                rowType,
                IntStream.range(0, count)
                        .mapToObj(i -> ImmutableList.of(expressions.rex().makeExactLiteral(BigDecimal.valueOf(i))))
                        .collect(ImmutableList.toImmutableList()));
    }

    /** The tables that an expression reads. */
    public static Set<SqlTable> tablesOf(RelNode node) {
        Set<SqlTable> tables = new LinkedHashSet<>();
        if (node.getTable() instanceof Scanned scanned) {
            tables.add(scanned.table);
        }
        node.getInputs().forEach(input -> tables.addAll(tablesOf(input)));
        return tables;
    }

    public static RexNode field(RelNode node, int position) {
        return RexInputRef.of(position, node.getRowType());
    }

    public static int width(RelNode node) {
        return node.getRowType().getFieldCount();
    }

    /** Filters in a row become one. */
    public RelNode filter(RelNode input, RexNode condition) {
        if (input instanceof Filter inner) {
            RexNode both = inner.getCondition().isAlwaysTrue()
                    ? expressions.asCondition(condition)
                    : expressions.and(inner.getCondition(), condition);
            return filterOver(inner.getInput(), both);
        }
        return filterOver(input, expressions.asCondition(condition));
    }

    private RelNode filterOver(RelNode input, RexNode condition) {
        return new LogicalFilter(cluster, traits, input, condition, ImmutableSet.of());
    }

    /** Makes a projection a subquery, so that its expressions are not copied into what reads it. */
    public RelNode subquery(RelNode projection) {
        return filterOver(projection, expressions.rex().makeLiteral(true));
    }

    public RelNode project(RelNode input, List<RexNode> values, List<String> names) {
        return projectExactly(input, values, distinctNames(names));
    }

    public RelNode projectExactly(RelNode input, List<RexNode> values, List<String> names) {
        if (values.isEmpty()) {
            return projectExactly(input, List.of(expressions.whole(1)), List.of("#one"));
        }
        RelDataType rowType = expressions
                .types()
                .createStructType(values.stream().map(RexNode::getType).toList(), names);
        return new LogicalProject(
                cluster,
                traits,
                List.of(),
                input,
                values.stream().map(expressions::asValue).toList(),
                rowType,
                Set.of());
    }

    /** The condition sees the left fields and then the right. */
    public RelNode join(RelNode left, RelNode right, RexNode condition, JoinRelType type) {
        return new LogicalJoin(
                cluster, traits, List.of(), left, right, condition, Set.of(), type, false, ImmutableList.of());
    }

    /** Groups by the first fields. */
    public RelNode aggregate(RelNode input, int keys, List<Measure> measures) {
        List<AggregateCall> calls = new ArrayList<>();
        for (Measure measure : measures) {
            calls.add(AggregateCall.create(
                    measure.function(),
                    measure.distinct(),
                    false,
                    false,
                    List.of(),
                    measure.fields(),
                    -1,
                    null,
                    RelCollations.EMPTY,
                    keys == 0,
                    input,
                    null,
                    "#measure" + calls.size()));
        }
        return new LogicalAggregate(cluster, traits, List.of(), input, ImmutableBitSet.range(keys), null, calls);
    }

    public RelNode unionAll(List<RelNode> inputs) {
        return inputs.size() == 1 ? inputs.get(0) : new LogicalUnion(cluster, traits, inputs, true);
    }

    /** Orders by keys that are plain fields, and keeps {@code count} rows from an offset; a negative count keeps all. */
    public RelNode sort(RelNode input, List<OrderKey> keys, long offset, long count) {
        if (keys.isEmpty() && offset == 0 && count < 0) {
            return input;
        }
        Map<Integer, RelFieldCollation> collations = new LinkedHashMap<>();
        for (OrderKey key : keys) {
            int field = ((RexInputRef) key.value()).getIndex();
            collations.putIfAbsent(
                    field,
                    key.descending()
                            ? new RelFieldCollation(
                                    field, RelFieldCollation.Direction.DESCENDING, RelFieldCollation.NullDirection.LAST)
                            : new RelFieldCollation(
                                    field,
                                    RelFieldCollation.Direction.ASCENDING,
                                    RelFieldCollation.NullDirection.FIRST));
        }
        return LogicalSort.create(
                input,
                RelCollations.of(List.copyOf(collations.values())),
                offset == 0 ? null : amount(offset),
                count < 0 ? null : amount(count));
    }

    private RexNode amount(long rows) {
        return expressions.rex().makeExactLiteral(BigDecimal.valueOf(rows));
    }
}
