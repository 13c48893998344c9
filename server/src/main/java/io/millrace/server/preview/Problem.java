package io.millrace.server.preview;

import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.Site;
import org.jspecify.annotations.Nullable;

/** Something wrong with a draft. The offsets are null if it does not lie in the draft's text. */
public record Problem(
        String message, @Nullable Integer from, @Nullable Integer to) {
    static Problem of(MashupException failure, String draft) {
        return at(failure.describe(), failure.site().orElse(null), draft);
    }

    static Problem at(String message, @Nullable Site site, String draft) {
        return site != null && site.text().equals(draft)
                ? new Problem(message, site.start(), site.end())
                : new Problem(message, null, null);
    }
}
