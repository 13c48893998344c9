package io.millrace.orchestrator.order;

import io.millrace.mashup.analysis.Binding;
import io.millrace.mashup.analysis.NameScope;
import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Site;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows rows whose order was lost through a query's steps, functions, records and lists, without reading any, to the first place
 * where their order may decide a value. In doubt, it may.
 */
final class OrderTrace {
    /** A function is followed anew at each call, which can take exponential time. */
    private static final int MOST_CALLS = 100_000;

    private final Function<SyntaxNode, Optional<Taint>> given;
    private final Merges merges;
    private final Map<Binding, Taint> values = new HashMap<>();
    private final Set<Expr> running = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Expr> recursive = Collections.newSetFromMap(new IdentityHashMap<>());
    private @Nullable Site use;
    private int calls;

    /** Which tables of a merge are followed. The right one orders only the matches of each row. */
    enum Merges {
        BOTH,
        LEFT
    }

    /** @param given the taint of the expressions that are not followed further, such as the names of entities */
    OrderTrace(Function<SyntaxNode, Optional<Taint>> given, Merges merges) {
        this.given = given;
        this.merges = merges;
    }

    Taint ofMatches(Taint right) {
        return merges == Merges.BOTH ? right : Taint.NONE;
    }

    /** The first place, in what was traced so far, that may depend on a lost order. */
    Optional<Site> use() {
        return Optional.ofNullable(use);
    }

    void useIf(boolean depends, Site site) {
        if (depends && use == null) {
            use = site;
        }
    }

    Taint of(SyntaxNode node) {
        return given.apply(node).orElseGet(() -> follow(node));
    }

    private Taint follow(SyntaxNode node) {
        Expr expression = node.expression();
        if (!node.name().isEmpty() || expression instanceof Expr.Lambda) {
            return node.binding().map(this::valueOf).orElseGet(() -> Taint.function(node));
        } else if (expression instanceof Expr.Let let) {
            return of(node.enter().read(let.body()));
        } else if (expression instanceof Expr.RecordOf) {
            return Taint.anyOf(
                    node.enter().bindings().stream().map(field -> Taint.NONE.withField(field.name(), valueOf(field))));
        }
        List<Taint> parts = node.children().stream().map(this::of).toList();
        if (expression instanceof Expr.Invoke) {
            return call(parts.get(0), parts.subList(1, parts.size()), node.arguments(), expression.site());
        } else if (expression instanceof Expr.ListOf) {
            return Taint.NONE.withItem(Taint.anyOf(parts.stream()));
        } else if (expression instanceof Expr.FieldAccess access) {
            return parts.get(0).field(access.field());
        } else if (expression instanceof Expr.ItemAccess access) {
            useIf(parts.get(0).isLost() && !(access.selector() instanceof Expr.RecordOf), access.site());
            return parts.get(0).item();
        } else if (expression instanceof Expr.If) {
            return parts.get(1).or(parts.get(2));
        } else if (expression instanceof Expr.Try attempt) {
            return attempt.handler() == null
                    ? Taint.NONE.withField("Value", parts.get(0))
                    : parts.get(0).or(call(parts.get(1), List.of(), List.of(), attempt.site()));
        } else if (expression instanceof Expr.Binary binary) {
            return combined(binary, parts.get(0).or(parts.get(1)));
        }
        return expression instanceof Expr.As || expression instanceof Expr.Projection ? parts.get(0) : Taint.NONE;
    }

    private Taint combined(Expr.Binary binary, Taint operands) {
        if (binary.operator() == BinaryOp.EQUAL || binary.operator() == BinaryOp.NOT_EQUAL) {
            boolean withConstant = binary.left() instanceof Expr.Literal || binary.right() instanceof Expr.Literal;
            useIf(operands.holdsLost() && !withConstant, binary.site());
            return Taint.NONE;
        }
        return operands;
    }

    private Taint valueOf(Binding binding) {
        // A value that needs itself is an error, whatever its order.
        Taint value = values.putIfAbsent(binding, Taint.NONE);
        if (value == null) {
            value = binding.definition().map(this::of).orElse(Taint.NONE);
            values.put(binding, value);
        }
        return value;
    }

    /** @param written the arguments as they are written; none if the library makes the call */
    Taint call(Taint callee, List<Taint> arguments, List<SyntaxNode> written, Site site) {
        if (callee.functions().isEmpty() || ++calls > MOST_CALLS) {
            useIf(calls > MOST_CALLS || arguments.stream().anyMatch(Taint::holdsLost), site);
            return Taint.NONE;
        }
        return Taint.anyOf(callee.functions().stream()
                .map(function -> function.expression() instanceof Expr.Lambda lambda
                        ? run(function, lambda, arguments, site)
                        : new LibraryCall(this, function.name(), arguments, written, site).result()));
    }

    private Taint run(SyntaxNode function, Expr.Lambda lambda, List<Taint> arguments, Site site) {
        if (!running.add(lambda)) {
            recursive.add(lambda);
            useIf(arguments.stream().anyMatch(Taint::holdsLost), site);
            return Taint.NONE;
        }
        NameScope inside = function.enter();
        List<Binding> parameters = inside.bindings();
        for (int i = 0; i < Math.min(parameters.size(), arguments.size()); i++) {
            values.put(parameters.get(i), arguments.get(i));
        }
        Taint result = of(inside.read(lambda.body()));
        running.remove(lambda);
        // What the inner call gives was not followed.
        useIf(recursive.remove(lambda) && result.holdsLost(), site);
        return result;
    }
}
