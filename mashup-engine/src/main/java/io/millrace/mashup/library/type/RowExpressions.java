package io.millrace.mashup.library.type;

import io.millrace.mashup.analysis.Parts;
import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.Map;
import java.util.stream.Stream;

/** Gives the syntax tree of a function of one row or item, as records. */
final class RowExpressions {
    private static final Map<BinaryOp, String> OPERATORS = Map.ofEntries(
            Map.entry(BinaryOp.ADD, "Add"),
            Map.entry(BinaryOp.SUBTRACT, "Subtract"),
            Map.entry(BinaryOp.MULTIPLY, "Multiply"),
            Map.entry(BinaryOp.DIVIDE, "Divide"),
            Map.entry(BinaryOp.COMBINE, "Concatenate"),
            Map.entry(BinaryOp.EQUAL, "Equals"),
            Map.entry(BinaryOp.NOT_EQUAL, "NotEquals"),
            Map.entry(BinaryOp.GREATER, "GreaterThan"),
            Map.entry(BinaryOp.GREATER_OR_EQUAL, "GreaterThanOrEquals"),
            Map.entry(BinaryOp.LESS, "LessThan"),
            Map.entry(BinaryOp.LESS_OR_EQUAL, "LessThanOrEquals"),
            Map.entry(BinaryOp.AND, "And"),
            Map.entry(BinaryOp.OR, "Or"),
            Map.entry(BinaryOp.COALESCE, "Coalesce"),
            Map.entry(BinaryOp.META, "MetadataAdd"));

    /** Power Query shows the row as a call. The callee is named, so that a tree is plain data that can be printed. */
    private static final Value ROW =
            node("Invocation", "Function Arguments", node("Identifier", "Name", TextValue.of("Row")), ListValue.of());

    private final Closure function;
    private final String parameter;

    private RowExpressions(Closure function) {
        this.function = function;
        this.parameter = function.syntax().type().members().get(0).name();
    }

    static void declare(Library library) {
        library.constant("RowExpression.Row", ROW);
        library.constant("ItemExpression.Item", ROW);
        library.function("RowExpression.Column(columnName as text) as record", args -> field(ROW, args.text(0)));
        library.function("RowExpression.From(function as function) as record", RowExpressions::from);
        library.function("ItemExpression.From(function as function) as record", RowExpressions::from);
    }

    private static Value from(Args args) {
        if (!(args.function(0) instanceof Closure closure) || closure.parameterCount() != 1) {
            throw MError.expression("A row expression is made from a function of one argument, written in M.");
        }
        return new RowExpressions(closure).tree(closure.syntax().body());
    }

    private Value tree(Expr expression) {
        if (!usesRow(expression)) {
            return constant(function.evaluateOutside(expression));
        }
        if (expression instanceof Expr.Identifier) {
            return ROW;
        }
        if (expression instanceof Expr.FieldAccess access) {
            return field(tree(access.target()), access.field());
        }
        if (expression instanceof Expr.Binary binary) {
            Value operator = TextValue.ofNullable(OPERATORS.get(binary.operator()));
            return node("Binary", "Operator Left Right", operator, tree(binary.left()), tree(binary.right()));
        }
        if (expression instanceof Expr.Unary unary) {
            String operator = switch (unary.operator()) {
                case PLUS -> "Positive";
                case MINUS -> "Negative";
                case NOT -> "Not";
            };
            return node("Unary", "Operator Expression", TextValue.of(operator), tree(unary.operand()));
        }
        if (expression instanceof Expr.If choice) {
            return node(
                    "If",
                    "Condition TrueCase FalseCase",
                    tree(choice.condition()),
                    tree(choice.whenTrue()),
                    tree(choice.whenFalse()));
        }
        if (expression instanceof Expr.Invoke call) {
            ListValue arguments =
                    ListValue.of(call.arguments().stream().map(this::tree).toList());
            return node("Invocation", "Function Arguments", tree(call.function()), arguments);
        }
        throw MError.expression("A row expression holds only constants, calls, operators, if and field access.")
                .at(expression.site());
    }

    private boolean usesRow(Expr expression) {
        return expression instanceof Expr.Identifier identifier
                ? identifier.name().equals(parameter)
                : Parts.of(expression).stream().anyMatch(this::usesRow);
    }

    private static Value constant(Value value) {
        return node("Constant", "Value", value);
    }

    private static Value field(Value target, String name) {
        return node("FieldAccess", "Expression MemberName", target, TextValue.of(name));
    }

    private static Value node(String kind, String names, Value... parts) {
        return RecordValue.of(
                Names.of(("Kind " + names).split(" ")),
                Stream.concat(Stream.of(TextValue.of(kind)), Stream.of(parts)).toArray(Lazy[]::new));
    }
}
