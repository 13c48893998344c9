package io.millrace.mashup.analysis;

import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.TextValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression together with the names that it can see. Whatever reads a query without running it walks these. */
public final class SyntaxNode {
    private final Expr expression;
    private final NameScope scope;
    /** The step or field whose definition this is in. There, its own name needs an {@code @}. */
    private final @Nullable String defining;

    SyntaxNode(Expr expression, NameScope scope, @Nullable String defining) {
        this.expression = expression;
        this.scope = scope;
        this.defining = defining;
    }

    /** An expression that sees no queries. */
    public static SyntaxNode of(Expr expression) {
        return NameScope.ofQueries(Map.of()).read(expression);
    }

    public Expr expression() {
        return expression;
    }

    /** An operand, argument or branch of this expression, which sees the same names. */
    public SyntaxNode at(Expr operand) {
        return new SyntaxNode(operand, scope, defining);
    }

    /** A new scope with the steps, fields or parameters that this expression defines. */
    public NameScope enter() {
        return NameScope.inside(this);
    }

    /** The expressions directly inside this one. */
    public List<SyntaxNode> children() {
        if (!(expression instanceof Expr.Let
                || expression instanceof Expr.RecordOf
                || expression instanceof Expr.Lambda)) {
            return Parts.of(expression).stream().map(this::at).toList();
        }
        NameScope inner = enter();
        List<SyntaxNode> children = new ArrayList<>();
        inner.bindings().forEach(binding -> binding.definition().ifPresent(children::add));
        if (expression instanceof Expr.Let let) {
            children.add(inner.read(let.body()));
        } else if (expression instanceof Expr.Lambda function) {
            children.add(inner.read(function.body()));
        }
        return children;
    }

    /** This expression and everything in it, outermost first. */
    public Stream<SyntaxNode> walk() {
        List<SyntaxNode> all = new ArrayList<>(List.of(this));
        for (int i = 0; i < all.size(); i++) {
            all.addAll(all.get(i).children());
        }
        return all.stream();
    }

    /** The name that this expression is; empty if it is something else. */
    public String name() {
        return expression instanceof Expr.Identifier name
                ? name.name()
                : expression instanceof Expr.SectionAccess access ? access.member() : "";
    }

    /** What this name refers to. Empty for a name of the library, and for an expression that is not a name. */
    public Optional<Binding> binding() {
        if (!(expression instanceof Expr.Identifier || expression instanceof Expr.SectionAccess)) {
            return Optional.empty();
        }
        for (SyntaxNode from = this; from != null; from = from.scope.owner()) {
            boolean visible = expression instanceof Expr.Identifier name
                    ? name.inclusive() || !name.name().equals(from.defining)
                    : from.scope.isSection();
            if (visible && from.scope.defines(name())) {
                return Optional.of(new Binding(from.scope, name()));
            }
        }
        return Optional.empty();
    }

    /** The query that this expression names; empty if it names none. */
    public String queryName() {
        return binding().filter(Binding::isQuery).map(Binding::name).orElse("");
    }

    /** This name, if no query, step or parameter has it, so that it can only be the library's. Otherwise empty. */
    public String libraryName() {
        return expression instanceof Expr.Identifier && binding().isEmpty() ? name() : "";
    }

    /** The library function that this expression calls; empty if it is no such call. */
    public String calledFunction() {
        return expression instanceof Expr.Invoke call ? at(call.function()).libraryName() : "";
    }

    /** None unless this is a call. */
    public List<SyntaxNode> arguments() {
        return expression instanceof Expr.Invoke call
                ? call.arguments().stream().map(this::at).toList()
                : List.of();
    }

    /** The text, if this is a text literal. */
    public Optional<String> literalText() {
        return expression instanceof Expr.Literal literal && literal.value() instanceof TextValue text
                ? Optional.of(text.text())
                : Optional.empty();
    }

    /** Goes from a {@code let} to its result, or from a name to its definition. Empty for anything else. */
    public Optional<SyntaxNode> resolveOnce() {
        return expression instanceof Expr.Let let
                ? Optional.of(enter().read(let.body()))
                : binding().flatMap(Binding::definition);
    }

    /**
     * Follows {@code let} and names as far as they lead. In a cycle, it stops where it has been before.
     *
     * @param onward is shown each other expression on the way, and gives the part of it to go on with, if any
     */
    public SyntaxNode resolve(Function<SyntaxNode, Optional<SyntaxNode>> onward) {
        Set<Expr> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        SyntaxNode at = this;
        while (seen.add(at.expression)) {
            SyntaxNode from = at;
            at = from.resolveOnce().or(() -> onward.apply(from)).orElse(from);
        }
        return at;
    }
}
