package io.millrace.orchestrator.order;

import io.millrace.mashup.analysis.Binding;
import io.millrace.mashup.analysis.NameScope;
import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a call's arguments tell where they are spelled out, in the call or in a step that it names. */
final class Spelled {
    private Spelled() {}

    static String nameIn(SyntaxNode node) {
        return resolved(node).literalText().orElse(Taint.ANY_FIELD);
    }

    /** Empty if it holds more than names and directions. */
    static Optional<Set<String>> namesIn(SyntaxNode node) {
        List<Optional<String>> names = leaves(resolved(node))
                .filter(leaf -> !leaf.libraryName().startsWith("Order."))
                .map(leaf -> resolved(leaf).literalText())
                .toList();
        return names.stream().allMatch(Optional::isPresent)
                ? Optional.of(names.stream().flatMap(Optional::stream).collect(Collectors.toSet()))
                : Optional.empty();
    }

    /** None unless it is a list. */
    static List<SyntaxNode> items(SyntaxNode node) {
        SyntaxNode list = resolved(node);
        return list.expression() instanceof Expr.ListOf ? list.children() : List.of();
    }

    /** Whether a table has no columns but some. */
    static boolean hasOnly(SyntaxNode table, Set<String> columns) {
        SyntaxNode step = resolved(table);
        return step.calledFunction().equals("Table.SelectColumns")
                && step.arguments().size() > 1
                && namesIn(step.arguments().get(1)).filter(columns::containsAll).isPresent();
    }

    /** One list alone counts as such. */
    static boolean areColumnsOfOneTable(List<SyntaxNode> lists) {
        Set<Optional<Binding>> tables =
                lists.stream().map(list -> ownerOfField(resolved(list))).collect(Collectors.toSet());
        return lists.size() == 1 || (tables.size() == 1 && !tables.contains(Optional.<Binding>empty()));
    }

    /** The columns that a condition holds equal to something that is the same for every row. */
    static Set<String> fixedBy(SyntaxNode condition) {
        if (!(condition.expression() instanceof Expr.Lambda lambda)) {
            return Set.of();
        }
        NameScope inside = condition.enter();
        return inside.bindings().stream()
                .limit(1)
                .flatMap(row -> fixedIn(inside.read(lambda.body()), Optional.of(row)))
                .collect(Collectors.toSet());
    }

    private static Stream<String> fixedIn(SyntaxNode test, Optional<Binding> row) {
        if (!(test.expression() instanceof Expr.Binary binary)) {
            return Stream.empty();
        } else if (binary.operator() == BinaryOp.AND) {
            return test.children().stream().flatMap(part -> fixedIn(part, row));
        }
        List<SyntaxNode> ofRow = test.children().stream()
                .filter(side -> side.walk().anyMatch(part -> part.binding().equals(row)))
                .toList();
        return binary.operator() == BinaryOp.EQUAL
                        && ofRow.size() == 1
                        && ofRow.get(0).expression() instanceof Expr.FieldAccess cell
                        && ownerOfField(ofRow.get(0)).equals(row)
                ? Stream.of(cell.field())
                : Stream.empty();
    }

    private static Optional<Binding> ownerOfField(SyntaxNode node) {
        return node.expression() instanceof Expr.FieldAccess field
                ? node.at(field.target()).binding()
                : Optional.empty();
    }

    private static Stream<SyntaxNode> leaves(SyntaxNode node) {
        return node.expression() instanceof Expr.ListOf
                ? node.children().stream().flatMap(Spelled::leaves)
                : Stream.of(node);
    }

    private static SyntaxNode resolved(SyntaxNode node) {
        return node.resolve(other -> Optional.empty());
    }
}
