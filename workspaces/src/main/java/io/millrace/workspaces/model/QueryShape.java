package io.millrace.workspaces.model;

import io.millrace.mashup.analysis.Parts;
import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import java.util.Optional;
import java.util.Set;

/** What can be told of a query's value from its syntax alone. */
public enum QueryShape {
    FUNCTION,
    /** A literal, or a value that is marked as a parameter. */
    CONSTANT,
    /** A record, a list or a type. */
    STRUCTURE,
    /** Anything, perhaps a table. */
    UNKNOWN;

    private static final Set<String> CONSTRUCTORS = Set.of("#date", "#time", "#datetime", "#datetimezone", "#duration");
    private static final Set<String> ANNOTATORS = Set.of("Value.ReplaceType", "Value.ReplaceMetadata");

    public static QueryShape of(Expr expression) {
        Expr value = SyntaxNode.of(expression).resolve(QueryShape::annotated).expression();
        return isParameter(value) ? CONSTANT : ofPlain(value);
    }

    /** The value to which an expression only adds metadata or a type. */
    private static Optional<SyntaxNode> annotated(SyntaxNode node) {
        if (node.expression() instanceof Expr.Binary binary
                && binary.operator() == BinaryOp.META
                && !isParameter(binary)) {
            return Optional.of(node.at(binary.left()));
        }
        return node.arguments().stream().findFirst().filter(first -> ANNOTATORS.contains(node.calledFunction()));
    }

    private static QueryShape ofPlain(Expr expression) {
        if (expression instanceof Expr.Lambda) {
            return FUNCTION;
        }
        if (isLiteral(expression)) {
            return CONSTANT;
        }
        boolean structure = expression instanceof Expr.RecordOf
                || expression instanceof Expr.ListOf
                || expression instanceof Expr.TableType
                || expression instanceof Expr.RecordType
                || expression instanceof Expr.FunctionType;
        return structure ? STRUCTURE : UNKNOWN;
    }

    static boolean isInert(Expr expression) {
        if (expression instanceof Expr.Lambda) {
            return true;
        }
        boolean harmless = !(expression instanceof Expr.Invoke call)
                || calls(call, CONSTRUCTORS)
                || calls(call, ANNOTATORS)
                || calls(call, Set.of("Value.Type"));
        return harmless && Parts.of(expression).stream().allMatch(QueryShape::isInert);
    }

    private static boolean isLiteral(Expr expression) {
        return expression instanceof Expr.Literal
                || (expression instanceof Expr.Unary unary && isLiteral(unary.operand()))
                || (expression instanceof Expr.Invoke call
                        && calls(call, CONSTRUCTORS)
                        && call.arguments().stream().allMatch(QueryShape::isLiteral));
    }

    private static boolean calls(Expr.Invoke call, Set<String> names) {
        return call.function() instanceof Expr.Identifier name
                && names.contains(name.name())
                && !call.arguments().isEmpty();
    }

    private static boolean isParameter(Expr expression) {
        return expression instanceof Expr.Binary binary
                && binary.operator() == BinaryOp.META
                && binary.right() instanceof Expr.RecordOf record
                && record.fields().stream().anyMatch(field -> field.name().equals("IsParameterQuery"));
    }
}
