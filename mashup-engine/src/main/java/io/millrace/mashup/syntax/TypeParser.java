package io.millrace.mashup.syntax;

import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.TypeValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The grammar of types, which applies after {@code type}, {@code is} and {@code as}. */
final class TypeParser {
    private static final String OPTIONAL = "optional";

    private final TokenReader tokens;
    private final ExpressionParser expressions;

    TypeParser(TokenReader tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    TypeValue nullablePrimitive() {
        boolean nullable = tokens.peek().isWord("nullable");
        if (nullable) {
            tokens.next();
        }
        Kind kind = primitive(tokens.peek());
        if (kind == null) {
            throw tokens.expected("a primitive type such as number or text");
        }
        tokens.next();
        return nullable ? TypeValue.of(kind).nullable() : TypeValue.of(kind);
    }

    private static @Nullable Kind primitive(Token token) {
        boolean word = token.type() == Token.Type.IDENTIFIER || token.type() == Token.Type.SYMBOL;
        return word ? Kind.ofKeyword(token.text()) : null;
    }

    /** A type, or an expression that gives one. */
    Expr type() {
        return tokens.nested(() -> typeAt(tokens.start()));
    }

    private Expr typeAt(int start) {
        if (tokens.peek().isWord("nullable")) {
            tokens.next();
            Expr inner = type();
            return new Expr.NullableType(tokens.from(start), inner);
        }
        if (tokens.accept("{")) {
            Expr item = type();
            tokens.expect("}");
            return new Expr.ListType(tokens.from(start), item);
        }
        if (tokens.accept("[")) {
            return recordType(start);
        }
        Kind kind = primitive(tokens.peek());
        if (kind == null) {
            return expressions.primary();
        }
        tokens.next();
        Token next = tokens.peek();
        boolean moreFollows = next.is("[") || next.is("(") || (next.isName() && !next.isWord("catch"));
        if (kind == Kind.TABLE && moreFollows) {
            Expr row = type();
            return new Expr.TableType(tokens.from(start), row);
        }
        if (kind == Kind.FUNCTION && next.is("(")) {
            List<Expr.TypeMember> parameters =
                    parameters((name, optional) -> new Expr.TypeMember(name, typeAfter("as"), optional));
            Expr returned = typeAfter("as");
            return new Expr.FunctionType(tokens.from(start), parameters, returned);
        }
        // As in type table [Amount = type number], where the second "type" is the keyword.
        return kind == Kind.TYPE && (moreFollows || next.is("{"))
                ? type()
                : new Expr.Literal(tokens.from(start), TypeValue.of(kind));
    }

    private Expr typeAfter(String symbol) {
        return tokens.accept(symbol) ? type() : new Expr.Literal(tokens.from(tokens.position()), TypeValue.ANY);
    }

    private Expr recordType(int start) {
        List<Expr.TypeMember> fields = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        boolean open = false;
        if (tokens.comesNext("]")) {
            tokens.next();
            return new Expr.RecordType(tokens.from(start), List.of(), false);
        }
        do {
            if (tokens.comesNext("...")) {
                tokens.next();
                tokens.expect("]");
                open = true;
                break;
            }
            Token name = tokens.fieldName();
            boolean optional = name.type() == Token.Type.IDENTIFIER
                    && (name.text().startsWith(OPTIONAL + " ") || (name.isWord(OPTIONAL) && tokens.comesNext("#\"")));
            if (optional) {
                tokens.moveTo(name.start() + OPTIONAL.length());
                name = tokens.fieldName();
            }
            tokens.requireNew(seen, name);
            fields.add(new Expr.TypeMember(name.text(), typeAfter("="), optional));
        } while (tokens.continuesUntil("]"));
        return new Expr.RecordType(tokens.from(start), List.copyOf(fields), open);
    }

    /** A parenthesised list of parameters. {@code rest} reads what follows each name, told if it is optional. */
    <T> List<T> parameters(BiFunction<String, Boolean, T> rest) {
        tokens.expect("(");
        List<T> parameters = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        boolean optional = false;
        if (!tokens.accept(")")) {
            do {
                if (tokens.peek().isWord(OPTIONAL) && tokens.peekSecond().isName()) {
                    tokens.next();
                    optional = true;
                } else if (optional) {
                    throw tokens.expected("'optional'").advise("Required parameters come before optional ones.");
                }
                Token name = tokens.name();
                tokens.requireNew(seen, name);
                parameters.add(rest.apply(name.text(), optional));
            } while (tokens.continuesUntil(")"));
        }
        return List.copyOf(parameters);
    }
}
