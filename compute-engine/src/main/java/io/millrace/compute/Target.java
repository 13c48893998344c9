package io.millrace.compute;

import java.util.Locale;

/** Where a step can run. */
public enum Target {
    SOURCE("outside its source"),
    H2("in the mashup engine"),
    DUCKDB("in the mashup engine"),
    SPARK("on this machine"),
    MASHUP("");

    private final String fallback;

    Target(String fallback) {
        this.fallback = fallback;
    }

    /** Where a step runs once its fold has given up here. */
    public String fallback() {
        return fallback;
    }

    /** The name in explain and in the history. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
