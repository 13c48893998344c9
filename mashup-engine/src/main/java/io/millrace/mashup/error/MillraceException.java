package io.millrace.mashup.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failure that a user can understand and act on. Programs decide by its code and its remedy, so the wording is free to
 * change. It carries no Java stack trace.
 */
public abstract class MillraceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private transient @Nullable Remedy remedy;

    protected MillraceException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }

    public abstract ErrorCode code();

    public final Optional<Remedy> remedy() {
        return Optional.ofNullable(remedy);
    }

    /** Names the option that gets past this failure. */
    public final MillraceException remediedBy(Remedy option) {
        remedy = option;
        return this;
    }

    /** What went wrong, without the remedy or the place. */
    public String summary() {
        return String.valueOf(super.getMessage());
    }

    @Override
    public @Nullable String getMessage() {
        return remedy == null ? super.getMessage() : super.getMessage() + " " + remedy.sentence(Remedy.Spelling.FLAG);
    }

    /** The whole message for a person, with the remedy's option spelled as the command line's flag. */
    public final String describe() {
        return describe(Remedy.Spelling.FLAG);
    }

    public String describe(Remedy.Spelling spelling) {
        return remedy == null ? summary() : summary() + " " + remedy.sentence(spelling);
    }
}
