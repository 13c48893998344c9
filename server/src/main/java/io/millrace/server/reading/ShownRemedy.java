package io.millrace.server.reading;

import io.millrace.mashup.error.Remedy;
import org.jspecify.annotations.Nullable;

/**
 * A remedy as the API shows it.
 *
 * @param option the field with which to make the request again
 * @param value what to set it to; null for a switch, or if only the user knows
 */
public record ShownRemedy(String option, @Nullable String value) {
    public static ShownRemedy of(Remedy remedy) {
        return new ShownRemedy(remedy.option().field(), remedy.value());
    }
}
