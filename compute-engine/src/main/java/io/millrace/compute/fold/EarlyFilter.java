package io.millrace.compute.fold;

import io.millrace.compute.formula.Purity;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.value.TableValue;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Puts a filter before a table's last custom columns. After them it would keep a function with no twin out of DuckDB, which
 * would call that for the dropped rows too.
 *
 * @param column the only one that the filter reads
 */
public record EarlyFilter(String column, UnaryOperator<TableValue> filter) {
    public TableValue apply(TableValue table) {
        // What a database is sent of a filter is up to Narrowing.
        return SourcePlans.readsDatabase(table)
                ? filter.apply(table)
                : moved(table).orElseGet(() -> filter.apply(table));
    }

    /** Empty if the filter would pass no function. */
    private Optional<TableValue> moved(TableValue step) {
        if (!isRowWise(step) || !handsOnColumn(step)) {
            return Optional.empty();
        }
        TableValue input = step.inputs().get(0);
        boolean calls = step instanceof AddColumn || step instanceof TransformColumns;
        return moved(input)
                .or(() -> calls ? Optional.of(filter.apply(input)) : Optional.empty())
                .map(filtered -> {
                    TableValue again =
                            step instanceof Reshape reshape ? reshape.over(filtered) : Narrowing.over(step, filtered);
                    Optional.ofNullable(step.site()).ifPresent(again::createdAt);
                    return again;
                });
    }

    /** A function that reads other rows folds only over the very table that it names. */
    private static boolean isRowWise(TableValue step) {
        if (step instanceof AddColumn added) {
            return Purity.isSelfContained(added.generator());
        } else if (step instanceof TransformColumns transform) {
            return transform.operations().stream().allMatch(each -> Purity.isSelfContained(each.function()));
        }
        return step instanceof Reshape || step instanceof ConvertColumns || step instanceof Sort;
    }

    private boolean handsOnColumn(TableValue step) {
        int position = step.columns().names().indexOf(column);
        int before = position < 0 ? -1 : ColumnOrigin.positionInInput(step, position);
        return before >= 0
                && step.inputs().get(0).columns().name(before).equals(column)
                && step.inputs()
                        .get(0)
                        .columns()
                        .type(before)
                        .sameAs(step.columns().type(position));
    }
}
