package io.millrace.compute.fold;

import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.value.TableValue;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Translates the expansion of a table or a record that is made from each group's rows, with window functions. */
record GroupExpansion(PlanFolder folder, FoldContext context) {
    /** What a step takes from each cell. */
    enum Taken {
        /** One row at most. */
        RECORD,
        /** Its rows, or one of nulls if it has none. */
        ROWS_OR_NULLS,
        ROWS
    }

    Relation expand(Expansion step, Taken taken, Demand demand) {
        context.sql.require("Expanding the rows of a group");
        GroupPlan nested = GroupPlan.of(step.input(), step.position(), context.evaluation);
        if ((taken == Taken.RECORD && nested.form() == GroupPlan.Form.TABLE)
                || (nested.form() == GroupPlan.Form.ROW && nested.mayBeEmpty())) {
            throw Unfoldable.because("a group may have another number of rows than the one that this step needs");
        }
        Group group = nested.rows().group();
        Window window = new Window(context, group.keyPositions().length);
        nested.steps().forEach(node -> context.groupKeys.put(node, window.groupKeys()));
        Demand inner = demand.of(demand.columns().stream().mapToInt(column -> step.isNew(column) ? column : -1));
        Demand outer = demand.of(demand.columns().stream().mapToInt(column -> step.isNew(column) ? -1 : column));
        IntUnaryOperator fieldOf = column -> nested.plan().columns().names().indexOf(step.fieldAt(column));
        Relation all = folder.passedOn(
                nested.plan(),
                inner.of(inner.columns().stream().mapToInt(fieldOf::applyAsInt)).in(Demand.Order.KEYS));
        Relation rows = all.mapped(inner, column -> context.columnOrNulls(all, fieldOf.applyAsInt(column)));
        List<RexNode> keys = window.partition(rows);
        boolean ordered = demand.regrouped().order() == Demand.Order.KEYS;
        boolean keepsEmpty = taken != Taken.ROWS;

        if (!ordered && !(keepsEmpty && nested.mayBeEmpty()) && needsOnlyKeys(step, outer, nested.rows())) {
            for (TableValue node = step.input();
                    !node.equals(group.input());
                    node = node.inputs().get(0)) {
                folder.absorb(node);
            }
            return rows.mapped(demand, column -> {
                        if (step.isNew(column)) {
                            return rows.carried(column);
                        }
                        int key = ColumnOrigin.of(step.input(), step.sourceOf(column))
                                .position();
                        return context.scalars.oneOf(
                                keys.get(key), List.of(nested.rows().keys().get(key)));
                    })
                    .orderedBy(List.of());
        }
        int[] hidden =
                IntStream.range(0, keys.size()).map(NestedColumns::hidden).toArray();
        Relation groups = folder.passedOn(
                step.input(),
                demand.regrouped()
                        .of(IntStream.concat(
                                outer.columns().stream().mapToInt(step::sourceOf), Arrays.stream(hidden))));
        Relation left = groups.mapped(outer, column -> groups.carried(step.sourceOf(column)));
        return new MergeSteps(folder, context)
                .onKeys(
                        ordered ? left : left.orderedBy(List.of()),
                        groups.columns(hidden),
                        rows.orderedBy(ordered ? window.order(rows) : List.of()),
                        keys,
                        keepsEmpty ? MergeSteps.Keep.PAIRS_AND_UNMATCHED : MergeSteps.Keep.PAIRS);
    }

    /** Whether the rows of the groups hold all that is wanted, so that no join with the groups is needed. */
    private static boolean needsOnlyKeys(Expansion step, Demand outer, GroupRows rows) {
        for (TableValue node = step.input();
                !node.equals(rows.group());
                node = node.inputs().get(0)) {
            if (node instanceof Filter || node instanceof Sort || node instanceof Slice) {
                return false;
            }
        }
        return rows.keys().stream().noneMatch(key -> key.may(Scalar.May.BE_NEGATIVE_ZERO))
                && outer.columns().stream()
                        .map(column -> ColumnOrigin.of(step.input(), step.sourceOf(column)))
                        .allMatch(origin -> origin.step().equals(rows.group())
                                && origin.position() < rows.keys().size());
    }
}
