package io.millrace.compute.fold;

import io.millrace.compute.formula.Formula;
import io.millrace.compute.formula.StandIn;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.scalar.Scalars;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.Op;
import io.millrace.compute.sql.Types;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.plan.AddIndex;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.ColumnList;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Origin;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Translates the parts of a function of a row that reach other rows of its table: through an index column the row before or
 * after, and the total of the rows so far; and within a group, a total of all its rows.
 */
final class OtherRows {
    private static final int FARTHEST = 100_000;
    private static final String FRACTIONS = "SQL would add the fractions of a running total in another order than M";

    private final Map<Formula, Reach> reaches = new LinkedHashMap<>();
    private final TableValue table;

    private enum Use {
        CELL,
        CELL_OR_NULL,
        TOTAL,
        TOTAL_OF_GROUP
    }

    /** @param distance from the row itself to the one that is read, or to the first that is not added up */
    private record Reach(Use use, int column, long distance) {}

    /** The rows, and what stands for each part of the formula in them. */
    record Reached(Relation relation, Map<Formula, Scalar> parts) {}

    OtherRows(TableValue table, Formula formula) {
        this.table = table;
        formula.all().forEach(part -> reachOf(part).ifPresent(reach -> reaches.put(part, reach)));
    }

    boolean isEmpty() {
        return reaches.isEmpty();
    }

    boolean includes(Formula part) {
        return reaches.containsKey(part);
    }

    IntStream columns() {
        return reaches.values().stream().mapToInt(Reach::column);
    }

    private Optional<Reach> reachOf(Formula part) {
        if (part instanceof Formula.ItemAt item) {
            return reach(item.optional() ? Use.CELL_OR_NULL : Use.CELL, item.list(), null, item.position());
        } else if (part instanceof Formula.Field field && field.target() instanceof Formula.ItemAt row) {
            return reach(
                    row.optional() && field.optional() ? Use.CELL_OR_NULL : Use.CELL,
                    row.list(),
                    field.name(),
                    row.position());
        } else if (part instanceof Formula.Call call
                && call.arguments().size() == 1
                && call.arguments().get(0) instanceof Formula.Constant rows
                && StandIn.isTotal(call.function(), rows.value())) {
            return ofGroup(rows.value());
        } else if (part instanceof Formula.Call sum
                && sum.function().equals("List.Sum")
                && sum.arguments().size() == 1) {
            Formula summed = sum.arguments().get(0);
            return (summed instanceof Formula.Field field
                            ? total(field.target(), "Table", field.name())
                            : total(summed, "List", null))
                    .filter(reach -> reach.distance() == 0 || reach.distance() == 1);
        }
        return Optional.empty();
    }

    /** Empty unless the rows are those of the step's own table, in any order. */
    private Optional<Reach> ofGroup(Value rows) {
        List<ColumnOrigin> origins = rows instanceof ColumnList list
                ? List.of(ColumnOrigin.inAnyOrder(list.table(), list.position()))
                : IntStream.range(0, rows.asTable().columns().size())
                        .mapToObj(position -> ColumnOrigin.inAnyOrder(rows.asTable(), position))
                        .toList();
        return IntStream.range(0, table.columns().size())
                .filter(own -> origins.contains(ColumnOrigin.inAnyOrder(table, own)))
                .mapToObj(own -> new Reach(Use.TOTAL_OF_GROUP, own, 0))
                .findFirst();
    }

    private Optional<Reach> total(Formula first, String family, @Nullable String column) {
        if (!(first instanceof Formula.Call call)) {
            return Optional.empty();
        }
        List<Formula> arguments = call.arguments();
        boolean fromTheStart = call.function().equals(family + ".FirstN")
                || (call.function().equals(family + ".Range")
                        && arguments.size() == 3
                        && wholeOf(arguments.get(1)).equals(Optional.of(0L)));
        return fromTheStart
                ? reach(Use.TOTAL, arguments.get(0), column, arguments.get(arguments.size() - 1))
                : Optional.empty();
    }

    /** @param column null if the rows are a list of one column's cells */
    private Optional<Reach> reach(Use use, Formula rows, @Nullable String column, Formula position) {
        Value value = rows instanceof Formula.Constant known ? known.value() : Value.NULL;
        value = Origin.of(value, "List.Buffer").map(call -> call.argument(0)).orElse(value);
        ColumnOrigin origin;
        if (column == null && value instanceof ColumnList list) {
            origin = ColumnOrigin.of(list.table(), list.position());
        } else if (column != null
                && value instanceof TableValue other
                && other.columns().names().contains(column)) {
            origin = ColumnOrigin.of(other, other.columns().positionOf(column));
        } else {
            return Optional.empty();
        }
        return IntStream.range(0, table.columns().size())
                .filter(own -> ColumnOrigin.of(table, own).equals(origin))
                .boxed()
                .findFirst()
                .flatMap(own -> distanceOf(position)
                        .filter(distance -> Math.abs(distance) <= FARTHEST)
                        .map(distance -> new Reach(use, own, distance)));
    }

    private Optional<Long> distanceOf(Formula position) {
        if (position instanceof Formula.Column column && table.columns().names().contains(column.name())) {
            return ColumnOrigin.of(table, table.columns().positionOf(column.name()))
                                            .step()
                                    instanceof AddIndex index
                            && index.step() == 1
                    ? wholeOf(new Formula.Constant(NumberValue.of(index.first())))
                    : Optional.empty();
        }
        if (position instanceof Formula.Binary sum
                && (sum.operator() == BinaryOp.ADD || sum.operator() == BinaryOp.SUBTRACT)) {
            return wholeOf(sum.right())
                    .flatMap(steps -> distanceOf(sum.left())
                            .map(from -> sum.operator() == BinaryOp.ADD ? from + steps : from - steps));
        }
        return Optional.empty();
    }

    private static Optional<Long> wholeOf(Formula formula) {
        return formula instanceof Formula.Constant known
                        && known.value() instanceof NumberValue number
                        && number.isLong()
                        && Math.abs(number.doubleValue()) <= FARTHEST
                ? Optional.of(number.longValue())
                : Optional.empty();
    }

    /** @param input with keys for its order */
    Reached translate(Window window, Relation input) {
        FoldContext context = window.context();
        context.sql.require("Reading other rows");
        List<Formula> parts = List.copyOf(reaches.keySet());
        Relation widened = input;
        for (int i = 0; i < parts.size(); i++) {
            Reach reach = Objects.requireNonNull(reaches.get(parts.get(i)));
            widened = widened.with(
                    -1 - i,
                    switch (reach.use()) {
                        case CELL, CELL_OR_NULL -> cell(window, input, reach);
                        case TOTAL -> total(window, input, reach);
                        case TOTAL_OF_GROUP -> ofGroup(window, input, (Formula.Call) parts.get(i), reach);
                    });
        }
        Relation staged = context.stage(widened);
        Map<Formula, Scalar> scalars = new HashMap<>();
        IntStream.range(0, parts.size()).forEach(i -> scalars.put(parts.get(i), staged.column(-1 - i)));
        return new Reached(staged.only(input.columns().keySet()), scalars);
    }

    private static Scalar ofGroup(Window window, Relation input, Formula.Call call, Reach reach) {
        Formula.Call aggregate = new Formula.Call(call.function(), List.of(new Formula.Column("")));
        return Aggregation.besideRows(window, input)
                .add(aggregate, any -> input.column(reach.column()), null)
                .get();
    }

    /** A position before the first row is an error even where it is optional. */
    private static Scalar cell(Window window, Relation input, Reach reach) {
        Expressions sql = window.context().sql;
        Scalars scalars = window.context().scalars;
        String function = (reach.distance() < 0 ? "LAG" : "LEAD") + "({0}, " + Math.abs(reach.distance()) + ")";
        Scalar cell = input.column(reach.column());
        UnaryOperator<RexNode> there =
                value -> window.over(input, function, value, Types.columnTypeOf(value.getType()), "");
        Scalar other = scalars.oneOf(there.apply(cell.value()), List.of(cell))
                .orNull()
                .withFails(
                        cell.fails() == null ? null : there.apply(cell.fails()),
                        cell.errs() == null ? null : there.apply(cell.errs()));
        return reach.use() == Use.CELL_OR_NULL && reach.distance() >= 0
                ? other
                : scalars.erringIf(other, sql.isNull(there.apply(sql.whole(1))));
    }

    /** SQL adds in an order of its own, which gives M's very digits only for whole numbers that stay below 10^15. */
    private static Scalar total(Window window, Relation input, Reach reach) {
        Expressions sql = window.context().sql;
        Scalar cell = input.column(reach.column());
        if (cell.type() == ColumnType.DECIMAL) {
            throw Unfoldable.because(Advice.NONE, FRACTIONS);
        }
        RexNode value = window.context().scalars.asDouble(cell);
        RexNode limit = sql.number(NumberValue.PLAIN_LIMIT);
        RexNode odd = sql.unequal(value, sql.call(Op.FLOOR, ColumnType.DOUBLE, value));
        if (cell.type() == ColumnType.DOUBLE && window.context().finds(input, odd)) {
            throw Unfoldable.gaveUp(FRACTIONS, null);
        }
        if (cell.may(Scalar.May.BE_NEGATIVE_ZERO)) {
            odd = sql.or(
                    odd,
                    sql.equal(
                            sql.call(Op.DIVIDE, ColumnType.DOUBLE, sql.number(1), value),
                            sql.number(Double.NEGATIVE_INFINITY)));
        }
        RexNode size = sql.choose(
                cell.fails() == null ? odd : sql.or(cell.fails(), odd),
                limit,
                sql.call(Op.ABS, ColumnType.DOUBLE, value));
        String frame =
                " ROWS BETWEEN UNBOUNDED PRECEDING AND " + (reach.distance() == 0 ? "1 PRECEDING" : "CURRENT ROW");
        return Scalar.of(ColumnType.DOUBLE, window.over(input, "SUM({0})", value, ColumnType.DOUBLE, frame))
                .withFails(sql.atMost(limit, window.over(input, "SUM({0})", size, ColumnType.DOUBLE, frame)));
    }
}
