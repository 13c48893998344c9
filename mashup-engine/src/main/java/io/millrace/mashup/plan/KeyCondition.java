package io.millrace.mashup.plan;

import io.millrace.mashup.analysis.Parts;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import org.jspecify.annotations.Nullable;

/**
 * The start of a condition such as {@code each [Id] = order[Id] and ...}: a column that must equal a value from outside
 * the row. No row that fails it can pass the condition, or raise an error in it.
 */
final class KeyCondition {
    private KeyCondition() {}

    /** A record of the column and its value, or null if the condition does not start in this way. */
    static @Nullable RecordValue of(FunctionValue condition) {
        if (!(condition instanceof Closure closure) || closure.parameterCount() != 1) {
            return null;
        }
        Expr first = closure.syntax().body();
        while (first instanceof Expr.Binary both && both.operator() == BinaryOp.AND) {
            first = both.left();
        }
        if (!(first instanceof Expr.Binary test) || test.operator() != BinaryOp.EQUAL) {
            return null;
        }
        RecordValue key = key(closure, test.left(), test.right());
        return key != null ? key : key(closure, test.right(), test.left());
    }

    private static @Nullable RecordValue key(Closure closure, Expr cell, Expr value) {
        String row = closure.syntax().type().members().get(0).name();
        return cell instanceof Expr.FieldAccess access
                        && access.target() instanceof Expr.Identifier target
                        && target.name().equals(row)
                        && isFixed(value, row)
                ? RecordValue.of(Names.of(access.field()), Lazy.of(() -> closure.evaluateOutside(value)))
                : null;
    }

    /** Calls are left out, since one may give another value each time. */
    private static boolean isFixed(Expr value, String row) {
        if (value instanceof Expr.Identifier name) {
            return !name.name().equals(row);
        }
        return (value instanceof Expr.Literal || value instanceof Expr.FieldAccess || value instanceof Expr.Binary)
                && Parts.of(value).stream().allMatch(part -> isFixed(part, row));
    }
}
