package io.millrace.orchestrator.incremental;

import io.millrace.mashup.analysis.Binding;
import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.workspaces.model.Entity;
import java.util.List;
import java.util.Set;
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
    private static final Set<BinaryOp> ORDERINGS =
            Set.of(BinaryOp.LESS, BinaryOp.LESS_OR_EQUAL, BinaryOp.GREATER, BinaryOp.GREATER_OR_EQUAL);

    static RangeUse of(Entity entity, String column) {
        Expr whole = entity.query().member().value();
        if (entity.parts().stream().noneMatch(part -> isBound(part.name()))) {
            return new RangeUse(whole, false, false);
        }
        List<SyntaxNode> filter = lastFilter(entity.dataflow().syntaxOf(entity.query()));
        long compared = filter.stream()
                .skip(1)
                .flatMap(SyntaxNode::walk)
                .filter(node -> node.expression() instanceof Expr.Binary test && ORDERINGS.contains(test.operator()))
                .filter(test -> test.children().stream().anyMatch(side -> isBound(side.queryName())))
                .count();
        long used = entity.parts().stream()
                .filter(part -> !isBound(part.name()))
                .flatMap(part -> entity.dataflow().syntaxOf(part).walk())
                .filter(node -> isBound(node.queryName()))
                .count();
        if (used > compared) {
            return new RangeUse(null, true, true);
        }
        if (filter.size() != 2 || !keepsJustTheRange(filter.get(1), column)) {
            return new RangeUse(null, false, true);
        }
        Expr input = filter.get(0).expression();
        return new RangeUse(
                whole instanceof Expr.Let let ? new Expr.Let(let.site(), let.variables(), input) : input, false, true);
    }

    /** The arguments of a query's last step, if that is {@code Table.SelectRows}. */
    private static List<SyntaxNode> lastFilter(SyntaxNode query) {
        SyntaxNode last = query.expression() instanceof Expr.Let
                ? query.resolveOnce()
                        .flatMap(SyntaxNode::binding)
                        .filter(result -> !result.isQuery())
                        .flatMap(Binding::definition)
                        .orElse(query)
                : query;
        return last.calledFunction().equals("Table.SelectRows") ? last.arguments() : List.of();
    }

    private static boolean keepsJustTheRange(SyntaxNode condition, String column) {
        if (!(condition.expression() instanceof Expr.Lambda)) {
            return false;
        }
        SyntaxNode body = condition.children().get(0);
        return body.expression() instanceof Expr.Binary both
                && both.operator() == BinaryOp.AND
                && compares(body.at(both.left()), column, BinaryOp.GREATER_OR_EQUAL, START)
                && compares(body.at(both.right()), column, BinaryOp.LESS, END);
    }

    private static boolean compares(SyntaxNode node, String column, BinaryOp operator, String bound) {
        if (!(node.expression() instanceof Expr.Binary test)
                || test.operator() != operator
                || !node.at(test.right()).queryName().equals(bound)) {
            return false;
        }
        SyntaxNode left = node.at(test.left());
        SyntaxNode value = left.calledFunction().equals("DateTime.From")
                        && left.arguments().size() == 1
                ? left.arguments().get(0)
                : left;
        return value.expression() instanceof Expr.FieldAccess cell
                && cell.field().equals(column)
                && value.at(cell.target()).name().equals("_");
    }

    private static boolean isBound(String name) {
        return name.equals(START) || name.equals(END);
    }
}
