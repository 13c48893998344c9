package io.millrace.mashup.value;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** M's primitive types. No value is of the last four kinds: only types are. */
public enum Kind {
    // The order up to BINARY is the order in which values of different kinds sort.
    NULL,
    TIME,
    DATE,
    DATETIME,
    DATETIMEZONE,
    DURATION,
    NUMBER,
    LOGICAL,
    TEXT,
    BINARY,
    LIST,
    RECORD,
    TABLE,
    FUNCTION,
    TYPE,
    ACTION,
    ANY,
    ANYNONNULL,
    NONE;

    private final String keyword = name().toLowerCase(Locale.ROOT);

    /** The name in M source. */
    public String keyword() {
        return keyword;
    }

    public static @Nullable Kind ofKeyword(String keyword) {
        for (Kind kind : values()) {
            if (kind.keyword.equals(keyword)) {
                return kind;
            }
        }
        return null;
    }

    /** Whether values of this kind are more than one plain datum. */
    public boolean isStructured() {
        return ordinal() >= LIST.ordinal() && ordinal() <= ACTION.ordinal();
    }

    /** Whether a value of this kind may have parts that are still to be computed or read. */
    public boolean mayBeLazy() {
        return this == BINARY || isStructured();
    }
}
