package io.millrace.mashup.value;

import io.millrace.mashup.error.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * A failure that is not an M error. {@code try} does not catch it and no cell holds it, so a query that reads "until
 * one fails" cannot mistake it for the end of its data.
 */
public final class Fault extends MashupException {
    private static final long serialVersionUID = 1L;

    public enum Reason {
        CANCELLED,
        TIMED_OUT,
        LIMIT,
        DENIED,
        STORAGE,
        /** A source that may answer if it is asked again. */
        TRANSIENT,
        UNSUPPORTED,
        /** The definition asks for something that cannot be done, such as reading an entity that was not planned. */
        DEFINITION,
        /** A value cannot be stored in its column. */
        DATA
    }

    private final Reason reason;

    public Fault(Reason reason, String message) {
        this(reason, message, null);
    }

    public Fault(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    @Override
    public ErrorCode code() {
        return switch (reason) {
            case DENIED -> ErrorCode.NOT_GRANTED;
            case TIMED_OUT, LIMIT -> ErrorCode.LIMIT_EXCEEDED;
            case STORAGE, TRANSIENT, CANCELLED -> ErrorCode.UNAVAILABLE;
            case DEFINITION -> ErrorCode.INVALID_DEFINITION;
            case UNSUPPORTED, DATA -> ErrorCode.EVALUATION_FAILED;
        };
    }
}
