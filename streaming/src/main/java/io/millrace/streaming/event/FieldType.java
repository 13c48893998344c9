package io.millrace.streaming.event;

import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.Locale;
import java.util.stream.Stream;

/** The types that a field of an event can have. Every field may be null. */
public enum FieldType {
    TEXT(Kind.TEXT, ColumnType.TEXT),
    INT(Kind.NUMBER, ColumnType.INT64),
    FLOAT(Kind.NUMBER, ColumnType.DOUBLE),
    DECIMAL(Kind.NUMBER, ColumnType.DECIMAL),
    BOOL(Kind.LOGICAL, ColumnType.BOOLEAN),
    DATETIME(Kind.DATETIME, ColumnType.DATETIME),
    DATE(Kind.DATE, ColumnType.DATE),
    TIME(Kind.TIME, ColumnType.TIME),
    DURATION(Kind.DURATION, ColumnType.TEXT),
    LIST(Kind.LIST, ColumnType.TEXT),
    RECORD(Kind.RECORD, ColumnType.TEXT);

    private final Kind kind;
    private final ColumnType stored;

    FieldType(Kind kind, ColumnType stored) {
        this.kind = kind;
        this.stored = stored;
    }

    public Kind kind() {
        return kind;
    }

    public ColumnType stored() {
        return stored;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isNumber() {
        return kind == Kind.NUMBER;
    }

    public boolean isNested() {
        return this == LIST || this == RECORD;
    }

    /** The type as which a stored column is read. */
    public static FieldType of(ColumnType column) {
        return column == ColumnType.DATETIMEZONE
                ? DATETIME
                : Stream.of(values())
                        .filter(type -> type.stored == column.forFolding())
                        .findFirst()
                        .orElseThrow();
    }

    /** A value of this type in the form that its column holds. Nested values become JSON. */
    public Value toStored(Value value) {
        if (value.isNull() || this == TEXT || stored != ColumnType.TEXT) {
            return value;
        }
        return TextValue.of(isNested() ? JsonWriter.toJson(value) : Conversions.toText(value, Coercion.INVARIANT));
    }
}
