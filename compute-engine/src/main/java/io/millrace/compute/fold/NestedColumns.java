package io.millrace.compute.fold;

import io.millrace.compute.formula.Formula;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.value.TableValue;
import java.util.ArrayList;
import java.util.List;

/**
 * SQL has no nested tables, but it can give aggregates of them. A step demands one as a column of its own, whose number
 * holds the nested column's position and the aggregate. That demand travels down to the merge or group that nests.
 */
final class NestedColumns {
    private static final int POSITIONS = 1 << 16;

    private static final int FIRST_HIDDEN = 1 << 30;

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

    /** A column that no step names, and that each hands on: a key of the group, or the file that a row is from. */
    static int hidden(int index) {
        return FIRST_HIDDEN + index * POSITIONS;
    }

    static boolean isHidden(int column) {
        return column >= FIRST_HIDDEN;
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
            if (isOne(column) && !isHidden(column) && !passes(node, positionOf(column))) {
                throw Unfoldable.because(
                        Advice.EXPAND_AT_ONCE,
                        "SQL has no nested tables, and can aggregate only those of a merge or a group");
            }
        }
    }

    private static boolean passes(TableValue node, int position) {
        if (node instanceof Group group) {
            return position >= group.keyPositions().length;
        } else if (node instanceof NestedJoin) {
            return position == node.columns().size() - 1;
        }
        return ColumnOrigin.positionInInput(node, position) >= 0
                && !(node instanceof ConvertColumns convert
                        && CsvSource.of(convert.input()).isPresent());
    }
}
