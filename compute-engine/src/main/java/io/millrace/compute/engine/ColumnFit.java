package io.millrace.compute.engine;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the plain type that is nearest to a column's values. The declared type decides only where they fit it. */
public final class ColumnFit {
    private static final int PLAIN_DIGITS = 15;
    private static final int CURRENCY_SCALE = 4;

    private final TypeValue declared;
    private final boolean[] seen = new boolean[Kind.values().length];
    private boolean allWhole = true;
    private boolean allDecimal = true;
    private boolean anyExact;
    private boolean anyBeyondDouble;
    private double largest;
    private int scale;
    private double powerOfTen = 1;

    public ColumnFit(TypeValue declared) {
        this.declared = declared;
    }

    public void observe(Value value) {
        seen[value.kind().ordinal()] = true;
        if (value instanceof NumberValue number) {
            observeNumber(number);
        }
    }

    /** As {@link #observe}, for a number that {@link NumberValue#isPlainWhole}. It fits every type of numbers. */
    void observeWhole(NumberValue number) {
        seen[Kind.NUMBER.ordinal()] = true;
        if (Math.abs(number.doubleValue()) > largest) {
            largest = Math.abs(number.doubleValue());
        }
    }

    private void observeNumber(NumberValue number) {
        double size = Math.abs(number.doubleValue());
        BigDecimal exact = number.exact();
        largest = Math.max(largest, size);
        if (exact != null) {
            anyExact = true;
            allWhole &= number.isLong();
            anyBeyondDouble = anyBeyondDouble
                    || !Double.isFinite(size)
                    || BigDecimal.valueOf(number.doubleValue()).compareTo(exact) != 0;
            widenTo(exact.scale());
            return;
        }
        allWhole &= size == Math.rint(size) && size < NumberValue.PLAIN_LIMIT;
        double scaled = Math.rint(size * powerOfTen);
        if (allDecimal && !(scaled < NumberValue.PLAIN_LIMIT && scaled / powerOfTen == size)) {
            BigDecimal digits =
                    size < NumberValue.PLAIN_LIMIT ? BigDecimal.valueOf(size).stripTrailingZeros() : null;
            allDecimal = digits != null && digits.precision() <= PLAIN_DIGITS;
            widenTo(digits == null ? 0 : digits.scale());
        }
    }

    private void widenTo(int digits) {
        if (digits > scale) {
            scale = digits;
            powerOfTen = Math.pow(10, Math.min(digits, PLAIN_DIGITS));
        }
    }

    /** The column in the type that suits the values so far. */
    StoredColumn suited(StoredColumn column) {
        Set<Kind> kinds = Arrays.stream(Kind.values())
                .filter(kind -> kind != Kind.NULL && seen[kind.ordinal()])
                .collect(Collectors.toSet());
        if (kinds.isEmpty()) {
            return withoutValues(column, declared);
        }
        ColumnType type = ColumnType.TEXT;
        if (kinds.equals(Set.of(Kind.NUMBER))) {
            type = numberType();
        } else if (kinds.size() == 1) {
            type = ColumnType.nearest(TypeValue.of(kinds.iterator().next())).orElse(type);
        } else if (kinds.equals(Set.of(Kind.DATE, Kind.DATETIME))) {
            type = ColumnType.DATETIME;
        }
        return column.storedAs(type, type == ColumnType.WIDE_DECIMAL ? scale : 0, StoredColumn.Cells.EXACT);
    }

    static StoredColumn withoutValues(StoredColumn column, TypeValue declared) {
        return ColumnType.nearest(declared)
                .map(type -> column.storedAs(type, 0, StoredColumn.Cells.EXACT))
                .orElseGet(() -> column.storedAs(ColumnType.TEXT, 0, StoredColumn.Cells.UNTYPED_NULLS));
    }

    private ColumnType numberType() {
        ColumnType wanted = ColumnType.nearest(declared).orElse(ColumnType.DOUBLE);
        boolean decimal = ColumnType.isDecimal(declared);
        if (wanted == ColumnType.DECIMAL
                && allDecimal
                && scale <= CURRENCY_SCALE
                && largest < NumberValue.PLAIN_LIMIT) {
            return ColumnType.DECIMAL;
        } else if (allWhole && !decimal && (anyExact || wanted == ColumnType.INT64)) {
            return ColumnType.INT64;
        }
        return fitsDecimal() && (decimal || anyBeyondDouble) ? ColumnType.WIDE_DECIMAL : ColumnType.DOUBLE;
    }

    /** The column in a type that holds the numbers so far exactly; empty if none does. */
    public Optional<StoredColumn> exact(StoredColumn column) {
        ColumnType type = allWhole ? ColumnType.INT64 : ColumnType.WIDE_DECIMAL;
        return Optional.of(column.storedAs(type, allWhole ? 0 : scale, StoredColumn.Cells.EXACT))
                .filter(unused -> allWhole || fitsDecimal());
    }

    private boolean fitsDecimal() {
        return allDecimal && Math.log10(Math.max(largest, 1)) + 1 + scale < ColumnType.WIDE_DECIMAL.digits() + 1;
    }
}
