package io.millrace.mashup.value;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function. Its arguments are evaluated before it is called. */
public abstract non-sealed class FunctionValue extends Value implements Origin.Traced {
    private @Nullable Origin origin;

    protected FunctionValue() {
        super(Kind.FUNCTION);
    }

    /** A function written in Java. The body gets one checked argument for each parameter of the type. */
    public static FunctionValue of(TypeValue type, Function<Value[], Value> body) {
        return new FunctionValue() {
            @Override
            protected TypeValue ownType() {
                return type;
            }

            @Override
            public Value invoke(Value... arguments) {
                return body.apply(bind(type, arguments));
            }
        };
    }

    /** The array belongs to the function from then on. */
    public abstract Value invoke(Value... arguments);

    @Override
    protected abstract TypeValue ownType();

    /** The name of a library function, such as {@code Text.Upper}; null for any other. */
    public @Nullable String libraryName() {
        return null;
    }

    /** Whether it only applies operators to its arguments and to constants. Calling it with single values then has no effect, and soon ends. */
    public boolean usesOnlyOperators() {
        return false;
    }

    /** What this function makes of a list alone, if it can take the items one at a time. */
    public @Nullable Total newTotal() {
        return null;
    }

    /** The same object for a function and its copies with other metadata. */
    public Object identity() {
        return ownType();
    }

    public final int parameterCount() {
        return ownType().members().size();
    }

    public final int requiredParameterCount() {
        return (int) ownType().members().stream().filter(p -> !p.optional()).count();
    }

    /** Checks the count and types of arguments, and adds nulls for optional ones that are missing. */
    protected final Value[] bind(TypeValue type, Value[] arguments) {
        List<TypeValue.Member> parameters = type.members();
        int count = parameters.size();
        Value[] bound = arguments;
        if (arguments.length != count) {
            if (arguments.length > count || !parameters.get(arguments.length).optional()) {
                throw wrongCount(arguments.length);
            }
            bound = Arrays.copyOf(arguments, count);
            Arrays.fill(bound, arguments.length, count, NULL);
        }
        for (int i = 0; i < arguments.length; i++) {
            TypeValue.Member parameter = parameters.get(i);
            if (!parameter.type().accepts(bound[i]) && !(parameter.optional() && bound[i].isNull())) {
                throw MError.expression(title() + " expects " + Literals.typeName(parameter.type()) + " for '"
                        + parameter.name() + "', but was given " + Literals.describe(bound[i]) + ".");
            }
        }
        return bound;
    }

    private MError wrongCount(int given) {
        int least = requiredParameterCount();
        int most = parameterCount();
        return MError.expression(title() + " takes " + (least == most ? "" : least + " to ") + most
                + (most == 1 ? " argument" : " arguments") + ", but was given " + given + ".");
    }

    private String title() {
        return Objects.requireNonNullElse(libraryName(), "The function");
    }

    @Override
    public final @Nullable Origin origin() {
        return origin;
    }

    @Override
    public final void madeBy(Origin call) {
        origin = call;
    }
}
