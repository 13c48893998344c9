package io.millrace.streaming.definition;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.MillraceException;

/**
 * A mistake in a definition.
 *
 * @param section {@code inputs}, {@code steps}, {@code outputs}, or empty for the file as a whole
 * @param name the input, step or output
 * @param line counts from 1
 */
public record AuthoringError(String section, String name, int line, String message) {
    /** Carries a mistake out of the part that has it, so that the other parts are still checked. */
    public static final class Found extends MillraceException {
        private static final long serialVersionUID = 1L;
        private final transient AuthoringError error;

        Found(AuthoringError error) {
            super(error.message(), null);
            this.error = error;
        }

        @Override
        public ErrorCode code() {
            return ErrorCode.INVALID_DEFINITION;
        }

        public AuthoringError error() {
            return error;
        }
    }

    public String describe(String file) {
        String part = section.isEmpty() ? "" : section.substring(0, section.length() - 1) + " '" + name + "': ";
        return file + ":" + line + ": " + part + message;
    }
}
