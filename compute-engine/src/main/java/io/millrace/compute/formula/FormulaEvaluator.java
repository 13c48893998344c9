package io.millrace.compute.formula;

import static java.util.Objects.requireNonNull;

import io.millrace.mashup.eval.Accessors;
import io.millrace.mashup.eval.Operators;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Computes a formula over one row as the mashup engine would compute its function, but for some parts that are given. */
public final class FormulaEvaluator {
    private final Context context;
    private final Map<Formula, Function<RecordValue, Value>> given;
    private final Map<Formula, Optional<Function<RecordValue, Value>>> byIdentity = new IdentityHashMap<>();
    private final Map<String, FunctionValue> functions = new HashMap<>();

    public FormulaEvaluator(Context context, Map<Formula, Function<RecordValue, Value>> given) {
        this.context = context;
        this.given = given;
    }

    public Value evaluate(Formula formula, RecordValue row) {
        Optional<Function<RecordValue, Value>> answer =
                byIdentity.computeIfAbsent(formula, part -> Optional.ofNullable(given.get(part)));
        if (answer.isPresent()) {
            return answer.get().apply(row);
        } else if (formula instanceof Formula.Constant constant) {
            return constant.value();
        } else if (formula instanceof Formula.Column column) {
            return row.get(column.name());
        } else if (formula instanceof Formula.Unary unary) {
            return Operators.apply(unary.operator(), evaluate(unary.operand(), row));
        } else if (formula instanceof Formula.Binary binary) {
            return binary(binary, row);
        } else if (formula instanceof Formula.If choice) {
            return evaluate(
                    evaluate(choice.condition(), row).asLogical() ? choice.whenTrue() : choice.whenFalse(), row);
        } else if (formula instanceof Formula.Typed typed) {
            Value value = evaluate(typed.operand(), row);
            return typed.asserted()
                    ? Operators.assertType(value, typed.type())
                    : LogicalValue.of(typed.type().accepts(value));
        } else if (formula instanceof Formula.Inlined inlined) {
            inlined.arguments().forEach(argument -> evaluate(argument, row));
            return evaluate(inlined.body(), row);
        } else if (formula instanceof Formula.Items list) {
            return ListValue.of(list.items().stream()
                    .map(item -> Lazy.of(() -> evaluate(item, row)))
                    .toList());
        } else if (formula instanceof Formula.Item item) {
            return Accessors.item(evaluate(item.list(), row), NumberValue.of(item.index()), item.optional());
        } else if (formula instanceof Formula.Call call) {
            return functions
                    .computeIfAbsent(
                            call.function(),
                            name -> requireNonNull(Plugins.installed().library().bind(name, context))
                                    .asFunction())
                    .invoke(call.arguments().stream()
                            .map(argument -> evaluate(argument, row))
                            .toArray(Value[]::new));
        } else if (formula instanceof Formula.Argument) {
            return row;
        }
        throw new IllegalArgumentException("not a formula over one row's cells: " + formula);
    }

    private Value binary(Formula.Binary binary, RecordValue row) {
        Value left = evaluate(binary.left(), row);
        BinaryOp operator = binary.operator();
        if (operator == BinaryOp.COALESCE) {
            return left.isNull() ? evaluate(binary.right(), row) : left;
        } else if (operator != BinaryOp.AND && operator != BinaryOp.OR) {
            return Operators.apply(operator, left, evaluate(binary.right(), row));
        }
        boolean deciding = operator == BinaryOp.OR;
        if (!left.isNull() && left.asLogical() == deciding) {
            return left;
        }
        Value right = evaluate(binary.right(), row);
        return right.isNull() || right.asLogical() == deciding ? right : left;
    }
}
