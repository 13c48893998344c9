package io.millrace.orchestrator.incremental;

import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.workspaces.model.Entity;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an entity's M does with the parameters RangeStart and RangeEnd.
 *
 * @param unfiltered the M for all its rows, if it does not use them, or only in the last step that Power BI adds
 * @param asksForRange whether it does more than compare with them in its last step. It may then ask its source for
 *     that very range, and must be evaluated for each, as Power BI does.
 * @param isUsed whether it names them at all
 */
record RangeUse(@Nullable Expr unfiltered, boolean asksForRange, boolean isUsed) {
    static final String START = "RangeStart";
    static final String END = "RangeEnd";

    static RangeUse of(Entity entity, String column) {
        Expr whole = entity.query().member().value();
        if (entity.parts().stream().noneMatch(part -> isBound(part.name()))) {
            return new RangeUse(whole, false, false);
        }
        Expr last = whole instanceof Expr.Let let && let.body() instanceof Expr.Identifier result
                ? Syntax.variable(let, result.name()).orElse(whole)
                : whole;
        List<Expr> arguments =
                Syntax.function(last).equals("Table.SelectRows") ? ((Expr.Invoke) last).arguments() : List.of();
        long compared = Syntax.within(arguments.stream().skip(1))
                .filter(part -> part instanceof Expr.Binary test
                        && test.operator().symbol().matches("[<>]=?")
                        && (isBound(nameOf(test.left())) || isBound(nameOf(test.right()))))
                .count();
        Stream<Expr> users = entity.parts().stream()
                .filter(part -> !isBound(part.name()))
                .map(part -> part.member().value());
        if (Syntax.within(users).filter(part -> isBound(nameOf(part))).count() > compared) {
            return new RangeUse(null, true, true);
        }
        if (arguments.size() != 2 || !keepsJustTheRange(arguments.get(1), column)) {
            return new RangeUse(null, false, true);
        }
        Expr input = arguments.get(0);
        return new RangeUse(
                whole instanceof Expr.Let let ? new Expr.Let(let.site(), let.variables(), input) : input, false, true);
    }

    private static boolean keepsJustTheRange(Expr condition, String column) {
        return condition instanceof Expr.Lambda each
                && each.body() instanceof Expr.Binary both
                && both.operator() == BinaryOp.AND
                && compares(both.left(), column, ">=", START)
                && compares(both.right(), column, "<", END);
    }

    private static boolean compares(Expr expression, String column, String symbol, String bound) {
        if (!(expression instanceof Expr.Binary test)
                || !test.operator().symbol().equals(symbol)
                || !nameOf(test.right()).equals(bound)) {
            return false;
        }
        Expr value = test.left() instanceof Expr.Invoke call
                        && Syntax.function(call).equals("DateTime.From")
                        && call.arguments().size() == 1
                ? call.arguments().get(0)
                : test.left();
        return value instanceof Expr.FieldAccess cell
                && cell.field().equals(column)
                && nameOf(cell.target()).equals("_");
    }

    private static boolean isBound(String name) {
        return name.equals(START) || name.equals(END);
    }

    private static String nameOf(Expr expression) {
        return expression instanceof Expr.Identifier name
                ? name.name()
                : expression instanceof Expr.SectionAccess access ? access.member() : "";
    }
}
