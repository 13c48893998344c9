package io.millrace.mashup.value;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The library call that made a table, a list or a function, for an engine that can do that call its own way. */
public record Origin(String function, List<Value> arguments) {
    /** A value that can remember its origin. */
    public interface Traced {
        @Nullable
        Origin origin();

        void madeBy(Origin call);
    }

    /** An engine that wants to know the calls of some functions. Java's ServiceLoader finds it. */
    public interface Tracer {
        Set<String> functions();
    }

    /** The call that made a value, if it was one of this function. */
    public static Optional<Origin> of(Value value, String function) {
        return Optional.ofNullable(value instanceof Traced traced ? traced.origin() : null)
                .filter(origin -> origin.function.equals(function));
    }

    /** Null if it was left out. */
    public Value argument(int position) {
        return arguments.get(position);
    }
}
