package io.millrace.mashup.syntax;

import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Parses M documents. A syntax error is an {@link MError} that holds its place. */
public final class Parser {
    private Parser() {}

    public static Expr parseExpression(Source source) {
        return onDeepStack(() -> {
            TokenReader tokens = new TokenReader(source);
            Expr expression = new ExpressionParser(tokens).expression();
            if (tokens.peek().type() != Token.Type.END) {
                throw tokens.expected("the end of the expression");
            }
            return expression;
        });
    }

    public static Section parseSection(Source source) {
        return onDeepStack(() -> section(new TokenReader(source)));
    }

    private static <T> T onDeepStack(Supplier<T> parse) {
        return Thread.currentThread() instanceof Evaluation ? parse.get() : Evaluation.run(parse);
    }

    private static Section section(TokenReader tokens) {
        ExpressionParser expressions = new ExpressionParser(tokens);
        RecordValue attributes = attributes(tokens, expressions);
        if (!tokens.accept("section")) {
            throw tokens.expected("'section Section1;'")
                    .advise("A dataflow starts with that line, and each query is 'shared Name = ...;'.");
        }
        String name = tokens.peek().is(";") ? "" : tokens.name().text();
        tokens.expect(";");
        List<Section.Member> members = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        while (tokens.peek().type() != Token.Type.END) {
            RecordValue memberAttributes = attributes(tokens, expressions);
            boolean shared = tokens.accept("shared");
            Token member = tokens.name();
            tokens.query = member.text();
            tokens.requireNew(seen, member);
            Site site = tokens.from(member.start());
            tokens.expect("=");
            members.add(new Section.Member(member.text(), shared, memberAttributes, expressions.expression(), site));
            tokens.expect(";");
            tokens.query = null;
        }
        return new Section(name, attributes, List.copyOf(members));
    }

    private static RecordValue attributes(TokenReader tokens, ExpressionParser expressions) {
        return tokens.peek().is("[") ? literal(tokens, expressions.primary()).asRecord() : RecordValue.EMPTY;
    }

    private static Value literal(TokenReader tokens, Expr expression) {
        if (expression instanceof Expr.Literal literal) {
            return literal.value();
        }
        if (expression instanceof Expr.Unary unary
                && unary.operator() == UnaryOp.MINUS
                && literal(tokens, unary.operand()) instanceof NumberValue number) {
            return number.negate();
        }
        if (expression instanceof Expr.ListOf list && list.items().stream().allMatch(item -> item.last() == null)) {
            return ListValue.of(list.items().stream()
                    .map(item -> literal(tokens, item.first()))
                    .toList());
        }
        if (expression instanceof Expr.RecordOf record) {
            Map<String, Value> fields = new LinkedHashMap<>();
            record.fields().forEach(field -> fields.put(field.name(), literal(tokens, field.value())));
            return RecordValue.of(fields);
        }
        throw tokens.error(
                expression.site().start(), expression.site().end(), "Attributes can hold only literal values.");
    }
}
