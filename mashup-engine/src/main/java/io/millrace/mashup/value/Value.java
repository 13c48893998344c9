package io.millrace.mashup.value;

import org.jspecify.annotations.Nullable;

/** An M value. Any value may carry metadata and an ascribed type; neither affects equality. */
public abstract sealed class Value implements Lazy, Cloneable
        permits NullValue,
                LogicalValue,
                NumberValue,
                TextValue,
                DateValue,
                TimeValue,
                DateTimeValue,
                DateTimeZoneValue,
                DurationValue,
                BinaryValue,
                ListValue,
                RecordValue,
                TableValue,
                FunctionValue,
                TypeValue {
    @SuppressWarnings("ClassInitializationDeadlock") // NullValue is only ever first touched from here.
    public static final Value NULL = new NullValue();

    private record Annotations(
            @Nullable RecordValue metadata, @Nullable TypeValue type) {}

    /** A field, since a call that any of fifteen classes may answer is slow. */
    private final Kind kind;

    private @Nullable Annotations annotations;

    Value(Kind kind) {
        this.kind = kind;
    }

    public final Kind kind() {
        return kind;
    }

    @Override
    public final Value force() {
        return this;
    }

    /** What {@code Value.Type} gives. */
    public final TypeValue type() {
        return annotations == null || annotations.type() == null ? ownType() : annotations.type();
    }

    /** The type of this value when none was ascribed. */
    protected TypeValue ownType() {
        return TypeValue.of(kind());
    }

    public final RecordValue metadata() {
        return annotations == null || annotations.metadata() == null ? RecordValue.EMPTY : annotations.metadata();
    }

    public final boolean isAnnotated() {
        return annotations != null;
    }

    /** A copy whose metadata is replaced. Copies share fields, so subclasses keep mutable state in a final holder. */
    public final Value withMetadata(RecordValue metadata) {
        return annotated(new Annotations(metadata, annotations == null ? null : annotations.type()));
    }

    /** A copy with an ascribed type, unchecked. It does not rename a table's columns. */
    public final Value withType(TypeValue type) {
        return annotated(new Annotations(annotations == null ? null : annotations.metadata(), type));
    }

    public final Value withoutAnnotations() {
        return annotations == null ? this : annotated(null);
    }

    private Value annotated(@Nullable Annotations replacement) {
        try {
            Value copy = (Value) clone();
            copy.annotations = replacement;
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** Tells a lazy value which call made it, so that errors raised later can name that step. */
    public void createdAt(Site site) {}

    public final boolean isNull() {
        return this instanceof NullValue;
    }

    public final boolean asLogical() {
        return as(LogicalValue.class, Kind.LOGICAL).isTrue();
    }

    /** The outcome of a condition given to a library function, where null counts as false. */
    public final boolean holds() {
        return !isNull() && asLogical();
    }

    public final NumberValue asNumber() {
        return as(NumberValue.class, Kind.NUMBER);
    }

    public final double asDouble() {
        return asNumber().doubleValue();
    }

    /** A number that must be whole. */
    public final long asLong() {
        NumberValue number = asNumber();
        if (!number.isLong()) {
            throw MError.expression("Expected a whole number, but found " + Literals.brief(this) + ".", this);
        }
        return number.longValue();
    }

    public final int asInt() {
        long whole = asLong();
        if (whole != (int) whole) {
            throw MError.expression("The number " + whole + " is out of range of a 32 bit integer value.", this);
        }
        return (int) whole;
    }

    public final String asText() {
        return as(TextValue.class, Kind.TEXT).text();
    }

    public final BinaryValue asBinary() {
        return as(BinaryValue.class, Kind.BINARY);
    }

    public final ListValue asList() {
        return as(ListValue.class, Kind.LIST);
    }

    public final RecordValue asRecord() {
        return as(RecordValue.class, Kind.RECORD);
    }

    public final TableValue asTable() {
        return as(TableValue.class, Kind.TABLE);
    }

    public final FunctionValue asFunction() {
        return as(FunctionValue.class, Kind.FUNCTION);
    }

    public final TypeValue asType() {
        return as(TypeValue.class, Kind.TYPE);
    }

    /** This value as one of a kind, or an M error. */
    public final <T extends Value> T as(Class<T> representation, Kind kind) {
        if (representation.isInstance(this)) {
            return representation.cast(this);
        }
        throw MError.mismatch(this, kind.keyword());
    }

    @Override
    public String toString() {
        return Literals.brief(this);
    }
}
