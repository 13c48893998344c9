package io.millrace.mashup.library;

import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import java.util.List;

/** What becomes of the values of a row that has more than the table has columns. In the order of M's constants. */
public enum ExtraValues {
    LIST,
    ERROR,
    IGNORE;

    public static ExtraValues of(Value given, ExtraValues otherwise) {
        return given.isNull() ? otherwise : Choices.of(given, values(), "ExtraValues");
    }

    /** One cell for each column. Under {@link #LIST} the last cell is a list of the values from there on. */
    public Lazy[] fit(List<? extends Lazy> values, int width, Value filler) {
        Lazy[] row = new Lazy[width];
        int size = values.size();
        for (int i = 0; i < width; i++) {
            row[i] = i < size ? values.get(i) : filler;
        }
        if (this == LIST && width > 0) {
            row[width - 1] = ListValue.of(values.subList(Math.min(width - 1, size), size));
        } else if (this == ERROR && size > width) {
            MError error = MError.dataFormat(
                            "There were more columns in the result than expected.",
                            RecordValue.of(Names.of("Count"), NumberValue.of(size)))
                    .advise("A row has " + size + " values for " + width + " columns.");
            Arrays.fill(row, Lazy.failed(error));
        }
        return row;
    }
}
