package io.millrace.streaming.input;

import io.millrace.mashup.value.Fault;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.workspaces.settings.Variables;

/** An input's settings, with environment variables filled in. */
record InputSettings(InputSpec input, InputAccess access) {

    /** Empty if it is not set. */
    String get(String key) {
        return Variables.expand(input.text(key), access::variable);
    }

    Fault wrong(String message) {
        return new Fault(Fault.Reason.DEFINITION, "input '" + input.name() + "': " + message);
    }
}
