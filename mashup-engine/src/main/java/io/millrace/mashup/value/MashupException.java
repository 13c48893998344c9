package io.millrace.mashup.value;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Anything that stops M, with the place where it happened. It carries no Java stack trace. */
public abstract sealed class MashupException extends RuntimeException permits MError, Fault {
    private static final long serialVersionUID = 1L;

    private transient @Nullable Site site;

    MashupException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }

    public Optional<Site> site() {
        return Optional.ofNullable(site);
    }

    /** Records where this happened. The first place given is the innermost, so it is the one kept. */
    public MashupException at(@Nullable Site place) {
        if (site == null) {
            site = place;
        }
        return this;
    }

    /** What went wrong, without the place. */
    public abstract String summary();

    /** The whole message for a person: what went wrong, where, and the source. */
    public String describe() {
        return site == null ? summary() : summary() + "\n  at " + site.location() + "\n" + site.excerpt();
    }
}
