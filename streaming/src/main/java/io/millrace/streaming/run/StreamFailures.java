package io.millrace.streaming.run;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.MillraceException;
import io.millrace.mashup.error.Refusal;
import io.millrace.workspaces.DefinitionException;
import java.util.Collection;
import java.util.Objects;

/** Puts a stream's failures into words. */
public final class StreamFailures {
    private StreamFailures() {}

    public static Refusal missing(String what, String name, Collection<String> known) {
        return ErrorCode.NOT_FOUND.because(
                "There is no " + what + " '" + name + "'. " + DefinitionException.hint(what, name, known));
    }

    /** A broker's client says most in its causes. */
    public static String describe(Throwable failure) {
        Throwable cause = failure instanceof MillraceException ? null : failure.getCause();
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString())
                + (cause == null ? "" : ": " + describe(cause));
    }
}
