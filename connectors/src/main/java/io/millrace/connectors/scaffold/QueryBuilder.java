package io.millrace.connectors.scaffold;

import io.millrace.mashup.error.MillraceException;
import io.millrace.mashup.error.Remedy;
import io.millrace.mashup.eval.Environment;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A query being written. Its steps are run as they are added, so what is examined is what a refresh will read. */
public final class QueryBuilder {
    private final Environment environment;
    private final String name;
    private final Map<String, String> steps = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private String last = "";

    QueryBuilder(Environment environment, String name) {
        this.environment = environment;
        this.name = name;
    }

    public static Fault refusal(String message) {
        return new Fault(Fault.Reason.DATA, message);
    }

    /** For a file that can be read in more than one way. */
    static MillraceException question(String message, Remedy.Option option, String advice) {
        return refusal(message).remediedBy(new Remedy(option, advice));
    }

    /** An M list of texts. */
    static String texts(Collection<String> texts) {
        return texts.stream().map(Literals::text).collect(Collectors.joining(", ", "{", "}"));
    }

    static String field(String column) {
        return "[" + Literals.identifier(column) + "]";
    }

    String name() {
        return name;
    }

    void step(String title, String expression) {
        String unique = title;
        for (int suffix = 2; steps.containsKey(Literals.identifier(unique)); suffix++) {
            unique = title + " " + suffix;
        }
        last = Literals.identifier(unique);
        steps.put(last, expression);
    }

    /** Adds a step that calls a function with the previous step and then these arguments. */
    void apply(String title, String function, String... arguments) {
        step(
                title,
                function
                        + Stream.concat(Stream.of(last), Arrays.stream(arguments))
                                .collect(Collectors.joining(", ", "(", ")")));
    }

    String last() {
        return last;
    }

    public void note(String sentence) {
        notes.add(sentence);
    }

    List<String> notes() {
        return notes;
    }

    Value value() {
        return evaluate(text());
    }

    Value evaluate(String expression) {
        return environment.evaluate(new Source(name, expression));
    }

    String text() {
        return steps.entrySet().stream()
                .map(step -> "    " + step.getKey() + " = " + step.getValue())
                .collect(Collectors.joining(",\n", "let\n", "\nin\n    " + last));
    }
}
