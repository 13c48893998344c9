package io.millrace.workspaces.settings;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.culture.FormatException;
import io.millrace.workspaces.DefinitionException;

/** Cultures that people name in definitions and on the command line. */
public final class Cultures {
    private Cultures() {}

    /** @param place where it was named, for the message if there is no such culture */
    public static Culture named(String name, String place) {
        try {
            return Culture.of(name);
        } catch (FormatException e) {
            throw new DefinitionException(
                    place + ": '" + name + "' is not a culture. Use a name such as en-US, en-GB or de-DE.");
        }
    }
}
