package io.millrace.workspaces;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.MillraceException;
import io.millrace.mashup.value.Suggestions;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;

/** A definition, or the way that it was asked for, is wrong. The message says where, and what to do. */
public class DefinitionException extends MillraceException {
    private static final long serialVersionUID = 1L;

    public DefinitionException(String message) {
        super(message, null);
    }

    @Override
    public ErrorCode code() {
        return ErrorCode.INVALID_DEFINITION;
    }

    /** Throws one exception for all the problems, if there are any. */
    public static void throwIfAny(Collection<String> problems) {
        if (!problems.isEmpty()) {
            throw new DefinitionException(String.join("\n", new LinkedHashSet<>(problems)));
        }
    }

    /** A sentence that offers the nearest name, or else lists them all. */
    public static String hint(String what, String wrong, Collection<String> known) {
        String near = Suggestions.didYouMean(wrong, known);
        return near.isEmpty() ? Suggestions.listing(what, List.copyOf(known)).replace("entitys", "entities") : near;
    }
}
