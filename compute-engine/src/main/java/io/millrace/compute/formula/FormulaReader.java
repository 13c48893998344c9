package io.millrace.compute.formula;

import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.eval.Accessors;
import io.millrace.mashup.eval.Operators;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.DurationValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an M function as a {@link Formula}, through its syntax tree and the values that it captured. */
public record FormulaReader(Closure closure, int depth, AtomicInteger parts, Sight sight) {
    /** What a formula may look at, besides the cells of its argument. */
    public enum Sight {
        CELLS,
        OTHER_ROWS,
        GROUP
    }

    private static final int MOST_PARTS = 2_000;

    /** Families whose functions always give the same for the same arguments, and reach nothing outside. */
    private static final Pattern PURE = Pattern.compile(
            "#(date|datetime|time|duration)|(?!.*(Random|NewGuid))(Text|Character|Number|Int\\d+|Currency|Double|Logical|Date|DateTime|DateTimeZone|Time|Duration|List)\\..*");

    private static final int DEEPEST_CALL = 10;

    public static Formula read(FunctionValue function) {
        return read(function, Sight.CELLS);
    }

    /** As {@link #read}, but the formula may also hold a {@link Formula.ItemAt} or a {@link Formula.Field}. */
    public static Formula readAcrossRows(FunctionValue function) {
        return read(function, Sight.OTHER_ROWS);
    }

    /** As {@link #readAcrossRows}, for a function of a group. The formula may also hold a {@link Formula.Selected}. */
    public static Formula readOfGroup(FunctionValue function) {
        return read(function, Sight.GROUP);
    }

    private static Formula read(FunctionValue function, Sight sight) {
        if (function.parameterCount() < 1 || function.requiredParameterCount() > 1) {
            throw Unfoldable.because("its function does not take one argument");
        }
        String name = function.libraryName();
        if (name != null) {
            return new Formula.Call(name, List.of(new Formula.Argument()));
        }
        if (!(function instanceof Closure closure)) {
            throw Unfoldable.because("its function has no SQL twin");
        }
        return new FormulaReader(closure, 0, new AtomicInteger(), sight)
                .inline("its function", List.of(new Formula.Argument()));
    }

    /** What a condition joins with {@code and}. A part that cannot be read is empty. */
    public static List<Optional<Formula>> conjuncts(FunctionValue condition) {
        return condition instanceof Closure closure && closure.parameterCount() == 1
                ? new FormulaReader(closure, 0, new AtomicInteger(), Sight.CELLS)
                        .conjuncts(closure.syntax().body())
                        .toList()
                : List.of(Optional.empty());
    }

    private Stream<Optional<Formula>> conjuncts(Expr expression) {
        if (expression instanceof Expr.Binary both && both.operator() == BinaryOp.AND) {
            return Stream.concat(conjuncts(both.left()), conjuncts(both.right()));
        }
        try {
            return Stream.of(Optional.of(read(
                    expression, Map.of(closure.syntax().type().members().get(0).name(), Formula.Argument::new))));
        } catch (Unfoldable refused) {
            return Stream.of(Optional.empty());
        }
    }

    private Formula inline(String name, List<Formula> arguments) {
        TypeValue type = closure.syntax().type();
        Map<String, Supplier<Formula>> parameters = new HashMap<>();
        List<Formula> evaluated = new ArrayList<>();
        for (int i = 0; i < type.members().size(); i++) {
            TypeValue.Member parameter = type.members().get(i);
            Formula given = i < arguments.size() ? arguments.get(i) : new Formula.Constant(Value.NULL);
            Formula checked =
                    asserted(given, parameter.optional() ? parameter.type().nullable() : parameter.type());
            parameters.put(parameter.name(), () -> given);
            if (!(checked instanceof Formula.Argument || checked instanceof Formula.Constant)) {
                evaluated.add(checked);
            }
        }
        Formula body = asserted(read(closure.syntax().body(), parameters), type.inner());
        return evaluated.isEmpty() ? body : new Formula.Inlined(name, evaluated, body);
    }

    private static Formula asserted(Formula value, TypeValue type) {
        if (type.base() == Kind.ANY || (value instanceof Formula.Constant known && type.accepts(known.value()))) {
            return value;
        }
        return new Formula.Typed(value, type, true);
    }

    private Formula read(Expr expression, Map<String, Supplier<Formula>> locals) {
        if (parts.incrementAndGet() > MOST_PARTS) {
            throw Unfoldable.because("its function is too long for one SQL expression");
        }
        if (expression instanceof Expr.Literal literal) {
            return new Formula.Constant(literal.value());
        } else if (expression instanceof Expr.Identifier name) {
            Supplier<Formula> local = locals.get(name.name());
            return local != null ? local.get() : captured(name);
        } else if (expression instanceof Expr.FieldAccess access) {
            return field(read(access.target(), locals), access);
        } else if (expression instanceof Expr.Unary unary) {
            Formula operand = read(unary.operand(), locals);
            return operand instanceof Formula.Constant known
                    ? constant(() -> Operators.apply(unary.operator(), known.value()))
                    : new Formula.Unary(unary.operator(), operand);
        } else if (expression instanceof Expr.Binary binary) {
            return binary(binary.operator(), read(binary.left(), locals), read(binary.right(), locals));
        } else if (expression instanceof Expr.If choice) {
            Formula condition = read(choice.condition(), locals);
            if (condition instanceof Formula.Constant known && known.value() instanceof LogicalValue decided) {
                return read(decided.isTrue() ? choice.whenTrue() : choice.whenFalse(), locals);
            }
            return new Formula.If(condition, read(choice.whenTrue(), locals), read(choice.whenFalse(), locals));
        } else if (expression instanceof Expr.Let let) {
            return read(let.body(), with(let.variables(), locals));
        } else if (expression instanceof Expr.ListOf list
                && list.items().stream().allMatch(item -> item.last() == null)) {
            List<Formula> items = list.items().stream()
                    .map(item -> read(item.first(), locals))
                    .toList();
            return values(items)
                    .<Formula>map(known -> new Formula.Constant(ListValue.of(known)))
                    .orElse(new Formula.Items(items));
        } else if (expression instanceof Expr.Invoke call) {
            return call(call, locals);
        } else if (expression instanceof Expr.Try attempt
                && attempt.handler() != null
                && attempt.handler().type().members().isEmpty()) {
            return new Formula.Try(
                    read(attempt.body(), locals), read(attempt.handler().body(), locals));
        } else if (expression instanceof Expr.Is test) {
            return new Formula.Typed(read(test.operand(), locals), test.type(), false);
        } else if (expression instanceof Expr.As assertion) {
            return asserted(read(assertion.operand(), locals), assertion.type());
        } else if (expression instanceof Expr.RecordOf record
                && record.fields().stream().allMatch(field -> field.value() instanceof Expr.Literal)) {
            return constant(() -> closure.evaluateOutside(record));
        } else if (expression instanceof Expr.ItemAccess access
                && access.selector() instanceof Expr.Literal literal
                && literal.value() instanceof NumberValue index
                && index.isLong()
                && index.longValue() < MOST_PARTS) {
            Formula list = read(access.target(), locals);
            return list instanceof Formula.Constant known
                    ? constant(() -> Accessors.item(known.value(), index, access.optional()))
                    : new Formula.Item(list, index.asInt(), access.optional());
        } else if (sight != Sight.CELLS
                && expression instanceof Expr.ItemAccess access
                && !(access.selector() instanceof Expr.RecordOf)) {
            return new Formula.ItemAt(
                    read(access.target(), locals), read(access.selector(), locals), access.optional());
        }
        throw Unfoldable.because(quoted(expression) + " has no SQL twin");
    }

    private Formula captured(Expr.Identifier name) {
        Optional<Closure> definition = sight == Sight.OTHER_ROWS ? closure.definitionOf(name) : Optional.empty();
        return definition
                .flatMap(FormulaReader::totalOfGroup)
                .orElseGet(() -> constant(() -> closure.evaluateOutside(name)));
    }

    /** A variable such as {@code latest = List.Max([Day])}, which would read a {@link StandIn} if it were evaluated. */
    private static Optional<Formula> totalOfGroup(Closure definition) {
        if (!(definition.syntax().body() instanceof Expr.Invoke call
                && call.function() instanceof Expr.Identifier name
                && StandIn.TOTALS.contains(name.name())
                && call.arguments().size() == 1
                && onlyNames(call.arguments().get(0)))) {
            return Optional.empty();
        }
        Value callee = constant(() -> definition.evaluateOutside(name)).value();
        Formula.Constant rows =
                constant(() -> definition.evaluateOutside(call.arguments().get(0)));
        return callee instanceof FunctionValue function
                        && name.name().equals(function.libraryName())
                        && StandIn.isTotal(name.name(), rows.value())
                ? Optional.of(new Formula.Call(name.name(), List.of(rows)))
                : Optional.empty();
    }

    /** Anything more might do its work, such as a web request, a second time when the variable is evaluated. */
    private static boolean onlyNames(Expr expression) {
        return expression instanceof Expr.Identifier
                || (expression instanceof Expr.FieldAccess field && onlyNames(field.target()));
    }

    /** Variables are lazy, so each use stands for its definition. */
    private Map<String, Supplier<Formula>> with(List<Expr.Binding> variables, Map<String, Supplier<Formula>> outer) {
        Map<String, Supplier<Formula>> locals = new HashMap<>(outer);
        for (Expr.Binding variable : variables) {
            if (outer.containsKey(variable.name())) {
                throw Unfoldable.because("its function defines " + variable.name() + " twice");
            }
            locals.put(variable.name(), () -> read(variable.value(), locals));
        }
        return locals;
    }

    private Formula field(Formula target, Expr.FieldAccess access) {
        if (target instanceof Formula.Argument) {
            return new Formula.Column(access.field());
        }
        if (target instanceof Formula.Column outer) {
            return new Formula.InnerColumn(outer.name(), access.field());
        }
        if (target instanceof Formula.Constant known) {
            return constant(() -> Accessors.field(known.value(), access.field(), access.optional()));
        }
        if (sight != Sight.CELLS) {
            return new Formula.Field(target, access.field(), access.optional());
        }
        throw Unfoldable.because(Advice.EXPAND_AT_ONCE, quoted(access) + " reads a nested value");
    }

    private static Formula binary(BinaryOp operator, Formula left, Formula right) {
        if ((operator == BinaryOp.ADD || operator == BinaryOp.SUBTRACT)
                && !(left instanceof Formula.Constant)
                && right instanceof Formula.Constant known
                && known.value() instanceof DurationValue span
                && span.ticks() % DurationValue.TICKS_PER_DAY == 0) {
            long days = span.ticks() / DurationValue.TICKS_PER_DAY;
            return new Formula.Call(
                    "Date.AddDays",
                    List.of(left, new Formula.Constant(NumberValue.of(operator == BinaryOp.ADD ? days : -days))));
        }
        boolean lazy = operator == BinaryOp.AND || operator == BinaryOp.OR || operator == BinaryOp.COALESCE;
        return !lazy && left instanceof Formula.Constant a && right instanceof Formula.Constant b
                ? constant(() -> Operators.apply(operator, a.value(), b.value()))
                : new Formula.Binary(operator, left, right);
    }

    private Formula call(Expr.Invoke call, Map<String, Supplier<Formula>> locals) {
        if (!(read(call.function(), locals) instanceof Formula.Constant callee)
                || !(callee.value() instanceof FunctionValue function)
                || (function.libraryName() == null && !(function instanceof Closure))) {
            throw Unfoldable.because(quoted(call.function()) + " has no SQL twin");
        }
        String name = Objects.requireNonNullElse(function.libraryName(), quoted(call.function()));
        if (function.libraryName() != null && call.arguments().stream().anyMatch(Expr.Lambda.class::isInstance)) {
            return selected(name, call.arguments(), locals)
                    .orElseThrow(() -> Unfoldable.because(name + " has no exact SQL twin inside a function"));
        }
        List<Formula> arguments = call.arguments().stream()
                .map(argument -> read(argument, locals))
                .toList();
        if (arguments.size() < function.requiredParameterCount() || arguments.size() > function.parameterCount()) {
            throw Unfoldable.because(name + " is given the wrong number of arguments");
        }
        if (function instanceof Closure written) {
            if (depth == DEEPEST_CALL) {
                throw Unfoldable.because("functions call each other, or themselves, too deeply");
            }
            try {
                return new FormulaReader(written, depth + 1, parts, sight).inline(name, arguments);
            } catch (Unfoldable refusal) {
                throw depth == 0 ? refusal.within(name) : refusal;
            }
        }
        Optional<List<Value>> known =
                values(arguments).filter(values -> values.stream().noneMatch(Closure.class::isInstance));
        return known.isPresent()
                        && PURE.matcher(name).matches()
                        && !(known.get().size() == 1
                                && StandIn.isTotal(name, known.get().get(0)))
                ? constant(() -> function.invoke(known.get().toArray(Value[]::new)))
                : Aggregates.recognised(new Formula.Call(name, arguments));
    }

    /** A filter of a group's rows, or of one of its columns. */
    private Optional<Formula> selected(String function, List<Expr> arguments, Map<String, Supplier<Formula>> locals) {
        if (sight != Sight.GROUP
                || !(function.equals("Table.SelectRows") || function.equals("List.Select"))
                || arguments.size() != 2
                || !(arguments.get(1) instanceof Expr.Lambda test)
                || test.type().members().size() != 1
                || test.type().members().get(0).type().base() != Kind.ANY) {
            return Optional.empty();
        }
        Formula from = read(arguments.get(0), locals);
        if (!(function.equals("List.Select") ? from instanceof Formula.Column : from instanceof Formula.Argument)) {
            return Optional.empty();
        }
        // In the condition a column is one row's cell, so it must not see the group's columns.
        Map<String, Supplier<Formula>> inside = new HashMap<>();
        locals.forEach((name, value) -> inside.put(name, () -> {
            if (value.get() instanceof Formula.Constant known) {
                return known;
            }
            throw Unfoldable.because(Advice.TOTAL_BESIDE_ROWS, "its condition looks at the whole group");
        }));
        inside.put(test.type().members().get(0).name(), () -> from);
        Formula rows = new Formula.Selected(asserted(
                new FormulaReader(closure, depth, parts, Sight.CELLS).read(test.body(), inside),
                test.type().inner()));
        return Optional.of(from instanceof Formula.Column list ? new Formula.Field(rows, list.name(), false) : rows);
    }

    private static Optional<List<Value>> values(List<Formula> formulas) {
        return formulas.stream().allMatch(Formula.Constant.class::isInstance)
                ? Optional.of(formulas.stream()
                        .map(formula -> ((Formula.Constant) formula).value())
                        .toList())
                : Optional.empty();
    }

    /** No row may ever need this value, so a failure is left for the mashup engine to meet, or not. */
    private static Formula.Constant constant(Lazy value) {
        try {
            return new Formula.Constant(value.force());
        } catch (MashupException failure) {
            Evaluation.checkpoint();
            throw Unfoldable.because("a part of its function raises an error");
        }
    }

    private static String quoted(Expr expression) {
        Site site = expression.site();
        String text = site.text().substring(site.start(), site.end()).replaceAll("\\s+", " ");
        return text.length() <= 40 ? text : text.substring(0, 40) + "...";
    }
}
