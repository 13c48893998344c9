package io.millrace.compute.formula;

import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.NumberValue;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The aggregates of a table that SQL computes. */
public final class Aggregates {
    public static final Formula ROW_COUNT = new Formula.Call("Table.RowCount", List.of(new Formula.Argument()));

    /** The editor's "Count distinct rows". */
    public static final Formula DISTINCT_ROW_COUNT = new Formula.Call(
            "Table.RowCount", List.of(new Formula.Call("Table.Distinct", List.of(new Formula.Argument()))));

    private static final Set<String> COUNTS = Set.of("Table.RowCount", "List.Count", "List.NonNullCount");
    private static final Set<String> OF_A_COLUMN =
            Set.of("List.Sum", "List.Average", "List.Min", "List.Max", "List.Count", "List.NonNullCount");

    private Aggregates() {}

    /** Whether a formula is one aggregate of its argument, a table. */
    public static boolean is(Formula formula) {
        if (!(formula instanceof Formula.Call call) || call.arguments().size() != 1) {
            return false;
        }
        Formula argument = call.arguments().get(0);
        return formula.equals(ROW_COUNT)
                || (argument instanceof Formula.Column
                        ? OF_A_COLUMN.contains(call.function())
                        : call.function().equals("List.Count")
                                && argument instanceof Formula.Call inner
                                && inner.function().equals("List.Distinct")
                                && inner.arguments().size() == 1
                                && inner.arguments().get(0) instanceof Formula.Column);
    }

    /** Whether an aggregate of no rows is 0, and not null. */
    public static boolean counts(@Nullable Formula aggregate) {
        return aggregate instanceof Formula.Call call && COUNTS.contains(call.function());
    }

    /** A function of a list, as an aggregate of one column. */
    public static Formula.Call of(FunctionValue function, String column) {
        return over(FormulaReader.read(function), Formula.Argument.class::isInstance, column)
                .orElseThrow(() -> Unfoldable.because(
                        Objects.requireNonNullElse(function.libraryName(), "its aggregate") + " has no SQL twin"));
    }

    /** A call, or an aggregate of a nested table if it is one. */
    static Formula recognised(Formula.Call call) {
        if (call.arguments().size() == 1 && call.arguments().get(0) instanceof Formula.Column table) {
            Formula rows = new Formula.Nested(table.name(), ROW_COUNT);
            return switch (call.function()) {
                case "Table.RowCount" -> rows;
                case "Table.IsEmpty" ->
                    new Formula.Binary(BinaryOp.EQUAL, rows, new Formula.Constant(NumberValue.of(0)));
                default -> call;
            };
        }
        return call.all()
                .filter(Formula.InnerColumn.class::isInstance)
                .map(Formula.InnerColumn.class::cast)
                .findFirst()
                .flatMap(inner -> over(call, inner::equals, inner.name())
                        .<Formula>map(aggregate -> new Formula.Nested(inner.outer(), aggregate)))
                .orElse(call);
    }

    private static Optional<Formula.Call> over(Formula formula, Predicate<Formula> isList, String column) {
        Formula replaced = replaced(formula, isList, column);
        return formula.all().anyMatch(isList) && is(replaced) && !replaced.equals(ROW_COUNT)
                ? Optional.of((Formula.Call) replaced)
                : Optional.empty();
    }

    private static Formula replaced(Formula formula, Predicate<Formula> isList, String column) {
        if (isList.test(formula)) {
            return new Formula.Column(column);
        }
        return formula instanceof Formula.Call call
                ? new Formula.Call(
                        call.function(),
                        call.arguments().stream()
                                .map(part -> replaced(part, isList, column))
                                .toList())
                : formula;
    }
}
