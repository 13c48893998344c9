package io.millrace.compute.fold;

import io.millrace.compute.formula.ConditionalAggregate;
import io.millrace.compute.formula.Formula;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.scalar.ScalarOperators;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Dialect.Trait;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.Op;
import io.millrace.compute.sql.OrderKey;
import io.millrace.compute.sql.Types;
import io.millrace.mashup.parquet.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Builds one SQL aggregation from M's list aggregates. An aggregate fails if any cell that it forces does. */
final class Aggregation {
    private static final String ORDERED_DIFFERENTLY = "[\\x{E000}-\\x{FFFF}]";

    private final FoldContext context;
    private final Expressions sql;
    private final Relation input;
    private final List<Scalar> keys;
    private final List<RexNode> operands = new ArrayList<>();
    private final List<Algebra.Measure> measures = new ArrayList<>();
    private final @Nullable List<RexNode> partition;
    private @Nullable RelNode result;

    Aggregation(FoldContext context, Relation input, List<Scalar> keys) {
        this(context, input, keys, null);
    }

    private Aggregation(FoldContext context, Relation input, List<Scalar> keys, @Nullable List<RexNode> partition) {
        this.partition = partition;
        this.context = context;
        this.sql = context.sql;
        this.input = input;
        this.keys = keys;
        keys.forEach(key -> operands.add(key.value()));
    }

    /** One whose results are window functions, which give each row its group's. It needs no {@link #finish}. */
    static Aggregation besideRows(Window window, Relation input) {
        return new Aggregation(window.context(), input, List.of(), window.partition(input));
    }

    /**
     * Adds an aggregate. Its result can be had after {@link #finish}.
     *
     * @param only true of the rows that count, if not all do
     */
    Supplier<Scalar> add(Formula.Call call, Function<String, Scalar> columns, @Nullable RexNode only) {
        String function = call.function();
        sql.require(function);
        if (function.equals("Table.RowCount")
                || (function.equals("List.Count") && call.arguments().get(0) instanceof Formula.Column)) {
            Supplier<RexNode> rows = countRows(only);
            return () -> Scalar.of(ColumnType.INT64, rows.get());
        }
        Scalar column = columns.apply(call.columns().iterator().next());
        boolean inDoubles = function.equals("List.Sum") || function.equals("List.Average");
        Scalar cell = among(inDoubles || function.equals("List.NonNullCount") ? column.roughly() : column, only);
        return switch (function) {
            case "List.Sum", "List.Average" -> sum(cell, function.equals("List.Average"));
            case "List.Min" -> extreme(cell, SqlStdOperatorTable.MIN);
            case "List.Max" -> extreme(cell, SqlStdOperatorTable.MAX);
            case "List.NonNullCount" -> {
                Supplier<RexNode> count = measure(SqlStdOperatorTable.COUNT, false, cell.value());
                yield failing(cell.fails(), () -> Scalar.of(ColumnType.INT64, count.get()));
            }
            default -> countDistinct(cell, only);
        };
    }

    /** It fails if the condition does for any row of the group. */
    Supplier<Scalar> add(ConditionalAggregate conditional, Function<String, Scalar> columns) {
        sql.require("An aggregate with a condition");
        Map<Formula, Scalar> cells = new HashMap<>();
        conditional.condition().columns().forEach(name -> cells.put(new Formula.Column(name), columns.apply(name)));
        Scalar condition = context.translate(conditional.condition(), cells);
        Supplier<Scalar> tested = failing(condition.fails(), context.scalars::nothing);
        Supplier<Scalar> total =
                add(conditional.aggregate(), columns, new ScalarOperators(context.scalars).logical(condition));
        return () -> context.scalars.strict(total.get(), tested.get());
    }

    /** The cell of the one row of which a condition is true. Several such rows are an error. */
    Supplier<Scalar> single(Scalar column, RexNode only) {
        Scalar cell = among(column, only);
        Supplier<RexNode> value = extremeOf(SqlStdOperatorTable.MIN, cell.value());
        Supplier<RexNode> rows = countRows(only);
        Supplier<Scalar> result = failing(cell.fails(), () -> context.scalars.oneOf(value.get(), List.of(cell)));
        return () -> context.scalars.erringIf(result.get(), sql.less(sql.whole(1), rows.get()));
    }

    private Scalar among(Scalar cell, @Nullable RexNode only) {
        if (only == null) {
            return cell;
        }
        return context.scalars
                .oneOf(sql.choose(only, cell.value(), sql.nothing(cell.sqlType())), List.of(cell))
                .orNull()
                .withFails(cell.fails() == null ? null : sql.and(only, cell.fails()));
    }

    /** A value chosen among a column's own. An instant that a source holds comes back as the source gives it. */
    private Scalar chosen(RexNode value, Scalar among) {
        Scalar result = context.scalars.oneOf(value, List.of(among));
        return among.type() == ColumnType.DATETIMEZONE
                        && among.original() != null
                        && sql.dialect().has(Trait.SOURCE)
                ? result.withOriginal(Scalar.Original.of(value, false))
                : result;
    }

    private Supplier<Scalar> sum(Scalar cell, boolean average) {
        Supplier<RexNode> sum = measure(SqlStdOperatorTable.SUM, false, context.scalars.asDouble(cell));
        Supplier<RexNode> count = average ? measure(SqlStdOperatorTable.COUNT, false, cell.value()) : sum;
        return failing(cell.fails(), () -> {
            RexNode total = sql.cast(sum.get(), ColumnType.DOUBLE);
            return Scalar.computed(
                    average
                            ? sql.call(Op.DIVIDE, ColumnType.DOUBLE, total, sql.cast(count.get(), ColumnType.DOUBLE))
                            : total);
        });
    }

    private Supplier<Scalar> extreme(Scalar cell, SqlAggFunction function) {
        context.scalars.requireComparable(cell);
        RexNode unsure = null;
        RexNode value = cell.value();
        if (context.scalars.mayBeNaN(cell)) {
            unsure = context.scalars.isNaN(cell.value());
        } else if (cell.type() == ColumnType.TEXT && !sql.dialect().has(Trait.UTF_16)) {
            unsure = sql.finds(value, ORDERED_DIFFERENTLY);
            value = sql.call(Op.CODE_POINT_ORDER, ColumnType.TEXT, value);
        }
        Supplier<RexNode> extreme = extremeOf(function, value);
        return failing(
                sql.either(cell.fails(), unsure),
                () -> chosen(extreme.get(), cell).orNull());
    }

    /** One of the texts that a collation has put in a group. */
    Supplier<Scalar> spelling(Scalar key) {
        Supplier<RexNode> least = extremeOf(SqlStdOperatorTable.MIN, key.value());
        return () -> context.scalars.oneOf(least.get(), List.of(key));
    }

    /** Not every database has a least and a greatest logical, so those are compared as numbers. */
    private Supplier<RexNode> extremeOf(SqlAggFunction function, RexNode value) {
        if (Types.columnTypeOf(value.getType()) != ColumnType.BOOLEAN
                || !sql.dialect().has(Trait.SOURCE)) {
            return measure(function, false, value);
        }
        Supplier<RexNode> number =
                measure(function, false, sql.choose(sql.isNull(value), sql.nothing(ColumnType.INT64), sql.flag(value)));
        return () -> sql.equal(number.get(), sql.whole(1));
    }

    /** In M, null is one of the distinct values. */
    private Supplier<Scalar> countDistinct(Scalar cell, @Nullable RexNode only) {
        context.scalars.requireComparable(cell);
        Supplier<RexNode> distinct = measure(SqlStdOperatorTable.COUNT, true, cell.value());
        Supplier<RexNode> present = measure(SqlStdOperatorTable.COUNT, false, cell.value());
        Supplier<RexNode> rows = countRows(only);
        return failing(cell.fails(), () -> {
            RexNode forNull = sql.choose(sql.less(present.get(), rows.get()), sql.whole(1), sql.whole(0));
            return Scalar.of(ColumnType.INT64, sql.call(Op.ADD, ColumnType.INT64, distinct.get(), forNull));
        });
    }

    Supplier<Scalar> failing(@Nullable RexNode cellFails, Supplier<Scalar> value) {
        if (cellFails == null) {
            return value;
        }
        Supplier<RexNode> any = measure(SqlStdOperatorTable.MAX, false, sql.flag(cellFails));
        return () -> value.get().withFails(sql.equal(any.get(), sql.whole(1)));
    }

    private Supplier<RexNode> countRows(@Nullable RexNode only) {
        return only == null
                ? register(new Algebra.Measure(SqlStdOperatorTable.COUNT, false, List.of()))
                : measure(
                        SqlStdOperatorTable.COUNT,
                        false,
                        sql.choose(only, sql.whole(1), sql.nothing(ColumnType.INT64)));
    }

    Supplier<RexNode> measure(SqlAggFunction function, RexNode... given) {
        return measure(function, false, given);
    }

    private Supplier<RexNode> measure(SqlAggFunction function, boolean distinct, RexNode... given) {
        Arrays.stream(given).filter(operand -> !operands.contains(operand)).forEach(operands::add);
        return register(new Algebra.Measure(
                function, distinct, Arrays.stream(given).map(operands::indexOf).toList()));
    }

    private Supplier<RexNode> register(Algebra.Measure measure) {
        if (partition != null) {
            RexNode value = over(measure, partition);
            return () -> value;
        }
        if (!measures.contains(measure)) {
            measures.add(measure);
        }
        int position = keys.size() + measures.indexOf(measure);
        return () -> Algebra.field(Objects.requireNonNull(result), position);
    }

    private RexNode over(Algebra.Measure measure, List<RexNode> groupKeys) {
        List<RexNode> given = measure.fields().stream().map(operands::get).toList();
        return sql.window(
                measure.function().getName()
                        + (measure.distinct() ? "(DISTINCT " : "(")
                        + (given.isEmpty() ? "*)" : "{0})"),
                measure.function().equals(SqlStdOperatorTable.COUNT)
                        ? ColumnType.INT64
                        : Types.columnTypeOf(given.get(0).getType()),
                given,
                groupKeys,
                List.of(),
                "");
    }

    /**
     * Gives the groups, with the keys as their first columns.
     *
     * @param inOrder whether groups need the order in which their keys first appear
     * @param evenIfEmpty whether no keys and no rows give a row, as in SQL, or none, as in Table.Group
     */
    Relation finish(boolean inOrder, boolean evenIfEmpty) {
        // Only a table of a source has no keys for its order, as it has no order.
        boolean ordered = inOrder
                && (keys.isEmpty() || !input.order().isEmpty() || !sql.dialect().has(Trait.SOURCE));
        Algebra algebra = context.algebra;
        Supplier<RexNode> position = keys.isEmpty()
                ? countRows(null)
                : ordered ? measure(SqlStdOperatorTable.MIN, false, context.ordinal(input)) : null;
        RelNode rows = context.stage(new Relation(input.base(), Map.of(), List.of()), operands, false)
                .base();
        RelNode groups = algebra.aggregate(rows, keys.size(), measures);
        List<RexNode> fields = IntStream.range(0, Algebra.width(groups))
                .mapToObj(i -> Algebra.field(groups, i))
                .toList();
        RelNode staged = context.stage(new Relation(groups, Map.of(), List.of()), fields, false)
                .base();
        result = staged;
        Map<Integer, Scalar> columns = new TreeMap<>();
        for (int i = 0; i < keys.size(); i++) {
            columns.put(i, chosen(Algebra.field(staged, i), keys.get(i)));
        }
        if (position == null) {
            return new Relation(staged, columns, List.of());
        }
        RelNode base = keys.isEmpty() && !evenIfEmpty
                ? algebra.filter(staged, sql.less(sql.whole(0), position.get()))
                : staged;
        return new Relation(base, columns, ordered ? List.of(new OrderKey(position.get(), false)) : List.of());
    }
}
