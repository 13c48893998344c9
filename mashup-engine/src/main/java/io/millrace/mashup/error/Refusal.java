package io.millrace.mashup.error;

import org.jspecify.annotations.Nullable;

/** A request that could not be met, and that changed nothing. The message says why, and what to do. */
public final class Refusal extends MillraceException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    public Refusal(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    @Override
    public ErrorCode code() {
        return code;
    }
}
