package io.millrace.mashup.analysis;

import java.util.Optional;

/** What a name refers to: a query, a step, a record's field or a function's parameter. */
public record Binding(NameScope scope, String name) {
    public boolean isQuery() {
        return scope.isSection();
    }

    /** Empty for a function's parameter. */
    public Optional<SyntaxNode> definition() {
        return scope.definitionOf(name);
    }
}
