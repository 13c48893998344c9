package io.millrace.mashup.syntax;

import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The grammar of expressions, by recursive descent and precedence climbing. */
final class ExpressionParser {
    private static final TypeValue EACH =
            TypeValue.functionOf(List.of(new TypeValue.Member("_", TypeValue.ANY, false)), TypeValue.ANY);
    private static final TypeValue NO_PARAMETERS = TypeValue.functionOf(List.of(), TypeValue.ANY);
    private static final Set<String> INTRINSICS = Set.of(
            "#binary", "#date", "#datetime", "#datetimezone", "#duration", "#sections", "#shared", "#table", "#time");
    private static final Map<String, BinaryOp> OPERATORS =
            Arrays.stream(BinaryOp.values()).collect(Collectors.toMap(BinaryOp::symbol, operator -> operator));

    private final TokenReader tokens;
    private final TypeParser types;

    /** Within the arguments of a step, the variables of a nested let are not steps. */
    private boolean inArgumentsOfStep;

    ExpressionParser(TokenReader tokens) {
        this.tokens = tokens;
        this.types = new TypeParser(tokens, this);
    }

    Expr expression() {
        return operators(0);
    }

    private Expr operators(int loosest) {
        int start = tokens.start();
        Expr left = unary();
        while (tokens.peek().type() == Token.Type.SYMBOL) {
            BinaryOp operator = OPERATORS.get(tokens.peek().text());
            if (operator != null && operator.precedence() >= loosest) {
                tokens.next();
                Expr right = operators(operator.precedence() + 1);
                left = new Expr.Binary(tokens.from(start), operator, left, right);
            } else if (BinaryOp.IS_PRECEDENCE >= loosest && tokens.accept("is")) {
                TypeValue type = types.nullablePrimitive();
                left = new Expr.Is(tokens.from(start), left, type);
            } else if (BinaryOp.AS_PRECEDENCE >= loosest && tokens.accept("as")) {
                TypeValue type = types.nullablePrimitive();
                left = new Expr.As(tokens.from(start), left, type);
            } else {
                break;
            }
        }
        return left;
    }

    private Expr unary() {
        return tokens.nested(() -> {
            int start = tokens.start();
            for (UnaryOp operator : UnaryOp.values()) {
                if (tokens.accept(operator.symbol())) {
                    Expr operand = unary();
                    return new Expr.Unary(tokens.from(start), operator, operand);
                }
            }
            return keywordExpression(start);
        });
    }

    private Expr keywordExpression(int start) {
        if (tokens.accept("let")) {
            return let(start);
        }
        if (tokens.accept("each")) {
            Expr body = expression();
            return new Expr.Lambda(tokens.from(start), EACH, body);
        }
        if (tokens.accept("if")) {
            Expr condition = expression();
            tokens.expect("then");
            Expr whenTrue = expression();
            tokens.expect("else");
            Expr whenFalse = expression();
            return new Expr.If(tokens.from(start), condition, whenTrue, whenFalse);
        }
        if (tokens.accept("error")) {
            Expr raised = expression();
            return new Expr.Raise(tokens.from(start), raised);
        }
        if (tokens.accept("try")) {
            return attempt(start);
        }
        if (tokens.accept("type")) {
            return types.type();
        }
        return startsFunction() ? function() : primary();
    }

    private Expr let(int start) {
        if (tokens.peek().is("in")) {
            tokens.expect("in");
            return expression();
        }
        String outerStep = tokens.step;
        List<Expr.Binding> variables = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        do {
            if (tokens.peek().is("in")) {
                throw tokens.expected("another step").advise("Remove the comma after the last step.");
            }
            Token name = tokens.name();
            tokens.step = inArgumentsOfStep ? outerStep : name.text();
            tokens.requireNew(seen, name);
            tokens.expect("=");
            variables.add(new Expr.Binding(name.text(), expression()));
        } while (tokens.continuesUntil("in"));
        tokens.step = outerStep;
        Expr body = expression();
        return new Expr.Let(tokens.from(start), List.copyOf(variables), body);
    }

    private Expr attempt(int start) {
        Expr body = expression();
        Expr.Lambda handler = null;
        if (tokens.accept("otherwise")) {
            Expr fallback = expression();
            handler = new Expr.Lambda(fallback.site(), NO_PARAMETERS, fallback);
        } else if (tokens.peek().isWord("catch")) {
            tokens.next();
            int handlerStart = tokens.start();
            handler = function();
            if (handler.type().members().size() > 1) {
                throw tokens.error(
                        handlerStart, handlerStart + 1, "The function after catch takes the error, or nothing.");
            }
        }
        return new Expr.Try(tokens.from(start), body, handler);
    }

    /** Whether an opening parenthesis starts parameters, which shows only at the arrow after them. */
    private boolean startsFunction() {
        if (!tokens.peek().is("(")) {
            return false;
        }
        int mark = tokens.position();
        tokens.next();
        skipWords(",");
        boolean closed = tokens.accept(")");
        skipWords("as");
        boolean arrow = closed && tokens.peek().is("=>");
        tokens.moveTo(mark);
        return arrow;
    }

    private void skipWords(String separator) {
        for (Token next = tokens.peek();
                next.isName() || next.is(separator) || next.is("as") || next.is("null") || next.is("type");
                next = tokens.peek()) {
            tokens.next();
        }
    }

    private Expr.Lambda function() {
        int start = tokens.start();
        Supplier<TypeValue> assertion = () -> tokens.accept("as") ? types.nullablePrimitive() : TypeValue.ANY;
        List<TypeValue.Member> parameters = types.parameters((name, optional) -> {
            TypeValue type = assertion.get();
            return new TypeValue.Member(name, optional ? type.nullable() : type, optional);
        });
        TypeValue returned = assertion.get();
        tokens.expect("=>");
        Expr body = expression();
        return new Expr.Lambda(tokens.from(start), TypeValue.functionOf(parameters, returned), body);
    }

    Expr primary() {
        int start = tokens.start();
        Expr target = atom(start);
        while (true) {
            if (tokens.accept("(")) {
                List<Expr> arguments = arguments();
                target = new Expr.Invoke(tokens.from(start), target, arguments);
            } else if (tokens.accept("[")) {
                target = selection(start, target);
            } else if (tokens.accept("{")) {
                Expr selector = expression();
                tokens.expect("}");
                boolean optional = tokens.accept("?");
                target = new Expr.ItemAccess(tokens.from(start), target, selector, optional);
            } else {
                return target;
            }
        }
    }

    private List<Expr> arguments() {
        boolean outer = inArgumentsOfStep;
        inArgumentsOfStep = tokens.step != null;
        List<Expr> arguments = new ArrayList<>();
        if (!tokens.accept(")")) {
            do {
                arguments.add(expression());
            } while (tokens.continuesUntil(")"));
        }
        inArgumentsOfStep = outer;
        return List.copyOf(arguments);
    }

    private Expr atom(int start) {
        Token token = tokens.peek();
        Value literal = literal(token);
        if (literal != null) {
            tokens.next();
            return new Expr.Literal(tokens.from(start), literal);
        }
        if (token.isName() || (token.type() == Token.Type.SYMBOL && INTRINSICS.contains(token.text()))) {
            tokens.next();
            if (tokens.accept("!")) {
                String member = tokens.name().text();
                return new Expr.SectionAccess(tokens.from(start), token.text(), member);
            }
            return new Expr.Identifier(tokens.from(start), token.text(), false);
        }
        if (token.type() == Token.Type.VERBATIM || token.is("...")) {
            tokens.next();
            return new Expr.NotImplemented(tokens.from(start));
        }
        if (tokens.accept("@")) {
            String name = tokens.name().text();
            return new Expr.Identifier(tokens.from(start), name, true);
        }
        if (tokens.accept("(")) {
            Expr inner = expression();
            tokens.expect(")");
            return inner;
        }
        if (tokens.accept("{")) {
            return list(start);
        }
        if (tokens.accept("[")) {
            return startsRecord()
                    ? record(start)
                    : selection(start, new Expr.Identifier(tokens.from(start), "_", false));
        }
        throw tokens.expected("an expression");
    }

    private static @Nullable Value literal(Token token) {
        return switch (token.type()) {
            case NUMBER -> NumberValue.parse(token.text());
            case TEXT -> TextValue.of(token.text());
            case SYMBOL ->
                switch (token.text()) {
                    case "null" -> Value.NULL;
                    case "true" -> LogicalValue.TRUE;
                    case "false" -> LogicalValue.FALSE;
                    case "#nan" -> NumberValue.of(Double.NaN);
                    case "#infinity" -> NumberValue.of(Double.POSITIVE_INFINITY);
                    default -> null;
                };
            default -> null;
        };
    }

    private Expr list(int start) {
        List<Expr.Item> items = new ArrayList<>();
        if (!tokens.accept("}")) {
            do {
                Expr first = expression();
                items.add(new Expr.Item(first, tokens.accept("..") ? expression() : null));
            } while (tokens.continuesUntil("}"));
        }
        return new Expr.ListOf(tokens.from(start), List.copyOf(items));
    }

    private boolean startsRecord() {
        if (tokens.comesNext("]") || tokens.comesNext("[")) {
            return tokens.comesNext("]");
        }
        int mark = tokens.position();
        tokens.fieldName();
        boolean record = tokens.comesNext("=");
        tokens.moveTo(mark);
        return record;
    }

    private Expr record(int start) {
        List<Expr.Binding> fields = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        if (tokens.comesNext("]")) {
            tokens.next();
        } else {
            do {
                Token name = tokens.fieldName();
                tokens.requireNew(seen, name);
                tokens.expect("=");
                fields.add(new Expr.Binding(name.text(), expression()));
            } while (tokens.continuesUntil("]"));
        }
        return new Expr.RecordOf(tokens.from(start), List.copyOf(fields));
    }

    /** What follows the opening bracket of {@code [a]} or {@code [[a], [b]]}. */
    private Expr selection(int start, Expr target) {
        if (!tokens.comesNext("[")) {
            String field = selectedField();
            boolean optional = tokens.accept("?");
            return new Expr.FieldAccess(tokens.from(start), target, field, optional);
        }
        List<String> fields = new ArrayList<>();
        do {
            tokens.expect("[");
            fields.add(selectedField());
        } while (tokens.continuesUntil("]"));
        boolean optional = tokens.accept("?");
        return new Expr.Projection(tokens.from(start), target, List.copyOf(fields), optional);
    }

    private String selectedField() {
        String field = tokens.fieldName().text();
        if (!tokens.accept("]")) {
            throw tokens.expected("']'").advise("Write a name that holds punctuation as [#\"the-name\"].");
        }
        return field;
    }
}
