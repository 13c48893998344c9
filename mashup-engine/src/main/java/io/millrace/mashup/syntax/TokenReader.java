package io.millrace.mashup.syntax;

import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.Value;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parser's position in a document, and the query and step that it is in. */
final class TokenReader {
    /** How deep expressions may nest. */
    static final int MAX_NESTING = 5_000;

    private final Source source;
    private final Lexer lexer;
    private int position;
    private int nesting;
    private @Nullable Token peeked;

    @Nullable
    String query;

    @Nullable
    String step;

    TokenReader(Source source) {
        this.source = source;
        this.lexer = new Lexer(source.text(), this::error);
    }

    Token peek() {
        if (peeked == null) {
            peeked = lexer.token(position);
        }
        return peeked;
    }

    Token peekSecond() {
        return lexer.token(peek().end());
    }

    Token next() {
        Token token = peek();
        moveTo(token.end());
        return token;
    }

    int position() {
        return position;
    }

    void moveTo(int offset) {
        position = offset;
        peeked = null;
    }

    /** Where the next token starts. */
    int start() {
        return lexer.skipBlanks(position);
    }

    /** Looks ahead without making a token, for places where a field name may follow. */
    boolean comesNext(String characters) {
        return source.text().startsWith(characters, start());
    }

    boolean accept(String symbol) {
        boolean found = peek().is(symbol);
        if (found) {
            next();
        }
        return found;
    }

    void expect(String symbol) {
        if (!accept(symbol)) {
            throw expected("'" + symbol + "'");
        }
    }

    /** After an element of a comma-separated list: whether another follows. Otherwise reads the closing symbol. */
    boolean continuesUntil(String closing) {
        if (accept(",")) {
            return true;
        }
        if (!accept(closing)) {
            throw expected("',' or '" + closing + "'");
        }
        return false;
    }

    Token name() {
        if (!peek().isName()) {
            throw expected("a name");
        }
        return next();
    }

    Token fieldName() {
        Token token = lexer.fieldName(position);
        if (!token.isName()) {
            throw expected("a field name");
        }
        moveTo(token.end());
        return token;
    }

    /** Parses something nested, within the limit. */
    <T> T nested(Supplier<T> parse) {
        if (++nesting > MAX_NESTING) {
            throw new Fault(
                            Fault.Reason.LIMIT,
                            "Expressions are nested more than 5,000 deep, which is the limit. Split this into steps.")
                    .at(site(position, position));
        }
        T parsed = parse.get();
        nesting--;
        return parsed;
    }

    /** From an offset to the end of the last token read. */
    Site from(int start) {
        return site(start, position);
    }

    private Site site(int start, int end) {
        return new Site(source.name(), source.text(), start, end, query, step);
    }

    void requireNew(Set<String> seen, Token name) {
        if (!seen.add(name.text())) {
            throw MError.expression("The name '" + name.text() + "' is defined more than once.")
                    .advise("Rename or remove one of them.")
                    .at(site(name.start(), name.end()));
        }
    }

    MError expected(String what) {
        Token found = peek();
        String shown = found.type() == Token.Type.END
                ? "the end of the text"
                : "'" + source.text().substring(found.start(), Math.min(found.end(), found.start() + 40)) + "'";
        String lower = found.text().toLowerCase(Locale.ROOT);
        boolean miscased = found.type() == Token.Type.IDENTIFIER && Literals.isKeyword(lower);
        return error(
                found.start(),
                found.end(),
                "Expected " + what + ", but found " + shown + "."
                        + (miscased ? " Keywords are lower case: '" + lower + "'." : ""));
    }

    MError error(int start, int end, String message) {
        return MError.of("Expression.SyntaxError", message, Value.NULL).at(site(start, end));
    }
}
