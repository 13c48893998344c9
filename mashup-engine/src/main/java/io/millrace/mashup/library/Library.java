package io.millrace.mashup.library;

import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Total;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The global names of M. Each function is declared once, with its signature beside its body; {@code #shared}, name
 * checks and the list of functions in the docs all come from here.
 */
public final class Library {
    /** The body of a library function. */
    public interface Body {
        Value apply(Args args);
    }

    /** The body of a function that, given only a list, gives a total of its items. */
    public record Totalling(Supplier<Total> total, Body body) implements Body {
        @Override
        public Value apply(Args args) {
            return body.apply(args);
        }
    }

    /** A part of the standard library. Each is listed in {@code META-INF/services}, so this package knows none of them. */
    public interface Family {
        void declare(Library library);
    }

    private final Map<String, Function<Context, Value>> members = new LinkedHashMap<>();
    private final Map<String, String> signatures = new LinkedHashMap<>();
    private final Set<String> unsupported = new LinkedHashSet<>();

    private static final class Standard {
        static final Library INSTANCE = new Library();

        static {
            ServiceLoader.load(Family.class, Library.class.getClassLoader())
                    .forEach(family -> family.declare(INSTANCE));
            KnownConnectors.declareUnsupported(INSTANCE);
        }
    }

    /** The language's own functions and file formats, without connectors or other plug-ins. Do not declare more in it: use {@link #copy}. */
    public static Library standard() {
        return Standard.INSTANCE;
    }

    /** A library to which a host can add names of its own, or in which it can replace some. */
    public Library copy() {
        Library copy = new Library();
        copy.addAll(this);
        return copy;
    }

    /** Takes over all that another library declares. */
    public void addAll(Library other) {
        members.putAll(other.members);
        signatures.putAll(other.signatures);
        unsupported.removeAll(other.members.keySet());
        unsupported.addAll(other.unsupported);
    }

    /**
     * Declares a function. Arguments are checked against the signature before the body runs.
     *
     * @param signature such as {@code Text.Start(text as nullable text, count as number) as nullable text}
     */
    public void function(String signature, Body body) {
        nullPropagating(signature, 0, body);
    }

    /** Declares a function that gives null, without running its body, when its first argument is null. */
    public void nullPropagating(String signature, Body body) {
        nullPropagating(signature, 1, body);
    }

    /** @param count how many of the first arguments make the result null */
    public void nullPropagating(String signature, int count, Body body) {
        String name = signature.substring(0, signature.indexOf('('));
        signatures.put(name, signature);
        Body telling = FoldingSource.telling(name, body);
        computed(name, context -> new LibraryFunction(name, signature, count, telling, context));
    }

    /** As {@link #nullPropagating}, for a function that gives text. */
    public void textual(String signature, Function<Args, String> body) {
        nullPropagating(signature, args -> TextValue.of(body.apply(args)));
    }

    public void constant(String name, Value value) {
        computed(name, context -> value);
    }

    /** Declares a value that depends on the context, or is costly to make. It is made when first used. */
    public void computed(String name, Function<Context, Value> value) {
        if (members.put(name, value) != null && !unsupported.remove(name)) {
            throw new IllegalArgumentException(name + " is declared twice");
        }
    }

    /** Declares a connector that Millrace lacks, unless it is declared. Calling it is a fault that try cannot hide. */
    public void unsupported(String name) {
        if (!members.containsKey(name)) {
            computed(name, context -> new FunctionValue() {
                private final TypeValue type = TypeValue.functionOf(List.of(), TypeValue.ANY);

                @Override
                protected TypeValue ownType() {
                    return type;
                }

                @Override
                public String libraryName() {
                    return name;
                }

                @Override
                public Value invoke(Value... arguments) {
                    throw KnownConnectors.unsupported(name);
                }
            });
            unsupported.add(name);
        }
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(members.keySet());
    }

    /** The signature of each function, by name. */
    public Map<String, String> signatures() {
        return Collections.unmodifiableMap(signatures);
    }

    public boolean isUnsupported(String name) {
        return unsupported.contains(name);
    }

    /** The value of a name in a context, or null if there is no such name. */
    public @Nullable Value bind(String name, Context context) {
        Function<Context, Value> member = members.get(name);
        return member == null ? null : member.apply(context);
    }
}
