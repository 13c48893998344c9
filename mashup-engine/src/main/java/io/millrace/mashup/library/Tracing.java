package io.millrace.mashup.library;

import io.millrace.mashup.value.Origin;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;

/** The functions whose results remember their {@link Origin}. It is not all, since that would keep every argument alive. */
final class Tracing {
    /** Found when a function first gives a table, a list or a function, so that plain evaluations load no engine. */
    private static final class Wanted {
        static final Set<String> FUNCTIONS =
                ServiceLoader.load(Origin.Tracer.class, Tracing.class.getClassLoader()).stream()
                        .flatMap(tracer -> tracer.get().functions().stream())
                        .collect(Collectors.toSet());
    }

    private final String function;
    private boolean unwanted;

    Tracing(String function) {
        this.function = function;
    }

    void note(Value result, Value[] arguments) {
        if (!unwanted && result instanceof Origin.Traced traced && traced.origin() == null) {
            unwanted = !Wanted.FUNCTIONS.contains(function);
            if (!unwanted) {
                traced.madeBy(new Origin(function, List.of(arguments)));
            }
        }
    }
}
