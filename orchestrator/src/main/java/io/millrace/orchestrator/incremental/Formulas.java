package io.millrace.orchestrator.incremental;

import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the bodies of the functions that an incremental refresh filters and groups with. They are syntax trees and not
 * Java lambdas, because only a function with syntax can be folded to SQL.
 */
final class Formulas {
    private static final TypeValue EACH =
            TypeValue.functionOf(List.of(new TypeValue.Member("_", TypeValue.ANY, false)), TypeValue.ANY);

    /** The row, or in an aggregate the group's table. */
    static final Expr INPUT = new Expr.Identifier(site("_"), "_", false);

    private Formulas() {}

    static Expr.Lambda each(Expr body) {
        return new Expr.Lambda(body.site(), EACH, body);
    }

    static Expr column(String name) {
        return new Expr.FieldAccess(site("[" + name + "]"), INPUT, name, false);
    }

    /** Calls a function of the library. */
    static Expr call(String function, Expr argument) {
        Site site = site(function + "(" + argument.site().text() + ")");
        return new Expr.Invoke(site, new Expr.Identifier(site, function, false), List.of(argument));
    }

    static Expr compare(Expr left, BinaryOp operator, Value right) {
        return new Expr.Binary(left.site(), operator, left, new Expr.Literal(left.site(), right));
    }

    static Expr isNull(Expr value) {
        return compare(value, BinaryOp.EQUAL, Value.NULL);
    }

    static Expr isAmong(Expr value, List<Value> choices) {
        Site site = value.site();
        List<Expr.Item> items = choices.stream()
                .map(choice -> new Expr.Item(new Expr.Literal(site, choice), null))
                .toList();
        return new Expr.Invoke(
                site, new Expr.Identifier(site, "List.Contains", false), List.of(new Expr.ListOf(site, items), value));
    }

    static Expr both(Expr left, Expr right) {
        return new Expr.Binary(left.site(), BinaryOp.AND, left, right);
    }

    /** There must be at least one condition. The tree is balanced, so that hundreds of them do not nest deeply. */
    static Expr any(List<Expr> conditions) {
        int half = conditions.size() / 2;
        return half == 0
                ? conditions.get(0)
                : new Expr.Binary(
                        conditions.get(0).site(),
                        BinaryOp.OR,
                        any(conditions.subList(0, half)),
                        any(conditions.subList(half, conditions.size())));
    }

    /** The place under which a plan node is shown as a step. */
    static Site step(String name) {
        return site(name, name);
    }

    private static Site site(String label) {
        return site(label, null);
    }

    /** These formulas are in no file, so an error shows a label in place of a line of M. */
    private static Site site(String label, @Nullable String step) {
        return new Site("incremental policy", label, 0, label.length(), null, step);
    }
}
