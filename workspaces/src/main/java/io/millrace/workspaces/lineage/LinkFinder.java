package io.millrace.workspaces.lineage;

import io.millrace.mashup.library.Context;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Equality;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Link;
import io.millrace.workspaces.model.Query;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the links that a query follows, without reading any data. It evaluates the M with most values unknown, and
 * so sees ids and names through steps, parameters, unloaded queries and functions.
 */
final class LinkFinder {
    private sealed interface Partial {}

    private record Unknown() implements Partial {}

    private record Constant(Value value) implements Partial {}

    private record Builtin(String name) implements Partial {}

    private record Closure(Expr.Lambda lambda, Scope scope) implements Partial {}

    private record Fields(Map<String, Partial> fields) implements Partial {}

    /** A navigation table or a row of one, with the keys that were chosen on the way to it. */
    private record Navigation(Map<String, String> keys, Site site) implements Partial {}

    private record Linked(Link link) implements Partial {}

    private interface Scope {
        Partial find(String name, boolean inclusive);
    }

    private static final Partial UNKNOWN = new Unknown();
    private static final String WORKSPACE = "workspace";
    private static final String DATAFLOW = "dataflow";
    private static final String ENTITY = "entity";
    private static final Map<String, String> KEYS = Map.of(
            "workspaceId", WORKSPACE,
            "workspaceName", WORKSPACE,
            "groupId", WORKSPACE,
            "dataflowId", DATAFLOW,
            "dataflowName", DATAFLOW,
            "entity", ENTITY,
            "entityName", ENTITY);

    private final Dataflow dataflow;
    private final Map<String, Partial> members = new HashMap<>();
    private final Set<Expr.Lambda> running = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Link> links = new ArrayList<>();

    /** @param whole the link that the query is, if it does nothing but navigate */
    record Found(List<Link> links, @Nullable Link whole) {}

    private LinkFinder(Dataflow dataflow) {
        this.dataflow = dataflow;
    }

    static Found find(Dataflow dataflow, Query query) {
        LinkFinder finder = new LinkFinder(dataflow);
        Partial result = finder.evaluate(query.member().value(), finder::global);
        finder.lose(result);
        return new Found(finder.links, result instanceof Linked linked ? linked.link() : null);
    }

    private Partial global(String name, boolean inclusive) {
        Query query = dataflow.queries().get(name);
        if (query == null) {
            return new Builtin(name);
        }
        return remember(members, name, () -> {
            if (query.parameter() != null) {
                return new Constant(query.parameter());
            }
            if (!query.isLoaded()) {
                return evaluate(query.member().value(), this::global);
            }
            // A loaded query follows its own links, but it may turn out to be a helper that holds a name.
            LinkFinder other = new LinkFinder(dataflow);
            members.forEach((known, value) -> {
                if (dataflow.query(known).isLoaded()) {
                    other.members.put(known, value);
                }
            });
            Partial value = other.evaluate(query.member().value(), other::global);
            return value instanceof Constant ? value : UNKNOWN;
        });
    }

    private static Partial remember(Map<String, Partial> known, String name, Supplier<Partial> compute) {
        Partial value = known.putIfAbsent(name, UNKNOWN);
        if (value == null) {
            value = compute.get();
            known.put(name, value);
        }
        return value;
    }

    private Scope bind(List<Expr.Binding> bindings, Scope outer) {
        Map<String, Expr> definitions = new HashMap<>();
        bindings.forEach(binding -> definitions.put(binding.name(), binding.value()));
        Map<String, Partial> known = new HashMap<>();
        return new Scope() {
            @Override
            public Partial find(String name, boolean inclusive) {
                Expr definition = definitions.get(name);
                if (definition == null) {
                    return outer.find(name, inclusive);
                }
                // Within its own definition, a name without @ means the outer one.
                Scope inside = (used, at) -> (used.equals(name) && !at ? outer : this).find(used, at);
                return remember(known, name, () -> evaluate(definition, inside));
            }
        };
    }

    private Partial evaluate(Expr expression, Scope scope) {
        if (expression instanceof Expr.Literal literal) {
            return new Constant(literal.value());
        } else if (expression instanceof Expr.Identifier name) {
            return scope.find(name.name(), name.inclusive());
        } else if (expression instanceof Expr.SectionAccess access) {
            return global(access.member(), false);
        } else if (expression instanceof Expr.Let let) {
            return evaluate(let.body(), bind(let.variables(), scope));
        } else if (expression instanceof Expr.Lambda lambda) {
            return new Closure(lambda, scope);
        } else if (expression instanceof Expr.RecordOf record) {
            Scope inside = bind(record.fields(), scope);
            Map<String, Partial> fields = new LinkedHashMap<>();
            record.fields().forEach(field -> fields.put(field.name(), inside.find(field.name(), true)));
            return new Fields(fields);
        } else if (expression instanceof Expr.Invoke call) {
            return call(
                    evaluate(call.function(), scope),
                    call.arguments().stream()
                            .map(argument -> evaluate(argument, scope))
                            .toList(),
                    call.site());
        } else if (expression instanceof Expr.FieldAccess access) {
            return field(evaluate(access.target(), scope), access.field());
        } else if (expression instanceof Expr.ItemAccess access) {
            return item(evaluate(access.target(), scope), evaluate(access.selector(), scope), access.site());
        } else if (expression instanceof Expr.Binary binary) {
            return binary(binary.operator(), evaluate(binary.left(), scope), evaluate(binary.right(), scope));
        } else if (expression instanceof Expr.As as) {
            return evaluate(as.operand(), scope);
        } else if (expression instanceof Expr.If choice
                && evaluate(choice.condition(), scope) instanceof Constant constant
                && constant.value() instanceof LogicalValue condition) {
            return evaluate(condition.isTrue() ? choice.whenTrue() : choice.whenFalse(), scope);
        }
        operands(expression).forEach(operand -> lose(evaluate(operand, scope)));
        return UNKNOWN;
    }

    private static Stream<Expr> operands(Expr expression) {
        if (expression instanceof Expr.If choice) {
            return Stream.of(choice.whenTrue(), choice.whenFalse());
        } else if (expression instanceof Expr.ListOf list) {
            return list.items().stream()
                    .flatMap(item -> Stream.concat(Stream.of(item.first()), Stream.ofNullable(item.last())));
        } else if (expression instanceof Expr.Try attempt) {
            return Stream.concat(Stream.of(attempt.body()), Stream.ofNullable(attempt.handler()));
        } else if (expression instanceof Expr.Unary unary) {
            return Stream.of(unary.operand());
        } else if (expression instanceof Expr.Is test) {
            return Stream.of(test.operand());
        } else if (expression instanceof Expr.Projection projection) {
            return Stream.of(projection.target());
        }
        return expression instanceof Expr.Raise raise ? Stream.of(raise.error()) : Stream.empty();
    }

    private Partial binary(BinaryOp operator, Partial left, Partial right) {
        if (operator == BinaryOp.META) {
            return left;
        }
        if (left instanceof Constant a && right instanceof Constant b) {
            if (operator == BinaryOp.COMBINE && a.value() instanceof TextValue x && b.value() instanceof TextValue y) {
                return new Constant(x.concat(y));
            }
            if (operator == BinaryOp.EQUAL || operator == BinaryOp.NOT_EQUAL) {
                return new Constant(
                        LogicalValue.of(Equality.equal(a.value(), b.value()) == (operator == BinaryOp.EQUAL)));
            }
        }
        lose(left);
        lose(right);
        return UNKNOWN;
    }

    private Partial call(Partial function, List<Partial> arguments, Site site) {
        if (function instanceof Closure closure && running.add(closure.lambda())) {
            List<String> parameters = closure.lambda().type().members().stream()
                    .map(TypeValue.Member::name)
                    .toList();
            Partial result = evaluate(closure.lambda().body(), (name, inclusive) -> {
                int position = parameters.indexOf(name);
                return position < 0 ? closure.scope().find(name, inclusive) : argument(arguments, position);
            });
            running.remove(closure.lambda());
            return result;
        }
        String name = function instanceof Builtin builtin ? builtin.name() : "";
        if (name.equals(Link.ENTITY_FUNCTION)) {
            return entity(arguments, site);
        }
        if (Link.FUNCTIONS.contains(name)) {
            return new Navigation(Map.of(), site);
        }
        if (name.equals("Value.ReplaceType") && argument(arguments, 0) instanceof Closure documented) {
            return documented;
        }
        if (name.equals("Table.SelectRows")
                && argument(arguments, 0) instanceof Navigation table
                && argument(arguments, 1) instanceof Closure condition) {
            Map<String, Partial> keys = new HashMap<>();
            collectEqualities(condition.lambda().body(), condition.scope(), keys);
            return item(table, new Fields(keys), site);
        }
        if (name.startsWith("Text.") && !name.equals("Text.NewGuid") && !arguments.isEmpty()) {
            Value[] values = arguments.stream()
                    .flatMap(given -> given instanceof Constant constant ? Stream.of(constant.value()) : Stream.empty())
                    .toArray(Value[]::new);
            if (values.length == arguments.size()) {
                return text(name, values);
            }
        }
        arguments.forEach(this::lose);
        return UNKNOWN;
    }

    private Partial text(String function, Value[] arguments) {
        Context context = new Context(dataflow.culture(), Clock.systemUTC(), Sources.NONE);
        try {
            return Library.standard().bind(function, context) instanceof FunctionValue known
                    ? new Constant(known.invoke(arguments))
                    : UNKNOWN;
        } catch (MError e) {
            return UNKNOWN;
        }
    }

    private void collectEqualities(Expr condition, Scope scope, Map<String, Partial> keys) {
        if (condition instanceof Expr.Binary both && both.operator() == BinaryOp.AND) {
            collectEqualities(both.left(), scope, keys);
            collectEqualities(both.right(), scope, keys);
        } else if (condition instanceof Expr.Binary test
                && test.operator() == BinaryOp.EQUAL
                && test.left() instanceof Expr.FieldAccess column) {
            keys.put(column.field(), evaluate(test.right(), scope));
        }
    }

    private static Partial argument(List<Partial> arguments, int position) {
        return position < arguments.size() ? arguments.get(position) : new Constant(Value.NULL);
    }

    private static @Nullable String textOf(Partial partial) {
        return partial instanceof Constant constant && constant.value() instanceof TextValue text ? text.text() : null;
    }

    private Partial entity(List<Partial> arguments, Site site) {
        String flow = textOf(argument(arguments, 0));
        return flow == null || !(argument(arguments, 2) instanceof Constant)
                ? UNKNOWN
                : follow(new Link(textOf(argument(arguments, 2)), flow, textOf(argument(arguments, 1)), site));
    }

    private Partial follow(Link link) {
        links.add(link);
        return link.entity() == null ? UNKNOWN : new Linked(link);
    }

    private Partial item(Partial target, Partial selector, Site site) {
        if (!(target instanceof Navigation navigation)) {
            lose(selector);
            return lose(target);
        }
        Map<String, String> keys = new HashMap<>(navigation.keys());
        if (selector instanceof Fields key) {
            key.fields().forEach((column, value) -> {
                String text = textOf(value);
                if (text != null && KEYS.containsKey(column)) {
                    keys.put(KEYS.get(column), text);
                }
            });
        }
        return new Navigation(keys, site);
    }

    private Partial field(Partial target, String name) {
        if (target instanceof Fields record) {
            return record.fields().getOrDefault(name, UNKNOWN);
        }
        if (!(target instanceof Navigation navigation) || !name.equals("Data")) {
            return UNKNOWN;
        }
        return navigation.keys().containsKey(ENTITY) ? arrive(navigation) : navigation;
    }

    private Partial arrive(Navigation navigation) {
        String flow = navigation.keys().get(DATAFLOW);
        return flow == null
                ? UNKNOWN
                : follow(new Link(
                        navigation.keys().get(WORKSPACE),
                        flow,
                        navigation.keys().get(ENTITY),
                        navigation.site()));
    }

    /** A value goes where it cannot be followed, so whatever it could lead to counts as read. */
    private Partial lose(Partial value) {
        if (value instanceof Navigation navigation) {
            arrive(navigation);
        } else if (value instanceof Fields record) {
            record.fields().values().forEach(this::lose);
        } else if (value instanceof Closure closure && !running.contains(closure.lambda())) {
            List<Partial> unknowns =
                    Collections.nCopies(closure.lambda().type().members().size(), UNKNOWN);
            Partial result = call(closure, unknowns, closure.lambda().site());
            running.add(closure.lambda());
            lose(result);
            running.remove(closure.lambda());
        }
        return UNKNOWN;
    }
}
