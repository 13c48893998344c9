package io.millrace.mashup.analysis;

import io.millrace.mashup.syntax.Expr;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows the children of each kind of expression. To see what their names refer to as well, use {@link SyntaxNode}. */
public final class Parts {
    private Parts() {}

    /** The expressions directly inside one. */
    public static List<Expr> of(Expr expression) {
        return stream(expression).filter(Objects::nonNull).map(Expr.class::cast).toList();
    }

    private static Stream<? extends @Nullable Expr> stream(Expr expression) {
        if (expression instanceof Expr.Unary e) {
            return Stream.of(e.operand());
        } else if (expression instanceof Expr.Binary e) {
            return Stream.of(e.left(), e.right());
        } else if (expression instanceof Expr.Is e) {
            return Stream.of(e.operand());
        } else if (expression instanceof Expr.As e) {
            return Stream.of(e.operand());
        } else if (expression instanceof Expr.If e) {
            return Stream.of(e.condition(), e.whenTrue(), e.whenFalse());
        } else if (expression instanceof Expr.Let e) {
            return Stream.concat(e.variables().stream().map(Expr.Binding::value), Stream.of(e.body()));
        } else if (expression instanceof Expr.RecordOf e) {
            return e.fields().stream().map(Expr.Binding::value);
        } else if (expression instanceof Expr.ListOf e) {
            return e.items().stream().flatMap(item -> Stream.of(item.first(), item.last()));
        } else if (expression instanceof Expr.Lambda e) {
            return Stream.of(e.body());
        } else if (expression instanceof Expr.Invoke e) {
            return Stream.concat(Stream.of(e.function()), e.arguments().stream());
        } else if (expression instanceof Expr.FieldAccess e) {
            return Stream.of(e.target());
        } else if (expression instanceof Expr.Projection e) {
            return Stream.of(e.target());
        } else if (expression instanceof Expr.ItemAccess e) {
            return Stream.of(e.target(), e.selector());
        } else if (expression instanceof Expr.Raise e) {
            return Stream.of(e.error());
        } else if (expression instanceof Expr.Try e) {
            return Stream.of(e.body(), e.handler());
        } else if (expression instanceof Expr.NullableType e) {
            return Stream.of(e.inner());
        } else if (expression instanceof Expr.ListType e) {
            return Stream.of(e.item());
        } else if (expression instanceof Expr.RecordType e) {
            return e.fields().stream().map(Expr.TypeMember::type);
        } else if (expression instanceof Expr.TableType e) {
            return Stream.of(e.row());
        } else if (expression instanceof Expr.FunctionType e) {
            return Stream.concat(e.parameters().stream().map(Expr.TypeMember::type), Stream.of(e.returned()));
        }
        return Stream.empty();
    }
}
