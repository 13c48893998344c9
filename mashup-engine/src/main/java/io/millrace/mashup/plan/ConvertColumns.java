package io.millrace.mashup.plan;

import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.parallel.RowWork;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Converts columns to types. A value that does not convert spoils only its cell. */
public final class ConvertColumns extends UnaryTable {
    public record Conversion(String column, TypeValue type, UnaryOperator<Value> converter) {}

    private final Supplier<List<Conversion>> conversions;
    private final Culture culture;

    /** @param chooser gets the input's columns, when this table's are first needed */
    public ConvertColumns(TableValue input, Function<Columns, List<Conversion>> chooser, Culture culture) {
        super(input);
        this.conversions = new Memo<>(() -> chooser.apply(input.columns()));
        this.culture = culture;
    }

    public List<Conversion> conversions() {
        return conversions.get();
    }

    public Culture culture() {
        return culture;
    }

    @Override
    protected Columns computeColumns() {
        Map<String, TypeValue> types = new LinkedHashMap<>();
        conversions()
                .forEach(conversion ->
                        types.put(conversion.column(), conversion.type().nullable()));
        return input().columns().withTypes(types);
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        int[] positions = columns()
                .positionsOf(conversions().stream().map(Conversion::column).toList());
        Conversion[] all = conversions().toArray(Conversion[]::new);
        return RowWork.of(this, input().rows(), row -> {
            Lazy[] changed = Arrays.copyOf(row, row.length, Lazy[].class);
            for (int i = 0; i < positions.length; i++) {
                changed[positions[i]] = convert(row[positions[i]], all[i].converter());
            }
            return changed;
        });
    }

    /** One cell of the result. */
    public Lazy convert(Lazy before, UnaryOperator<Value> converter) {
        // Converting a text that is at hand costs less than deferring it.
        if (!(before instanceof TextValue text)) {
            return cell(() -> converter.apply(before.force()));
        }
        try {
            return converter.apply(text);
        } catch (MError error) {
            return Lazy.failed(error.at(site()));
        }
    }
}
