package io.millrace.mashup.plan;

import io.millrace.mashup.spill.Holding;
import io.millrace.mashup.spill.RowsByKey;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.Total;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Groups whose aggregates are all row counts or totals of a column, and so need none of their rows kept. Totalling evaluates cells
 * that M might leave alone. So it begins only if the first rows hold nothing but values, or when rows would go to disk.
 */
final class GroupTotals {
    private static final int ROWS_LOOKED_AT = 1 << 10;

    /** The rows of further keys are kept, since those can go to disk. */
    private static final int MOST_TOTALS = 1 << 17;

    private final List<Column> columns;
    private final RowsByKey others;
    private final Holding holding = new Holding();
    private final List<Group.Keyed> waiting = new ArrayList<>();
    private final Map<ValueKey, Running> groups = new LinkedHashMap<>();
    private volatile boolean begun;

    /** One aggregate. With no function, it counts the rows. */
    private record Column(
            @Nullable FunctionValue function,
            int position,
            @Nullable Site site) {
        static final Column ROW_COUNT = new Column(null, -1, null);
    }

    private GroupTotals(List<Column> columns, RowsByKey others) {
        this.columns = columns;
        this.others = others;
    }

    /** @param others takes the rows that are not totalled. Their keys all first appear after those of the totals */
    static Optional<GroupTotals> of(List<Group.Aggregate> aggregates, Columns nested, RowsByKey others) {
        List<Column> columns = aggregates.stream()
                .flatMap(aggregate -> columnOf(aggregate.function(), nested).stream())
                .toList();
        return columns.size() == aggregates.size() ? Optional.of(new GroupTotals(columns, others)) : Optional.empty();
    }

    private static Optional<Column> columnOf(FunctionValue aggregate, Columns nested) {
        if (!(aggregate instanceof Closure closure)) {
            return Optional.of(Column.ROW_COUNT).filter(count -> countsRows(aggregate));
        }
        TypeValue type = closure.syntax().type();
        if (closure.parameterCount() != 1
                || type.inner().base() != Kind.ANY
                || type.members().get(0).type().base() != Kind.ANY
                || !(closure.syntax().body() instanceof Expr.Invoke call)
                || call.arguments().size() != 1
                || !(call.function() instanceof Expr.Identifier name)
                || isParameter(name, closure)
                || !(Lazy.attempt(() -> closure.evaluateOutside(name)) instanceof FunctionValue callee)) {
            return Optional.empty();
        }
        if (call.arguments().get(0) instanceof Expr.FieldAccess access
                && isParameter(access.target(), closure)
                && nested.names().contains(access.field())
                && callee.newTotal() != null) {
            return Optional.of(new Column(callee, nested.positionOf(access.field()), call.site()));
        }
        return Optional.of(Column.ROW_COUNT)
                .filter(count -> isParameter(call.arguments().get(0), closure) && countsRows(callee));
    }

    private static boolean countsRows(FunctionValue function) {
        return "Table.RowCount".equals(function.libraryName());
    }

    private static boolean isParameter(Expr expression, Closure closure) {
        return expression instanceof Expr.Identifier name
                && name.name().equals(closure.syntax().type().members().get(0).name());
    }

    /** Evaluates the cells that {@link #add} will. Any thread may call it. */
    void prepare(Lazy[] row) {
        if (begun) {
            for (Lazy cell : row) {
                Lazy.attempt(cell);
            }
        }
    }

    void add(Group.Keyed keyed) {
        if (begun) {
            total(keyed);
            return;
        }
        waiting.add(keyed);
        if (holding.overflowsWith(keyed.row()) || (waiting.size() == ROWS_LOOKED_AT && areEvaluated(waiting))) {
            begun = true;
            waiting.forEach(this::total);
            waiting.clear();
        }
    }

    private static boolean areEvaluated(List<Group.Keyed> rows) {
        return rows.stream()
                .flatMap(keyed -> Arrays.stream(keyed.row()))
                .allMatch(cell -> cell instanceof Value || cell instanceof Lazy.Failed);
    }

    private void total(Group.Keyed keyed) {
        Running group = groups.get(keyed.key());
        if (group == null && groups.size() < MOST_TOTALS / (columns.size() + 1)) {
            group = new Running();
            groups.put(keyed.key(), group);
        }
        if (group == null) {
            others.add(keyed.key(), keyed.row());
        } else {
            group.add(keyed.row());
        }
    }

    /** Call it after the last row. Gives the groups that were totalled, and leaves all other rows with the others. */
    Cursor<Group.Formed> finish() {
        waiting.forEach(keyed -> others.add(keyed.key(), keyed.row()));
        waiting.clear();
        return Cursor.<Map.Entry<ValueKey, Running>>of(groups.entrySet())
                .map(group -> new Group.Formed(group.getKey(), group.getValue()::result));
    }

    private final class Running {
        private final @Nullable Total[] totals = new Total[columns.size()];
        private final @Nullable MError[] errors = new MError[columns.size()];
        private long rows;

        Running() {
            for (int i = 0; i < totals.length; i++) {
                FunctionValue function = columns.get(i).function();
                totals[i] = function == null ? null : function.newTotal();
            }
        }

        void add(Lazy[] row) {
            rows++;
            for (int i = 0; i < totals.length; i++) {
                Total total = totals[i];
                if (total != null && errors[i] == null) {
                    try {
                        Value item = Lazy.forced(row[columns.get(i).position()]);
                        if (!item.isNull()) {
                            total.add(item);
                        }
                    } catch (MError error) {
                        errors[i] = error;
                    }
                }
            }
        }

        Value result(int column) {
            Total total = totals[column];
            MError error = errors[column];
            if (error != null) {
                throw error.at(columns.get(column).site());
            }
            return total == null ? NumberValue.of(rows) : total.result();
        }
    }
}
