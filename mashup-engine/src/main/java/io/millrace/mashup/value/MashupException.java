package io.millrace.mashup.value;

import io.millrace.mashup.error.MillraceException;
import io.millrace.mashup.error.Remedy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Anything that stops M, with the place where it happened.  */
public abstract sealed class MashupException extends MillraceException permits MError, Fault {
    private static final long serialVersionUID = 1L;

    private transient @Nullable Site site;

    MashupException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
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

    /** Also says where, with the source. */
    @Override
    public String describe(Remedy.Spelling spelling) {
        return super.describe(spelling) + (site == null ? "" : "\n  at " + site.location() + "\n" + site.excerpt());
    }
}
