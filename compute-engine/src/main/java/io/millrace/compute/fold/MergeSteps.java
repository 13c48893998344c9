package io.millrace.compute.fold;

import io.millrace.compute.formula.Aggregates;
import io.millrace.compute.formula.Formula;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Dialect.Trait;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.Op;
import io.millrace.compute.sql.OrderKey;
import io.millrace.compute.sql.Types;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.plan.Join;
import io.millrace.mashup.plan.JoinKind;
import io.millrace.mashup.plan.Merge;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.value.Columns;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Translates merges. Every kind is built from inner and left joins, which every target has. */
final class MergeSteps {
    private final PlanFolder folder;
    private final FoldContext context;
    private final Expressions sql;
    private Map<Integer, SourceTexts> collated = Map.of();

    /** One table of a merge, with its keys in the types in which they are compared. */
    private record Side(Relation relation, List<RexNode> keys, List<Boolean> nullable) {
        Side with(Map<Integer, Scalar> columns) {
            return new Side(relation.with(columns), keys, nullable);
        }
    }

    enum Keep {
        PAIRS,
        PAIRS_AND_UNMATCHED,
        UNMATCHED,
        MATCHED
    }

    MergeSteps(PlanFolder folder, FoldContext context) {
        this.folder = folder;
        this.context = context;
        this.sql = context.sql;
    }

    Relation join(Join node, Demand demand) {
        int leftWidth = node.merge().left().columns().size();
        int[] right = node.rightSources();
        int[] sources = IntStream.concat(
                        IntStream.range(0, node.leftWidth()),
                        Arrays.stream(right).map(i -> leftWidth + i))
                .toArray();
        return merge(node.merge(), node.merge().kind(), sources, demand);
    }

    Relation expand(Expand node, Demand demand) {
        if (!(node.input() instanceof NestedJoin nested)
                || node.position() != nested.columns().size() - 1) {
            throw Unfoldable.because("only a merge's own column, expanded in the next step, has a SQL twin");
        }
        Merge merge = nested.merge();
        int leftWidth = node.position();
        int[] right = node.sourcesIn(merge.right().columns().names());
        int[] sources = IntStream.concat(
                        IntStream.range(0, leftWidth), Arrays.stream(right).map(i -> i < 0 ? i : leftWidth + i))
                .toArray();
        folder.absorb(nested);
        return merge(merge, merge.kind(), sources, demand);
    }

    /** A merge whose nested column nobody expands chooses among the left rows, and may aggregate their matches. */
    Relation unexpanded(NestedJoin node, Demand demand) {
        Merge merge = node.merge();
        JoinKind kind = merge.kind();
        int leftWidth = merge.left().columns().size();
        boolean aggregated = NestedColumns.areIn(demand) || kind == JoinKind.LEFT_OUTER;
        if (demand.wants(leftWidth) || kind.mayLackLeft() || (aggregated && !kind.pairsMatches())) {
            throw Unfoldable.because(
                    Advice.EXPAND_AT_ONCE,
                    "SQL has no nested tables; a merge folds when the next step expands or aggregates it and folds too");
        }
        return aggregated
                ? aggregated(merge, demand)
                : merge(
                        merge,
                        kind == JoinKind.INNER ? JoinKind.LEFT_SEMI : kind,
                        IntStream.range(0, leftWidth).toArray(),
                        demand);
    }

    /** The right rows are grouped by their keys, so each left row has at most one partner. */
    private Relation aggregated(Merge merge, Demand demand) {
        requirePlainKeys(merge);
        Columns nested = merge.right().columns();
        Map<Integer, Formula> formulas = new TreeMap<>();
        demand.columns().stream()
                .filter(NestedColumns::isOne)
                .forEach(column -> formulas.put(column, context.nested.aggregateOf(column)));
        Demand both = demand.regrouped();
        Demand ofLeft =
                both.of(demand.columns().stream().mapToInt(column -> NestedColumns.isOne(column) ? -1 : column));
        Relation left =
                folder.input(merge.left(), ofLeft.within(merge.left().columns().size(), merge.leftPositions()));
        IntStream read = formulas.values().stream()
                .flatMap(formula -> formula.columns().stream())
                .mapToInt(name -> RowSteps.positionOf(name, nested));
        Relation right = folder.input(
                merge.right(),
                both.of(IntStream.concat(read, Arrays.stream(merge.rightPositions())))
                        .in(Demand.Order.NONE)
                        .whole());
        List<Side> sides = sides(merge, left, right, both);
        Side matches = sides.get(1);

        Aggregation aggregation = new Aggregation(
                context,
                right,
                matches.keys().stream()
                        .map(key -> Scalar.of(Types.columnTypeOf(key.getType()), key))
                        .toList());
        Map<Integer, Supplier<Scalar>> results = new TreeMap<>();
        formulas.forEach((column, formula) -> results.put(
                column, aggregation.add((Formula.Call) formula, name -> right.column(nested.positionOf(name)), null)));
        Relation groups = aggregation.finish(false, false);
        Map<Integer, Scalar> columns = new TreeMap<>();
        results.forEach((column, result) -> columns.put(column, result.get()));
        List<RexNode> keys = IntStream.range(0, matches.keys().size())
                .mapToObj(i -> groups.column(i).value())
                .toList();

        Relation joined = join(
                sides.get(0).with(sides.get(0).relation().only(ofLeft.columns()).columns()),
                new Side(groups.with(columns), keys, matches.nullable()),
                merge.kind() == JoinKind.INNER ? Keep.PAIRS : Keep.PAIRS_AND_UNMATCHED);
        return joined.mapped(
                demand,
                column -> Aggregates.counts(formulas.get(column))
                        ? orZero(joined.column(column))
                        : joined.carried(column));
    }

    /** Each row of one relation with those of another that have its keys. */
    Relation onKeys(Relation left, List<Scalar> leftKeys, Relation right, List<RexNode> rightKeys, Keep keep) {
        if (leftKeys.isEmpty()) {
            RexNode same = context.typed(sql.whole(0));
            return onKeys(left, List.of(Scalar.of(ColumnType.INT64, same)), right, List.of(same), keep);
        }
        List<Boolean> nullable =
                leftKeys.stream().map(key -> key.may(Scalar.May.BE_NULL)).toList();
        return join(
                new Side(left, leftKeys.stream().map(Scalar::value).toList(), nullable),
                new Side(right, rightKeys, nullable),
                keep);
    }

    private Scalar orZero(Scalar count) {
        return Scalar.of(ColumnType.INT64, sql.call(Op.COALESCE, ColumnType.INT64, count.value(), sql.whole(0)))
                .withFails(count.fails());
    }

    private void requirePlainKeys(Merge merge) {
        if (!merge.comparers().isEmpty() || merge.leftKeys().isEmpty()) {
            throw Unfoldable.because(
                    Advice.COMPARE_A_COLUMN, "a merge folds only on keys that are compared by equality");
        }
        collated = CollatedSql.atSource(context.collations.keysOf(merge), context);
    }

    private List<Side> sides(Merge merge, Relation left, Relation right, Demand both) {
        List<Scalar> leftKeys = left.columns(merge.leftPositions());
        List<Scalar> rightKeys = right.columns(merge.rightPositions());
        List<List<RexNode>> pairs = IntStream.range(0, leftKeys.size())
                .mapToObj(i -> comparable(leftKeys.get(i), rightKeys.get(i), collated.get(i)))
                .toList();
        CollatedSql.forcedKeys(context, left, merge.leftPositions(), collated);
        CollatedSql.forcedKeys(context, right, merge.rightPositions(), collated);
        return IntStream.of(0, 1)
                .mapToObj(which -> {
                    Relation relation = which == 0 ? left : right;
                    return new Side(
                            both.order() == Demand.Order.KEYS ? relation : relation.orderedBy(List.of()),
                            pairs.stream().map(pair -> pair.get(which)).toList(),
                            (which == 0 ? leftKeys : rightKeys)
                                    .stream()
                                            .map(key -> key.may(Scalar.May.BE_NULL))
                                            .toList());
                })
                .toList();
    }

    /** @param sources for each column of the result, its position among the left columns and then the right; or -1 */
    private Relation merge(Merge merge, JoinKind kind, int[] sources, Demand demand) {
        requirePlainKeys(merge);
        int leftWidth = merge.left().columns().size();
        int[] wanted = demand.columns().stream().mapToInt(i -> sources[i]).toArray();
        Demand both = demand.regrouped();
        Relation left =
                folder.input(merge.left(), both.of(Arrays.stream(wanted)).within(leftWidth, merge.leftPositions()));
        Relation right = folder.input(
                merge.right(),
                both.of(IntStream.concat(
                                Arrays.stream(wanted).map(i -> i - leftWidth), Arrays.stream(merge.rightPositions())))
                        .whole());
        List<Side> sides = sides(merge, left, right, both);
        Map<Integer, Scalar> fromLeft = new TreeMap<>();
        Map<Integer, Scalar> fromRight = new TreeMap<>();
        for (int position : demand.columns()) {
            int source = sources[position];
            if (source >= leftWidth) {
                fromRight.put(position, right.carried(source - leftWidth));
            } else {
                fromLeft.put(position, context.columnOrNulls(left, source));
            }
        }
        boolean ordered = both.order() == Demand.Order.KEYS;
        Side first = sides.get(0).with(fromLeft);
        Side second = sides.get(1).with(fromRight);
        return switch (kind) {
            case INNER -> join(first, second, Keep.PAIRS);
            case LEFT_OUTER -> join(first, second, Keep.PAIRS_AND_UNMATCHED);
            case RIGHT_OUTER ->
                context.union(List.of(join(first, second, Keep.PAIRS), join(second, first, Keep.UNMATCHED)), ordered);
            case FULL_OUTER ->
                context.union(
                        List.of(join(first, second, Keep.PAIRS_AND_UNMATCHED), join(second, first, Keep.UNMATCHED)),
                        ordered);
            case LEFT_ANTI -> join(first, second, Keep.UNMATCHED);
            case RIGHT_ANTI -> join(second, first, Keep.UNMATCHED);
            case LEFT_SEMI -> join(first, second, Keep.MATCHED);
            case RIGHT_SEMI -> join(second, first, Keep.MATCHED);
        };
    }

    private List<RexNode> comparable(Scalar left, Scalar right, @Nullable SourceTexts texts) {
        if (texts != null) {
            return Stream.of(left, right)
                    .map(key -> CollatedSql.of(context).key(key, texts))
                    .toList();
        }
        return context.scalars
                .comparable(left, right)
                .orElseThrow(() -> Unfoldable.because(
                        Advice.ONE_TYPE,
                        "it merges a " + left.typeName() + " key with a " + right.typeName()
                                + " key, which can match only on null"));
    }

    private Relation join(Side outer, Side inner, Keep keep) {
        Algebra algebra = context.algebra;
        boolean pairs = keep == Keep.PAIRS || keep == Keep.PAIRS_AND_UNMATCHED;
        boolean byInnerJoin =
                (keep == Keep.PAIRS || keep == Keep.MATCHED) && !sql.dialect().has(Trait.JOINS_BY_INDEX);
        boolean marked = !byInnerJoin && keep != Keep.PAIRS_AND_UNMATCHED;
        int marker = -1;
        Side looked = pairs ? inner : distinctKeys(inner);
        Relation probe = context.stage(outer.relation(), outer.keys(), false);
        Relation build = context.stage(
                marked ? looked.relation().with(marker, Scalar.of(ColumnType.INT64, sql.whole(1))) : looked.relation(),
                looked.keys(),
                true);
        int shift = Algebra.width(probe.base());
        RexNode condition = IntStream.range(0, outer.keys().size())
                .mapToObj(i -> matching(
                        Algebra.field(probe.base(), i),
                        RexUtil.shift(Algebra.field(build.base(), i), shift),
                        outer.nullable().get(i) && inner.nullable().get(i),
                        collated.containsKey(i)))
                .reduce(sql::and)
                .orElseThrow();
        RelNode joined =
                algebra.join(probe.base(), build.base(), condition, byInnerJoin ? JoinRelType.INNER : JoinRelType.LEFT);
        Relation shifted =
                build.moved(joined, field -> Algebra.field(joined, ((RexInputRef) field).getIndex() + shift));
        Map<Integer, Scalar> columns = new TreeMap<>(probe.columns());
        inner.relation()
                .columns()
                .forEach((position, column) -> columns.put(
                        position,
                        !pairs
                                ? nullsLike(column)
                                : keep == Keep.PAIRS
                                        ? shifted.carried(position)
                                        : shifted.carried(position).orNull()));
        List<OrderKey> order =
                Stream.concat(probe.order().stream(), shifted.order().stream()).toList();
        if (!marked) {
            return new Relation(joined, columns, order);
        }
        RexNode mark = shifted.column(marker).value();
        return new Relation(
                algebra.filter(joined, keep == Keep.UNMATCHED ? sql.isNull(mark) : sql.isNotNull(mark)),
                columns,
                order);
    }

    private Scalar nullsLike(Scalar column) {
        return context.scalars.as(column.type(), context.scalars.nothing());
    }

    /** In M null matches null. Plain equality, which can use an index, does where one side has none. */
    private RexNode matching(RexNode a, RexNode b, boolean bothMayBeNull, boolean ofOneType) {
        if (!bothMayBeNull) {
            return sql.equal(a, b);
        }
        return ofOneType ? sql.test(Op.JOINS, a, b) : sql.test(Op.JOINS, sql.uniform(a), sql.uniform(b));
    }

    private Side distinctKeys(Side side) {
        Relation keys = context.stage(new Relation(side.relation().base(), Map.of(), List.of()), side.keys(), false);
        RelNode distinct = context.algebra.aggregate(keys.base(), side.keys().size(), List.of());
        return new Side(
                new Relation(distinct, Map.of(), List.of()),
                IntStream.range(0, side.keys().size())
                        .mapToObj(i -> Algebra.field(distinct, i))
                        .toList(),
                side.nullable());
    }

    public static final class Rules implements FoldRule.Family {
        @Override
        public List<FoldRule> rules() {
            return List.of(
                    FoldRule.ofNode(NestedJoin.class, MergeSteps::new, MergeSteps::unexpanded)
                            .reordering(),
                    FoldRule.ofNode(Join.class, MergeSteps::new, MergeSteps::join)
                            .reordering());
        }
    }
}
