package io.millrace.history;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.MillraceException;
import org.jspecify.annotations.Nullable;

/** The history could not be read or written. The message is for a person. */
public final class HistoryException extends MillraceException {
    private static final long serialVersionUID = 1L;

    public HistoryException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public ErrorCode code() {
        return ErrorCode.METADATA_UNAVAILABLE;
    }
}
