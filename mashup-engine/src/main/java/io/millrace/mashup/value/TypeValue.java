package io.millrace.mashup.value;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A type: a primitive one, or a list, record, table or function type with its parts. */
public final class TypeValue extends Value {
    private static final List<TypeValue> PRIMITIVES = Arrays.stream(Kind.values())
            .map(kind -> new TypeValue(kind, kind == Kind.ANY || kind == Kind.NULL, null, null, null))
            .toList();

    public static final TypeValue ANY = of(Kind.ANY);
    public static final TypeValue TEXT = of(Kind.TEXT);
    public static final TypeValue NUMBER = of(Kind.NUMBER);
    public static final TypeValue LOGICAL = of(Kind.LOGICAL);
    public static final TypeValue INT64 = NUMBER.named("Int64.Type");
    public static final TypeValue CURRENCY = NUMBER.named("Currency.Type");

    /** A field of a record type, a column of a table type or a parameter of a function type. */
    public record Member(String name, TypeValue type, boolean optional) {}

    public record Key(List<String> columns, boolean primary) {}

    /** @param inner a list's item type or a function's return type */
    private record Parts(List<Member> members, @Nullable TypeValue inner, boolean open, List<Key> keys) {}

    private final Kind base;
    private final boolean nullable;
    private final @Nullable Parts parts;
    private final @Nullable String name;
    private final @Nullable RecordValue facets;
    private final boolean link;

    private TypeValue(
            Kind base, boolean nullable, @Nullable Parts parts, @Nullable String name, @Nullable RecordValue facets) {
        this(base, nullable, parts, name, facets, false);
    }

    private TypeValue(
            Kind base,
            boolean nullable,
            @Nullable Parts parts,
            @Nullable String name,
            @Nullable RecordValue facets,
            boolean link) {
        super(Kind.TYPE);
        this.link = link;
        this.base = base;
        this.nullable = nullable;
        this.parts = parts;
        this.name = name;
        this.facets = facets;
    }

    public static TypeValue of(Kind kind) {
        return PRIMITIVES.get(kind.ordinal());
    }

    public static TypeValue listOf(TypeValue item) {
        return custom(Kind.LIST, new Parts(List.of(), item, false, List.of()));
    }

    public static TypeValue recordOf(List<Member> fields, boolean open) {
        return custom(Kind.RECORD, new Parts(List.copyOf(fields), null, open, List.of()));
    }

    public static TypeValue tableOf(List<Member> columns, List<Key> keys) {
        return custom(Kind.TABLE, new Parts(List.copyOf(columns), null, false, List.copyOf(keys)));
    }

    public static TypeValue functionOf(List<Member> parameters, TypeValue returned) {
        return custom(Kind.FUNCTION, new Parts(List.copyOf(parameters), returned, false, List.of()));
    }

    private static TypeValue custom(Kind base, Parts parts) {
        return new TypeValue(base, false, parts, null, null);
    }

    /** The primitive type that this one refines, leaving null aside. */
    public Kind base() {
        return base;
    }

    public boolean isNullable() {
        return nullable;
    }

    /** Whether this is a list, record, table or function type that states its parts. */
    public boolean hasParts() {
        return parts != null;
    }

    /** Fields, columns or parameters. */
    public List<Member> members() {
        return parts == null ? List.of() : parts.members();
    }

    /** A list's item type, or a function's return type. */
    public TypeValue inner() {
        return parts == null || parts.inner() == null ? ANY : parts.inner();
    }

    /** Whether a record may have more fields than those stated. */
    public boolean isOpen() {
        return parts == null || parts.open();
    }

    public List<Key> keys() {
        return parts == null ? List.of() : parts.keys();
    }

    /** The library's name for a type that claims more than its base, such as {@code Int64.Type}; otherwise null. */
    public @Nullable String name() {
        return name;
    }

    /** What {@code Type.ReplaceFacets} set. */
    public RecordValue facets() {
        return facets == null ? RecordValue.EMPTY : facets;
    }

    /** The type of a column that leads to other data, such as a foreign key's row. It is not stored, and M cannot see this. */
    public TypeValue asLink() {
        return new TypeValue(base, nullable, parts, name, facets, true);
    }

    public boolean isLink() {
        return link;
    }

    public TypeValue named(String libraryName) {
        return keepingMetadata(new TypeValue(base, nullable, parts, libraryName, facets));
    }

    public TypeValue withFacets(RecordValue replacement) {
        return keepingMetadata(new TypeValue(base, nullable, parts, name, replacement));
    }

    public TypeValue nullable() {
        if (nullable) {
            return this;
        }
        if (base == Kind.ANYNONNULL || base == Kind.NONE) {
            return of(base == Kind.NONE ? Kind.NULL : Kind.ANY);
        }
        return keepingMetadata(new TypeValue(base, true, parts, name, facets, link));
    }

    public TypeValue nonNullable() {
        if (!nullable) {
            return this;
        }
        if (base == Kind.ANY || base == Kind.NULL) {
            return of(base == Kind.NULL ? Kind.NONE : Kind.ANYNONNULL);
        }
        return keepingMetadata(new TypeValue(base, false, parts, name, facets, link));
    }

    private TypeValue keepingMetadata(TypeValue changed) {
        return isAnnotated() ? (TypeValue) changed.withMetadata(metadata()) : changed;
    }

    /** The {@code is} operator, which looks only at the primitive type. */
    public boolean accepts(Value value) {
        return accepts(value.kind());
    }

    public boolean accepts(Kind kind) {
        return base == Kind.ANY || (kind == Kind.NULL ? nullable : kind == base || base == Kind.ANYNONNULL);
    }

    /** The {@code =} operator. */
    public boolean sameAs(TypeValue other) {
        if (base != other.base || nullable != other.nullable || !Objects.equals(name, other.name)) {
            return false;
        }
        if (parts == null && other.parts == null) {
            return true;
        }
        if (isOpen() != other.isOpen() && base != Kind.LIST
                || members().size() != other.members().size()) {
            return false;
        }
        for (int i = 0; i < members().size(); i++) {
            Member mine = members().get(i);
            Member theirs = other.members().get(i);
            if (!mine.name().equals(theirs.name())
                    || mine.optional() != theirs.optional()
                    || !mine.type().sameAs(theirs.type())) {
                return false;
            }
        }
        return inner().sameAs(other.inner());
    }
}
