package io.millrace.mashup.error;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An option with which the same request can be made again. The command line names it as a flag, and the page can offer it
 * as a button or a field.
 *
 * @param value what to set it to; null for a switch, or if only the user knows
 * @param advice a sentence in which {@code {}} stands for the option
 */
public record Remedy(Option option, @Nullable String value, String advice) {
    public enum Option {
        FULL("full"),
        ALLOW_EXPIRY("allowExpiry"),
        PARTITION("partition"),
        CULTURE("culture"),
        ENCODING("encoding"),
        DELIMITER("delimiter");

        private final String field;

        Option(String field) {
            this.field = field;
        }

        /** Its name in a request to the API. */
        public String field() {
            return field;
        }
    }

    /** How an option is named to a person: {@code --allow-expiry}, or {@code 'allowExpiry'}. */
    public enum Spelling {
        FLAG,
        FIELD
    }

    public Remedy(Option option, String advice) {
        this(option, null, advice);
    }

    public String sentence(Spelling spelling) {
        String name = spelling == Spelling.FLAG
                ? "--" + option.name().toLowerCase(Locale.ROOT).replace('_', '-')
                : "'" + option.field() + "'";
        return advice.replace("{}", value == null ? name : name + " " + value);
    }
}
