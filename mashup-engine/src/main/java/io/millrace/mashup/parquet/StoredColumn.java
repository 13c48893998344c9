package io.millrace.mashup.parquet;

import io.millrace.mashup.value.TypeValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a stored table.
 *
 * @param type its plain type, which is what SQL and outside readers see
 * @param scale the digits after the point of a {@link ColumnType#WIDE_DECIMAL}, and otherwise 0
 * @param declared the type that M declared, as {@link ValueCodec} writes it; null if it is that of the plain type
 * @param keys the table's keys that start with this column
 */
public record StoredColumn(
        String name,
        ColumnType type,
        int scale,
        Cells cells,
        @Nullable String declared,
        List<TypeValue.Key> keys) {
    /** How the plain cells relate to M's values. Where they differ, the file also holds {@link ExactCells}. */
    public enum Cells {
        /** M declared no type and every cell is null, so the plain type says nothing. */
        UNTYPED_NULLS,
        EXACT,
        /** Some lack the last tick of a time, or the last digits of a number. */
        ROUNDED,
        /** Some stand for a value of another kind, such as JSON text for a list. */
        APPROXIMATE;

        public Cells or(Cells other) {
            return compareTo(other) >= 0 ? this : other;
        }
    }

    public StoredColumn(String name, ColumnType type) {
        this(name, type, 0, Cells.EXACT, null, List.of());
    }

    public StoredColumn named(String other) {
        return new StoredColumn(other, type, scale, cells, declared, keys);
    }

    public StoredColumn storedAs(ColumnType otherType, int otherScale, Cells otherCells) {
        return new StoredColumn(name, otherType, otherScale, otherCells, declared, keys);
    }

    /** The type that a query which reads the column sees. */
    public TypeValue mType() {
        return declared == null
                ? type.mType()
                : ValueCodec.read(declared).force().asType();
    }

    /** Whether SQL can compute with the plain cells as M would with its own. */
    public boolean isPlain() {
        return cells.compareTo(Cells.EXACT) <= 0 && type.forFolding() == type;
    }

    /** Whether the plain cells are dates or datetimes. */
    public boolean holdsDays() {
        return type == ColumnType.DATE || type == ColumnType.DATETIME;
    }
}
