package io.millrace.orchestrator.support;

import io.millrace.mashup.error.MillraceException;
import io.millrace.mashup.value.Fault;
import java.io.IOException;
import java.util.concurrent.CompletionException;

/** Puts failures into words for people. */
public final class Failures {
    private Failures() {}

    /** One message, with no stack trace. */
    public static String describe(Throwable failure) {
        if (failure instanceof MillraceException known) {
            return known.describe();
        }
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return describe(failure.getCause());
        }
        if (root(failure) instanceof IOException) {
            return "A file could not be read or written: " + rootMessage(failure)
                    + ". Check that the disk has free space and that the home is a folder you can write to.";
        }
        StackTraceElement[] trace = root(failure).getStackTrace();
        return "Millrace has a fault of its own: " + root(failure) + (trace.length == 0 ? "" : " in " + trace[0])
                + ". Please report it, with the M that led to it.";
    }

    public static String rootMessage(Throwable failure) {
        return String.valueOf(root(failure).getMessage()).lines().findFirst().orElse("");
    }

    private static Throwable root(Throwable failure) {
        return failure.getCause() == null ? failure : root(failure.getCause());
    }

    public static boolean isCancellation(Throwable failure) {
        return failure instanceof Fault fault && fault.reason() == Fault.Reason.CANCELLED;
    }
}
