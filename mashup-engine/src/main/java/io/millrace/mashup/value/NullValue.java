package io.millrace.mashup.value;

/** The value {@link Value#NULL}, or a copy of it with metadata. Test with {@link Value#isNull}. */
final class NullValue extends Value {
    NullValue() {
        super(Kind.NULL);
    }
}
