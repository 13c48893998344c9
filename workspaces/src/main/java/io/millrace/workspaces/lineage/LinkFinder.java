package io.millrace.workspaces.lineage;

import io.millrace.mashup.analysis.Binding;
import io.millrace.mashup.analysis.NameScope;
import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.source.Sources;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Equality;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.TextValue;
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

    private record Closure(Expr.Lambda lambda, SyntaxNode node) implements Partial {}

    private record Fields(Map<String, Partial> fields) implements Partial {}

    /** A navigation table or a row of one, with the keys that were chosen on the way to it. */
    private record Navigation(Map<String, String> keys, Site site) implements Partial {}

    private record Linked(Link link) implements Partial {}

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
    private final Map<Binding, Partial> values = new HashMap<>();
    private final Set<Expr.Lambda> running = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Link> links = new ArrayList<>();

    /** @param whole the link that the query is, if it does nothing but navigate */
    record Found(List<Link> links, @Nullable Link whole) {}

    private LinkFinder(Dataflow dataflow) {
        this.dataflow = dataflow;
    }

    static Found find(Dataflow dataflow, Query query) {
        LinkFinder finder = new LinkFinder(dataflow);
        Partial result = finder.evaluate(dataflow.syntaxOf(query));
        finder.giveUpOn(result);
        return new Found(finder.links, result instanceof Linked linked ? linked.link() : null);
    }

    private Partial valueOf(Binding binding) {
        // A name that is met again while it is being evaluated is in a cycle, and stays unknown.
        Partial value = values.putIfAbsent(binding, UNKNOWN);
        if (value == null) {
            value = binding.definition()
                    .map(isLoaded(binding) ? this::constantOfLoaded : this::evaluate)
                    .orElse(UNKNOWN);
            values.put(binding, value);
        }
        return value;
    }

    private boolean isLoaded(Binding binding) {
        return binding.isQuery() && dataflow.query(binding.name()).isLoaded();
    }

    /** A loaded query's links are its own, but it may turn out to be a helper that holds a name. */
    private Partial constantOfLoaded(SyntaxNode query) {
        LinkFinder other = new LinkFinder(dataflow);
        values.forEach((binding, value) -> {
            if (isLoaded(binding)) {
                other.values.put(binding, value);
            }
        });
        return other.evaluate(query) instanceof Constant constant ? constant : UNKNOWN;
    }

    private Partial evaluate(SyntaxNode node) {
        Expr expression = node.expression();
        if (expression instanceof Expr.Literal literal) {
            return new Constant(literal.value());
        } else if (expression instanceof Expr.Identifier || expression instanceof Expr.SectionAccess) {
            return node.binding().map(this::valueOf).orElseGet(() -> new Builtin(node.name()));
        } else if (expression instanceof Expr.Let let) {
            return evaluate(node.enter().read(let.body()));
        } else if (expression instanceof Expr.Lambda lambda) {
            return new Closure(lambda, node);
        } else if (expression instanceof Expr.RecordOf) {
            Map<String, Partial> fields = new LinkedHashMap<>();
            node.enter().bindings().forEach(field -> fields.put(field.name(), valueOf(field)));
            return new Fields(fields);
        } else if (expression instanceof Expr.Invoke call) {
            return call(
                    evaluate(node.at(call.function())),
                    node.arguments().stream().map(this::evaluate).toList(),
                    call.site());
        } else if (expression instanceof Expr.FieldAccess access) {
            return field(evaluate(node.at(access.target())), access.field());
        } else if (expression instanceof Expr.ItemAccess access) {
            return item(evaluate(node.at(access.target())), evaluate(node.at(access.selector())), access.site());
        } else if (expression instanceof Expr.Binary binary) {
            return binary(binary.operator(), evaluate(node.at(binary.left())), evaluate(node.at(binary.right())));
        } else if (expression instanceof Expr.As as) {
            return evaluate(node.at(as.operand()));
        } else if (expression instanceof Expr.If choice) {
            if (evaluate(node.at(choice.condition())) instanceof Constant constant
                    && constant.value() instanceof LogicalValue condition) {
                return evaluate(node.at(condition.isTrue() ? choice.whenTrue() : choice.whenFalse()));
            }
            giveUpOn(evaluate(node.at(choice.whenTrue())));
            return giveUpOn(evaluate(node.at(choice.whenFalse())));
        }
        node.children().forEach(operand -> giveUpOn(evaluate(operand)));
        return UNKNOWN;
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
        giveUpOn(left);
        giveUpOn(right);
        return UNKNOWN;
    }

    private Partial call(Partial function, List<Partial> arguments, Site site) {
        if (function instanceof Closure closure && running.add(closure.lambda())) {
            NameScope inside = closure.node().enter();
            List<Binding> parameters = inside.bindings();
            for (int i = 0; i < parameters.size(); i++) {
                values.put(parameters.get(i), argument(arguments, i));
            }
            Partial result = evaluate(inside.read(closure.lambda().body()));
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
            collectEqualities(condition.node().children().get(0), keys);
            return item(table, new Fields(keys), site);
        }
        if (name.startsWith("Text.") && !name.equals("Text.NewGuid") && !arguments.isEmpty()) {
            Value[] constants = arguments.stream()
                    .flatMap(given -> given instanceof Constant constant ? Stream.of(constant.value()) : Stream.empty())
                    .toArray(Value[]::new);
            if (constants.length == arguments.size()) {
                return text(name, constants);
            }
        }
        arguments.forEach(this::giveUpOn);
        return UNKNOWN;
    }

    private Partial text(String function, Value[] arguments) {
        Context context = new Context(dataflow.culture(), Clock.systemUTC(), Sources.NONE);
        try {
            return Plugins.installed().library().bind(function, context) instanceof FunctionValue known
                    ? new Constant(known.invoke(arguments))
                    : UNKNOWN;
        } catch (MError e) {
            return UNKNOWN;
        }
    }

    private void collectEqualities(SyntaxNode condition, Map<String, Partial> keys) {
        if (condition.expression() instanceof Expr.Binary both && both.operator() == BinaryOp.AND) {
            collectEqualities(condition.at(both.left()), keys);
            collectEqualities(condition.at(both.right()), keys);
        } else if (condition.expression() instanceof Expr.Binary test
                && test.operator() == BinaryOp.EQUAL
                && test.left() instanceof Expr.FieldAccess column) {
            keys.put(column.field(), evaluate(condition.at(test.right())));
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
            giveUpOn(selector);
            return giveUpOn(target);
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

    /** Stops following a value. Every entity that it could lead to then counts as read. */
    private Partial giveUpOn(Partial value) {
        if (value instanceof Navigation navigation) {
            arrive(navigation);
        } else if (value instanceof Fields record) {
            record.fields().values().forEach(this::giveUpOn);
        } else if (value instanceof Closure closure && !running.contains(closure.lambda())) {
            List<Partial> unknowns =
                    Collections.nCopies(closure.lambda().type().members().size(), UNKNOWN);
            Partial result = call(closure, unknowns, closure.lambda().site());
            running.add(closure.lambda());
            giveUpOn(result);
            running.remove(closure.lambda());
        }
        return UNKNOWN;
    }
}
