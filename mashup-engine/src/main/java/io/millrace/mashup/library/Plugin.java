package io.millrace.mashup.library;

/** An addition to Millrace, which Java's ServiceLoader finds. */
public interface Plugin {
    default void functions(Library library) {}
}
