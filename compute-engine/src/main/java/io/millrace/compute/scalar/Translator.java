package io.millrace.compute.scalar;

import io.millrace.compute.formula.Formula;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.library.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Translates a {@link Formula} to SQL, or refuses with the reason. */
public final class Translator {
    private static final Map<String, Invocation.Twin> TWINS = new HashMap<>();

    static {
        TextTwins.declare(TWINS);
        NumberTwins.declare(TWINS);
        DateTwins.declare(TWINS);
        ValueTwins.declare(TWINS);
        DelimiterTwins.declare(TWINS);
        FormatTwins.declare(TWINS);
    }

    private final Scalars scalars;
    private final ScalarOperators operators;
    private final Context context;
    private final Map<Formula, Scalar> inputs;

    /** @param inputs what stands for the formula's columns, its argument or its aggregates */
    public Translator(Scalars scalars, Context context, Map<Formula, Scalar> inputs) {
        this.scalars = scalars;
        this.operators = new ScalarOperators(scalars);
        this.context = context;
        this.inputs = inputs;
    }

    /** The library functions that have a twin in SQL, for at least some arguments. */
    public static Set<String> functions() {
        return new TreeSet<>(TWINS.keySet());
    }

    /** Refuses a formula that cannot fold whatever its columns hold, before any rows are moved for it. */
    public static Formula precheck(Formula formula, Predicate<Formula> isInput) {
        if (!isInput.test(formula)) {
            if (formula instanceof Formula.Call call) {
                twinOf(call);
            } else if (formula instanceof Formula.ItemAt) {
                throw Unfoldable.because(
                        "a look-up by position folds only at a fixed distance from the row's own index");
            } else if (formula instanceof Formula.Argument
                    || formula instanceof Formula.Column
                    || formula instanceof Formula.InnerColumn
                    || formula instanceof Formula.Field
                    || formula instanceof Formula.Selected
                    || formula instanceof Formula.Nested) {
                throw Unfoldable.because(
                        Advice.EXPAND_AT_ONCE, "its function uses a whole row, a whole group or a nested value");
            }
            try {
                formula.parts().forEach(part -> precheck(part, isInput));
            } catch (Unfoldable refusal) {
                throw formula instanceof Formula.Inlined inlined ? refusal.within(inlined.function()) : refusal;
            }
        }
        return formula;
    }

    private static Invocation.Twin twinOf(Formula.Call call) {
        Invocation.Twin twin = TWINS.get(call.function());
        if (twin == null) {
            throw Unfoldable.because(call.function() + " has no exact SQL twin");
        }
        return twin;
    }

    public Scalar translate(Formula formula) {
        return Sizes.limited(unlimited(formula));
    }

    private Scalar unlimited(Formula formula) {
        Scalar input = inputs.get(formula);
        if (input != null) {
            return input;
        } else if (formula instanceof Formula.Constant constant) {
            return scalars.constant(constant.value());
        } else if (formula instanceof Formula.Unary unary) {
            return operators.unary(unary.operator(), translate(unary.operand()));
        } else if (formula instanceof Formula.Binary binary) {
            return operators.binary(binary.operator(), translate(binary.left()), translate(binary.right()));
        } else if (formula instanceof Formula.If choice) {
            return operators.choose(
                    translate(choice.condition()), translate(choice.whenTrue()), translate(choice.whenFalse()));
        } else if (formula instanceof Formula.Call call) {
            Invocation.Twin twin = twinOf(call);
            scalars.sql.require(call.function());
            return twin.apply(new Invocation(call, this));
        } else if (formula instanceof Formula.Try attempt) {
            return scalars.orOnError(translate(attempt.body()), translate(attempt.otherwise()));
        } else if (formula instanceof Formula.Typed typed) {
            return operators.typed(translate(typed.operand()), typed.type(), typed.asserted());
        } else if (formula instanceof Formula.Inlined inlined) {
            return scalars.strict(
                    translate(inlined.body()),
                    inlined.arguments().stream().map(this::translate).toArray(Scalar[]::new));
        } else if (formula instanceof Formula.Item item
                && item.list() instanceof Formula.Call call
                && call.function().equals("Text.Split")) {
            scalars.sql.require(call.function());
            return DelimiterTwins.piece(new Invocation(call, this), item.index(), item.optional());
        }
        throw Unfoldable.because(Advice.EXPAND_AT_ONCE, "its function gives a nested value");
    }

    Scalars scalars() {
        return scalars;
    }

    ScalarOperators operators() {
        return operators;
    }

    Casts casts() {
        return new Casts(scalars, context, context.culture());
    }

    Context context() {
        return context;
    }
}
