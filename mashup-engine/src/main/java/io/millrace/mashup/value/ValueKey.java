package io.millrace.mashup.value;

import org.jspecify.annotations.Nullable;

/** One or more values as the key of a Java map or set, compared as {@link Equality#sameKey} does. */
public final class ValueKey {
    private final Value[] values;
    private final int hash;

    public ValueKey(Value... values) {
        this.values = values;
        int combined = 0;
        for (Value value : values) {
            combined = Equality.combine(combined, value);
        }
        this.hash = combined;
    }

    /** Forces the cells of a row at some positions. */
    public static ValueKey of(Lazy[] row, int[] positions) {
        Value[] values = new Value[positions.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Lazy.forced(row[positions[i]]);
        }
        return new ValueKey(values);
    }

    /** Do not change the array. */
    public Value[] values() {
        return values;
    }

    public Value get(int position) {
        return values[position];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof ValueKey key) || key.hash != hash || key.values.length != values.length) {
            return false;
        }
        for (int i = 0; i < values.length; i++) {
            if (!Equality.sameKey(values[i], key.values[i])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
