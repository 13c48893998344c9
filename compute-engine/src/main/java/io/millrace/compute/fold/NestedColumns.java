package io.millrace.compute.fold;

import io.millrace.compute.formula.Formula;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.AddIndex;
import io.millrace.mashup.plan.Buffer;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.value.TableValue;
import java.util.ArrayList;
import java.util.List;

/**
 * SQL has no nested tables, but it can give aggregates of them. A step demands one as a column of its own, whose number
 * holds the nested column's position and the aggregate. That demand travels down to the merge or group that nests.
 */
final class NestedColumns {
    private static final int POSITIONS = 1 << 16;

    private final List<Formula> aggregates = new ArrayList<>();

    int of(int position, Formula aggregate) {
        if (!aggregates.contains(aggregate)) {
            aggregates.add(aggregate);
        }
        return (aggregates.indexOf(aggregate) + 1) * POSITIONS + position;
    }

    Formula aggregateOf(int column) {
        return aggregates.get(column / POSITIONS - 1);
    }

    static boolean isOne(int column) {
        return column >= POSITIONS;
    }

    static boolean areIn(Demand demand) {
        return demand.columns().stream().anyMatch(NestedColumns::isOne);
    }

    /** The position in its table of any demanded column. */
    static int positionOf(int column) {
        return column % POSITIONS;
    }

    /** The same demand of the column at another position. */
    static int movedTo(int position, int column) {
        return position < 0 ? position : column - positionOf(column) + position;
    }

    /** Refuses a node that neither makes the demanded nested tables nor hands them on as they are. */
    static void requirePassage(TableValue node, Demand demand) {
        for (int column : demand.columns()) {
            if (isOne(column) && !passes(node, positionOf(column))) {
                throw Unfoldable.because(
                        Advice.EXPAND_AT_ONCE,
                        "SQL has no nested tables, and can aggregate only those of a merge or a group");
            }
        }
    }

    private static boolean passes(TableValue node, int position) {
        String name = node.columns().name(position);
        boolean last = position == node.columns().size() - 1;
        if (node instanceof ConvertColumns convert) {
            return FileScans.csvOf(convert.input()).isEmpty()
                    && convert.conversions().stream()
                            .noneMatch(each -> each.column().equals(name));
        } else if (node instanceof TransformColumns transform) {
            return transform.operations().stream()
                    .noneMatch(each -> each.column().equals(name));
        } else if (node instanceof Reshape reshape) {
            return node.origin() == null && reshape.picks().get(position).source() != Reshape.NULLS;
        } else if (node instanceof Group group) {
            return position >= group.keyPositions().length;
        } else if (node instanceof AddColumn || node instanceof AddIndex) {
            return !last;
        }
        return node instanceof NestedJoin
                ? last
                : node instanceof Filter
                        || node instanceof Sort
                        || node instanceof Slice
                        || node instanceof SharedTable
                        || node instanceof Buffer;
    }
}
