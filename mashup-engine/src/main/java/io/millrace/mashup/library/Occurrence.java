package io.millrace.mashup.library;

import io.millrace.mashup.value.Value;

/** Which matches a search gives the positions of. */
public enum Occurrence {
    FIRST,
    LAST,
    ALL;

    /** Power Query takes any number but those of the first and the last for all. */
    public static Occurrence of(Value given) {
        double number = given.isNull() ? 0 : given.asDouble();
        return number == 0 ? FIRST : number == 1 ? LAST : ALL;
    }
}
