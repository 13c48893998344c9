package io.millrace.compute.fold;

import io.millrace.compute.formula.Formula;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.scalar.Scalars;
import io.millrace.compute.scalar.Sizes;
import io.millrace.compute.scalar.Translator;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Dialect.Trait;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.Op;
import io.millrace.compute.sql.OrderKey;
import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.Types;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.SqlSession;
import io.millrace.mashup.csv.CsvTable;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.plan.SortKey;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The operations on relations that the translations of steps share. */
final class FoldContext {
    private static final int NODES_BEFORE_STAGING = 60;
    private static final int NODES_BEFORE_FENCING = 200;

    final SqlSession session;
    final Algebra algebra;
    final Expressions sql;
    final Scalars scalars;
    final Context evaluation;
    final NestedColumns nested = new NestedColumns();
    final NestedValues nestedValues = new NestedValues();
    final Collations collations = new Collations();

    /** For each step that is applied to the rows of a group, how many keys the group has. */
    final Map<TableValue, Integer> groupKeys = new IdentityHashMap<>();

    /** For the first of some combined files that take the same steps, all of them. */
    final Map<CsvTable, List<CsvTable>> filesAlike = new IdentityHashMap<>();

    /** The names of the columns that each filter reads, of those after the step that is being translated. */
    final Deque<Set<String>> laterFilters = new ArrayDeque<>();

    /** The rows that each temporary table was filled from. */
    final Map<RelNode, RelNode> madeFrom = new IdentityHashMap<>();

    /** For each loaded or stored table, the fields that flag or spell a cell which SQL cannot hold, with that cell's column. */
    final Map<RelNode, Map<Integer, String>> oddFlags = new IdentityHashMap<>();

    /** For each call of an M function, which cannot be made again, the cells for which it failed. */
    final Map<RexNode, Supplier<Optional<String>>> failedCalls = new HashMap<>();

    private final InlinedSizes inlined = new InlinedSizes();
    private boolean checks = true;
    private int names;

    FoldContext(SqlSession session, Context evaluation) {
        this.session = session;
        this.algebra = session.algebra();
        this.sql = algebra.expressions();
        this.scalars = new Scalars(sql);
        this.evaluation = evaluation;
    }

    void skipChecks() {
        checks = false;
    }

    Scalar translate(Formula formula, Map<Formula, Scalar> inputs) {
        return new Translator(scalars, evaluation, inputs).translate(formula);
    }

    /** A numbered table's columns, at the positions given. */
    Relation scan(SqlTable table, List<Integer> positions, Demand demand) {
        RelNode scan = algebra.scan(table);
        Map<Integer, Scalar> columns = new TreeMap<>();
        for (int i = 0; i < positions.size(); i++) {
            if (demand.wants(positions.get(i))) {
                sql.dialect().requireType(table.columns().get(i).type());
                columns.put(positions.get(i), Scalar.of(table.columns().get(i).type(), Algebra.field(scan, i)));
            }
        }
        return new Relation(
                scan,
                columns,
                needsKeys(demand)
                        ? List.of(
                                new OrderKey(Algebra.field(scan, table.columns().size() - 1), false))
                        : List.of());
    }

    boolean needsKeys(Demand demand) {
        return demand.order() == Demand.Order.KEYS
                || (demand.order() != Demand.Order.NONE && !sql.dialect().has(Trait.KEEPS_ROW_ORDER));
    }

    Relation stage(Relation relation) {
        return stage(relation, List.of(), false);
    }

    /** Stages a relation whose expressions have grown, so that further steps do not repeat them. */
    Relation compact(Relation relation) {
        return relation.columns().values().stream().anyMatch(column -> Sizes.exceeds(column, NODES_BEFORE_STAGING))
                        || relation.expressions().anyMatch(value -> needsFence(value, relation))
                ? stage(relation)
                : relation;
    }

    private boolean needsFence(RexNode value, Relation relation) {
        return inlined.of(value, relation.base()) > NODES_BEFORE_FENCING;
    }

    /** The same table, computed now. */
    Relation inTemporaryTable(Relation relation) {
        Relation staged = stage(relation);
        RelNode table = session.temporaryTable(staged.base());
        if (!table.equals(staged.base())) {
            madeFrom.put(table, staged.base());
        }
        return staged.moved(table, field -> Algebra.field(table, ((RexInputRef) field).getIndex()));
    }

    /**
     * Computes each expression once, as a field of a new base.
     *
     * @param leading more expressions, which become the first fields
     * @param lookedUp whether a join will look rows up by those
     */
    Relation stage(Relation relation, List<RexNode> leading, boolean lookedUp) {
        List<RexNode> values = new ArrayList<>(leading);
        relation.expressions()
                .distinct()
                .filter(value -> !leading.contains(value))
                .forEach(values::add);
        List<String> inputNames = relation.base().getRowType().getFieldNames();
        List<String> names = values.stream()
                .map(value -> value instanceof RexInputRef field ? inputNames.get(field.getIndex()) : newName())
                .toList();
        List<Boolean> large =
                values.stream().map(value -> needsFence(value, relation)).toList();
        boolean byField = sql.dialect().spelling(Op.FENCE) != null;
        List<RexNode> fields = IntStream.range(0, values.size())
                .mapToObj(i -> large.get(i) && byField
                        ? sql.call(Op.FENCE, Types.columnTypeOf(values.get(i).getType()), typed(values.get(i)))
                        : typed(values.get(i)))
                .toList();
        RelNode projection = algebra.project(relation.base(), fields, names);
        boolean plain = !lookedUp
                && relation.base() instanceof TableScan
                && values.stream().allMatch(RexInputRef.class::isInstance);
        RelNode staged = plain
                ? projection
                : session.stage(projection, lookedUp ? leading.size() : 0, large.contains(true) && !byField);
        if (staged instanceof TableScan && !staged.equals(projection) && !(projection instanceof TableScan)) {
            madeFrom.put(staged, projection);
        }
        inlined.fence(staged, field -> byField ? field < large.size() && large.get(field) : large.contains(true));
        return relation.moved(staged, value -> Algebra.field(staged, values.indexOf(value)));
    }

    /** No computed field is named as one that it reads, since engines differ in which of the two a name means. */
    String newName() {
        return "#v" + ++names;
    }

    /** Engines give a small literal a small type, which a table made from it would keep. */
    RexNode typed(RexNode value) {
        ColumnType type = Types.columnTypeOf(value.getType());
        return value instanceof RexInputRef || type != ColumnType.INT64 ? sql.asValue(value) : sql.cast(value, type);
    }

    /** One number that rises with the relation's order. Compute it with {@link #stage} before anything else. */
    RexNode ordinal(Relation relation) {
        List<OrderKey> order = relation.order();
        boolean ready = order.size() == 1
                && !sql.dialect().has(Trait.SOURCE)
                && !order.get(0).descending()
                && order.get(0).value().getType().getSqlTypeName() == SqlTypeName.BIGINT;
        return ready ? order.get(0).value() : sql.rowNumber(List.of(), order);
    }

    /**
     * M forces these cells on every row, even those that later steps drop. An optimiser would feel free to skip such
     * rows, so a query of its own looks for one that fails.
     */
    void force(Relation relation, List<Scalar> forced) {
        RexNode fails = null;
        for (Scalar scalar : forced) {
            fails = sql.either(fails, scalar.fails());
        }
        requireNone(relation, fails);
    }

    /** Gives up if a condition is true of any row. */
    void requireNone(Relation relation, @Nullable RexNode condition) {
        if (condition != null && finds(relation, condition)) {
            throw new OddValues(this).refusal(relation.base(), condition);
        }
    }

    /** As {@link #holdsForAny}, but false in a rehearsal, which asks nothing of the target. */
    boolean finds(Relation relation, RexNode condition) {
        return checks && holdsForAny(relation, condition);
    }

    boolean holdsForAny(Relation relation, RexNode condition) {
        RelNode rows = algebra.project(algebra.filter(relation.base(), condition), List.of(), List.of());
        return session.rows(algebra.sort(rows, List.of(), 0, 1), List.of(Optional.of(ColumnType.INT64)))
                        .first()
                != null;
    }

    /** The columns by which rows are grouped or matched. */
    List<Scalar> forcedKeys(Relation relation, int[] positions) {
        List<Scalar> keys =
                relation.columns(positions).stream().map(this::asKey).toList();
        force(relation, keys);
        return keys;
    }

    private Scalar asKey(Scalar column) {
        scalars.requireComparable(column);
        boolean limited = column.type() == ColumnType.TEXT && sql.dialect().spelling(Op.TOO_LONG_FOR_A_KEY) != null;
        return limited ? scalars.failingIf(column, sql.test(Op.TOO_LONG_FOR_A_KEY, column.value())) : column;
    }

    /** Keys that order a column as M does. */
    List<OrderKey> sortKeys(Scalar column, boolean descending) {
        scalars.requireComparable(column);
        RexNode value = column.type() == ColumnType.TEXT
                ? sql.call(Op.TEXT_ORDER, ColumnType.TEXT, column.value())
                : column.value();
        // NaN is the least number in M, and the greatest in SQL.
        Stream<RexNode> keys =
                scalars.mayBeNaN(column) ? Stream.of(sql.not(scalars.isNaN(value)), value) : Stream.of(value);
        return keys.map(key -> new OrderKey(key, descending)).toList();
    }

    List<OrderKey> sortKeys(List<SortKey> criteria, List<Scalar> columns) {
        return IntStream.range(0, columns.size())
                .boxed()
                .flatMap(i -> sortKeys(columns.get(i), criteria.get(i).descending()).stream())
                .toList();
    }

    /** A cell that is the same for every row. */
    Scalar constant(Lazy cell) {
        if (Lazy.attempt(cell) instanceof Value value) {
            return scalars.constant(value);
        }
        throw Unfoldable.because("a column that describes a file holds an error");
    }

    /** A column as it is, or nulls for a negative position. */
    Scalar columnOrNulls(Relation relation, int position) {
        return position < 0 ? scalars.nothing() : relation.carried(position);
    }

    /** The rows from an offset, in order, as plain fields. A negative count takes all. */
    Relation sliced(Relation relation, long offset, long count) {
        if (offset > 0 && sql.dialect().has(Trait.NO_OFFSET)) {
            Relation numbered =
                    stage(relation.orderedBy(List.of(new OrderKey(sql.rowNumber(List.of(), relation.order()), false))));
            Relation rest = numbered.over(algebra.filter(
                    numbered.base(),
                    sql.less(sql.whole(offset), numbered.order().get(0).value())));
            return sliced(rest, 0, count);
        }
        if (offset > 0 && count < 0 && sql.dialect().has(Trait.OFFSET_NEEDS_LIMIT)) {
            return sliced(relation, offset, Long.MAX_VALUE - offset);
        }
        Relation staged = stage(relation);
        // SQL Server refuses an order in a subquery that keeps all its rows, and the keys are kept in any case.
        return offset == 0 && count < 0
                ? staged
                : stage(staged.over(algebra.sort(staged.base(), staged.order(), offset, count)));
    }

    /** The statement that gives some expressions, under exactly these names, in the relation's order. */
    RelNode output(Relation relation, List<RexNode> values, List<String> names) {
        if (relation.order().isEmpty()) {
            return algebra.projectExactly(relation.base(), values, names);
        }
        List<RexNode> fields = new ArrayList<>(values);
        List<String> fieldNames = new ArrayList<>(names);
        for (OrderKey key : relation.order()) {
            fieldNames.add("#order" + fields.size());
            fields.add(key.value());
        }
        RelNode keyed = algebra.subquery(algebra.projectExactly(relation.base(), fields, fieldNames));
        List<OrderKey> keys = IntStream.range(0, relation.order().size())
                .mapToObj(i -> new OrderKey(
                        Algebra.field(keyed, values.size() + i),
                        relation.order().get(i).descending()))
                .toList();
        RelNode sorted = algebra.sort(keyed, keys, 0, -1);
        return algebra.projectExactly(
                sorted,
                IntStream.range(0, values.size())
                        .mapToObj(i -> Algebra.field(sorted, i))
                        .toList(),
                names);
    }

    Relation union(List<Relation> parts, boolean keyed) {
        return new Unions(this, parts).all(keyed);
    }
}
