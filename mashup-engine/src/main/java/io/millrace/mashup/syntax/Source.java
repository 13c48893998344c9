package io.millrace.mashup.syntax;

import io.millrace.mashup.value.Site;

/** The text of an M document, and the name of the file that messages cite for it. */
public record Source(String name, String text) {
    /** The line, counted from 1, that holds an offset. */
    public int lineOf(int offset) {
        return new Site(name, text, offset, offset, null, null).line();
    }
}
