package io.millrace.mashup.parquet;

import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.TypeValue;
import java.util.Objects;
import java.util.Optional;

/** The plain types that a stored column can have. Every column may hold nulls. */
public enum ColumnType {
    TEXT(TypeValue.TEXT),
    INT64(TypeValue.INT64),
    DOUBLE(TypeValue.NUMBER),
    /** Currency: DECIMAL(19, 4). */
    DECIMAL(TypeValue.CURRENCY),
    BOOLEAN(TypeValue.LOGICAL),
    DATE(TypeValue.of(Kind.DATE)),
    /** Microseconds. */
    TIME(TypeValue.of(Kind.TIME)),
    /** Microseconds, not adjusted to UTC. */
    DATETIME(TypeValue.of(Kind.DATETIME)),
    /** ISO 8601 text, because no Parquet type keeps an offset. */
    DATETIMEZONE(TypeValue.of(Kind.DATETIMEZONE)),
    /** DECIMAL(38), with a scale that its column gives. */
    WIDE_DECIMAL(TypeValue.NUMBER.named("Decimal.Type")),
    /** Text such as 1.02:30:00, because Parquet's interval has neither a sign nor M's precision. */
    DURATION(TypeValue.of(Kind.DURATION)),
    BINARY(TypeValue.of(Kind.BINARY));

    private final TypeValue type;

    ColumnType(TypeValue type) {
        this.type = type.nullable();
    }

    /** The M type of a column that is read back. */
    public TypeValue mType() {
        return type;
    }

    /** The type in which a folded step holds such a column. Folding does not compute with the last three. */
    public ColumnType forFolding() {
        return this == WIDE_DECIMAL ? DOUBLE : this == DURATION || this == BINARY ? TEXT : this;
    }

    /** The precision of a decimal type. */
    public int digits() {
        return this == WIDE_DECIMAL ? 38 : 19;
    }

    int scaleOf(StoredColumn column) {
        return this == DECIMAL ? 4 : column.scale();
    }

    public static boolean isDecimal(TypeValue declared) {
        return "Decimal.Type".equals(declared.name());
    }

    /** How a column of a declared type is stored if its values allow; empty if the type is {@code any} or nested. */
    public static Optional<ColumnType> nearest(TypeValue declared) {
        return switch (declared.base()) {
            case DURATION -> Optional.of(DURATION);
            case BINARY -> Optional.of(BINARY);
            default -> isDecimal(declared) ? Optional.of(DECIMAL) : of(declared);
        };
    }

    /** The one of Power BI's own column types that stands for a declared type, if there is one. */
    public static Optional<ColumnType> of(TypeValue declared) {
        return Optional.ofNullable(
                switch (declared.base()) {
                    case TEXT, DURATION -> TEXT;
                    case NUMBER ->
                        switch (Objects.requireNonNullElse(declared.name(), "")) {
                            case "Int64.Type", "Int32.Type", "Int16.Type", "Int8.Type", "Byte.Type" -> INT64;
                            case "Currency.Type" -> DECIMAL;
                            default -> DOUBLE;
                        };
                    case LOGICAL -> BOOLEAN;
                    case DATE -> DATE;
                    case TIME -> TIME;
                    case DATETIME -> DATETIME;
                    case DATETIMEZONE -> DATETIMEZONE;
                    default -> null;
                });
    }
}
