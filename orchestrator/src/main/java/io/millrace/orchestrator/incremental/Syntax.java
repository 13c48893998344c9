package io.millrace.orchestrator.incremental;

import io.millrace.mashup.analysis.Parts;
import io.millrace.mashup.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks into M without evaluating it. */
final class Syntax {
    private Syntax() {}

    static Optional<Expr> variable(Expr.Let let, String name) {
        return let.variables().stream()
                .filter(variable -> variable.name().equals(name))
                .map(Expr.Binding::value)
                .findFirst();
    }

    /** The name of the function that an expression calls; empty if it is no such call. */
    static String function(Expr expression) {
        return expression instanceof Expr.Invoke call && call.function() instanceof Expr.Identifier name
                ? name.name()
                : "";
    }

    /** Some expressions and everything in them. */
    static Stream<Expr> within(Stream<Expr> expressions) {
        List<Expr> all = new ArrayList<>(expressions.toList());
        for (int i = 0; i < all.size(); i++) {
            all.addAll(Parts.of(all.get(i)));
        }
        return all.stream();
    }
}
