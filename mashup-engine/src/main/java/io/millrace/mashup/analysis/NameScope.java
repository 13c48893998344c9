package io.millrace.mashup.analysis;

import io.millrace.mashup.syntax.Expr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The names that a section, a {@code let}, a record or one call of a function defines. Each instance is a scope of its own. */
public final class NameScope {
    private final Map<String, Optional<Expr>> definitions = new LinkedHashMap<>();
    private final @Nullable SyntaxNode owner;

    private NameScope(@Nullable SyntaxNode owner) {
        this.owner = owner;
    }

    /** The outermost scope, whose names are a dataflow's queries. */
    public static NameScope ofQueries(Map<String, Expr> queries) {
        NameScope scope = new NameScope(null);
        queries.forEach((name, value) -> scope.definitions.put(name, Optional.of(value)));
        return scope;
    }

    static NameScope inside(SyntaxNode owner) {
        NameScope scope = new NameScope(owner);
        Consumer<Expr.Binding> define = named -> scope.definitions.put(named.name(), Optional.of(named.value()));
        if (owner.expression() instanceof Expr.Let let) {
            let.variables().forEach(define);
        } else if (owner.expression() instanceof Expr.RecordOf record) {
            record.fields().forEach(define);
        } else if (owner.expression() instanceof Expr.Lambda function) {
            function.type().members().forEach(parameter -> scope.definitions.put(parameter.name(), Optional.empty()));
        }
        return scope;
    }

    /** In the order in which they are written. */
    public List<Binding> bindings() {
        return definitions.keySet().stream()
                .map(name -> new Binding(this, name))
                .toList();
    }

    /** An expression that sees all the names of this scope. */
    public SyntaxNode read(Expr expression) {
        return new SyntaxNode(expression, this, null);
    }

    boolean isSection() {
        return owner == null;
    }

    boolean defines(String name) {
        return definitions.containsKey(name);
    }

    @Nullable
    SyntaxNode owner() {
        return owner;
    }

    Optional<SyntaxNode> definitionOf(String name) {
        return definitions
                .getOrDefault(name, Optional.empty())
                .map(value -> new SyntaxNode(value, this, isSection() ? null : name));
    }
}
