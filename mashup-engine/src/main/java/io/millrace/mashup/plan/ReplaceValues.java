package io.millrace.mashup.plan;

import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import java.util.List;

/** Table.ReplaceValue. The old and the new value may each be a function of the row. */
public final class ReplaceValues extends UnaryTable {
    private final Value oldValue;
    private final Value newValue;
    private final FunctionValue replacer;
    private final List<String> searched;

    public ReplaceValues(
            TableValue input, Value oldValue, Value newValue, FunctionValue replacer, List<String> searched) {
        super(input);
        this.oldValue = oldValue;
        this.newValue = newValue;
        this.replacer = replacer;
        this.searched = searched.stream().distinct().toList();
    }

    public Value oldValue() {
        return oldValue;
    }

    public Value newValue() {
        return newValue;
    }

    public FunctionValue replacer() {
        return replacer;
    }

    public int[] positions() {
        return input().columns().positionsOf(searched);
    }

    @Override
    protected Columns computeColumns() {
        Columns columns = input().columns();
        for (int position : positions()) {
            columns = columns.withType(position, typeAfter(columns.type(position)));
        }
        return columns;
    }

    /** A column keeps its type only if the new value is sure to fit it. */
    private TypeValue typeAfter(TypeValue before) {
        if ("Replacer.ReplaceText".equals(replacer.libraryName())) {
            return before.base() == Kind.TEXT
                    ? before
                    : before.base() == Kind.ANY ? TypeValue.TEXT.nullable() : TypeValue.ANY;
        }
        if (!"Replacer.ReplaceValue".equals(replacer.libraryName())
                || !before.nullable().accepts(newValue)) {
            return TypeValue.ANY;
        }
        if (newValue instanceof NumberValue number && before.name() != null && !number.isLong()) {
            return TypeValue.NUMBER.nullable();
        }
        return newValue.isNull() ? before.nullable() : before;
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        int[] positions = positions();
        Names names = columns().names();
        // This saves raising an error for each cell that is not text.
        boolean onlyText = "Replacer.ReplaceText".equals(replacer.libraryName());
        return input().rows().map(row -> {
            Lazy[] changed = Arrays.copyOf(row, row.length, Lazy[].class);
            for (int position : positions) {
                changed[position] = cell(() -> {
                    Value before = row[position].force();
                    return onlyText && !(before instanceof TextValue)
                            ? before
                            : replaced(replacer, before, forRow(oldValue, names, row), forRow(newValue, names, row));
                });
            }
            return changed;
        });
    }

    /** A value stays as it is if the replacer raises an error for it. */
    public static Value replaced(FunctionValue replacer, Value value, Value oldValue, Value newValue) {
        return Lazy.attempt(() -> replacer.invoke(value, oldValue, newValue)) instanceof Value after ? after : value;
    }

    private static Value forRow(Value given, Names names, Lazy[] row) {
        return given instanceof FunctionValue function ? function.invoke(RecordValue.of(names, row)) : given;
    }
}
