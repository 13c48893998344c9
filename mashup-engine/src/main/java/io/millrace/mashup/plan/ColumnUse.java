package io.millrace.mashup.plan;

import io.millrace.mashup.analysis.Parts;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** Finds which columns a function of one row, or of one table, can look at. */
public final class ColumnUse {
    private final Closure function;
    private final String parameter;
    private final Set<String> columns = new LinkedHashSet<>();

    private ColumnUse(Closure function) {
        this.function = function;
        this.parameter = function.syntax().type().members().get(0).name();
    }

    /** The names, or empty if the function may look at any column. */
    public static Optional<Set<String>> of(FunctionValue function) {
        if (!(function instanceof Closure closure) || closure.parameterCount() != 1) {
            return "Table.RowCount".equals(function.libraryName()) ? Optional.of(Set.of()) : Optional.empty();
        }
        ColumnUse use = new ColumnUse(closure);
        return use.isKnown(closure.syntax().body()) ? Optional.of(use.columns) : Optional.empty();
    }

    /** A name that hides the parameter is taken for it, which can only add columns. */
    private boolean isKnown(Expr expression) {
        if (expression instanceof Expr.FieldAccess access && isParameter(access.target())) {
            columns.add(access.field());
            return true;
        }
        if (expression instanceof Expr.Lambda lambda
                && lambda.type().members().stream()
                        .anyMatch(member -> member.name().equals(parameter))) {
            return true;
        }
        return countsRows(expression)
                || (!isParameter(expression) && Parts.of(expression).stream().allMatch(this::isKnown));
    }

    private boolean countsRows(Expr expression) {
        return expression instanceof Expr.Invoke call
                && call.function() instanceof Expr.Identifier name
                && name.name().equals("Table.RowCount")
                && call.arguments().size() == 1
                && isParameter(call.arguments().get(0))
                && Lazy.attempt(() -> function.evaluateOutside(name)) instanceof FunctionValue callee
                && name.name().equals(callee.libraryName());
    }

    private boolean isParameter(Expr expression) {
        return expression instanceof Expr.Identifier identifier
                && identifier.name().equals(parameter);
    }
}
