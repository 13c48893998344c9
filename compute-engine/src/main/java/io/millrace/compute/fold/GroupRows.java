package io.millrace.compute.fold;

import io.millrace.compute.formula.StandIn;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.OrderKey;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.plan.ColumnUse;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stands for the rows of any one group. A function that is given it returns its steps as a plan, in whatever way they are
 * written. One that looks at the rows themselves is refused.
 */
final class GroupRows extends TableValue implements StandIn {
    private final Group group;
    private List<Scalar> keys = List.of();

    GroupRows(Group group) {
        this.group = group;
    }

    Group group() {
        return group;
    }

    /** The group's keys, once this has been translated. Only their types still hold. */
    List<Scalar> keys() {
        return keys;
    }

    @Override
    protected Columns computeColumns() {
        return group.input().columns();
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        throw readsRows();
    }

    private static Unfoldable readsRows() {
        return Unfoldable.because(
                Advice.TOTAL_BESIDE_ROWS,
                "its function computes something from all rows of a group that has no SQL twin there");
    }

    /** The rows of all groups, with the keys first in their order, as a {@link Window} needs them. */
    Relation translate(PlanFolder folder, FoldContext context, Demand demand) {
        if (!context.groupKeys.containsKey(this)) {
            throw readsRows();
        }
        int[] positions = group.keyPositions();
        CollatedSql.atSource(context.collations.keysOf(group, positions), context);
        // If the rows must be loaded, the group's aggregates can then use the same ones.
        IntStream aggregated = group.aggregates().stream()
                .flatMap(
                        aggregate -> ColumnUse.of(aggregate.function()).stream().flatMap(Set::stream))
                .mapToInt(columns().names()::indexOf);
        Relation input = folder.input(
                group.input(),
                demand.within(
                                columns().size(),
                                IntStream.concat(Arrays.stream(positions), aggregated)
                                        .toArray())
                        .in(Demand.Order.KEYS)
                        .whole());
        keys = context.forcedKeys(input, positions);
        return input.orderedBy(Stream.concat(
                        keys.stream().map(key -> new OrderKey(key.value(), false)), input.order().stream())
                .toList());
    }
}
