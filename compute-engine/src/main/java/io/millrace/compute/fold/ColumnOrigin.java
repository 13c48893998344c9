package io.millrace.compute.fold;

import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.AddIndex;
import io.millrace.mashup.plan.Buffer;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.value.TableValue;

/** The step that made a column, as far back as each row stays one row in its place. Columns with equal origins are equal. */
record ColumnOrigin(TableValue step, int position) {
    static ColumnOrigin of(TableValue table, int position) {
        int before = keepsRows(table) ? positionInInput(table, position) : -1;
        return before < 0
                ? new ColumnOrigin(table, position)
                : of(table.inputs().get(0), before);
    }

    /** As {@link #of}, but back through sorts too. Columns with equal origins hold the same cells. */
    static ColumnOrigin inAnyOrder(TableValue table, int position) {
        ColumnOrigin origin = of(table, position);
        return origin.step() instanceof Sort sort ? inAnyOrder(sort.input(), origin.position()) : origin;
    }

    private static boolean keepsRows(TableValue node) {
        return !(node instanceof Filter || node instanceof Sort || node instanceof Slice);
    }

    /** Where a column is in the input of a step that hands it on unchanged. Negative if the step does not. */
    static int positionInInput(TableValue node, int position) {
        String name = node.columns().name(position);
        boolean same;
        if (node instanceof Reshape reshape) {
            return node.origin() == null ? reshape.picks().get(position).source() : -1;
        } else if (node instanceof ConvertColumns convert) {
            same = convert.conversions().stream()
                    .noneMatch(each -> each.column().equals(name));
        } else if (node instanceof TransformColumns transform) {
            same = transform.operations().stream()
                    .noneMatch(each -> each.column().equals(name));
        } else if (node instanceof AddColumn || node instanceof AddIndex) {
            same = position < node.columns().size() - 1;
        } else {
            same = node instanceof Filter
                    || node instanceof Sort
                    || node instanceof Slice
                    || node instanceof SharedTable
                    || node instanceof Buffer;
        }
        return same ? position : -1;
    }
}
