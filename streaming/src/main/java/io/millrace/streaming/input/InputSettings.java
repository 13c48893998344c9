package io.millrace.streaming.input;

import io.millrace.mashup.value.Fault;
import io.millrace.streaming.definition.InputSpec;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An input's settings, with environment variables filled in. */
record InputSettings(InputSpec input, InputAccess access) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    /** Empty if it is not set. */
    String get(String key) {
        return VARIABLE.matcher(input.text(key))
                .replaceAll(name -> Matcher.quoteReplacement(access.variable(name.group(1))));
    }

    Fault wrong(String message) {
        return new Fault(Fault.Reason.DEFINITION, "input '" + input.name() + "': " + message);
    }
}
