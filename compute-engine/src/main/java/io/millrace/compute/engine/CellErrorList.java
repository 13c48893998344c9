package io.millrace.compute.engine;

import io.millrace.compute.CellErrors;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the first cells of a table that are errors, and counts them all. */
final class CellErrorList {
    private final List<CellErrors.Cell> first = new ArrayList<>();
    private final Map<String, Long> countByColumn = new LinkedHashMap<>();
    private long count;
    private @Nullable Site firstSite;

    /**
     * @param file the name of the one that the row came from, if the row says
     * @param unconverted the cell's value, if only its conversion failed
     */
    void add(long row, @Nullable String file, String column, @Nullable Value unconverted, MError error) {
        countByColumn.merge(column, 1L, Long::sum);
        if (count++ == 0) {
            firstSite = error.site().orElse(null);
        }
        if (first.size() < CellErrors.MOST_KEPT) {
            Value value = unconverted == null ? culprit(error) : unconverted;
            first.add(new CellErrors.Cell(
                    row,
                    column,
                    value instanceof TextValue text ? text.text() : value.isNull() ? "" : Literals.brief(value),
                    error.site().map(Site::step).orElse(""),
                    error.summary() + (file == null ? "" : " The row is from the file '" + file + "'.")));
        }
    }

    /** A conversion gives the value as its error's Detail, and an operator gives a record. */
    private static Value culprit(MError error) {
        try {
            Value detail = error.record().get("Detail");
            return detail instanceof RecordValue parts && parts.names().contains("Value") ? parts.get("Value") : detail;
        } catch (MError unreadable) {
            return Value.NULL;
        }
    }

    boolean isEmpty() {
        return count == 0;
    }

    CellErrors errors() {
        return isEmpty() ? CellErrors.NONE : new CellErrors(List.copyOf(first), count);
    }

    List<String> warnings() {
        return countByColumn.entrySet().stream()
                .map(column -> "Column '" + column.getKey() + "' had " + column.getValue()
                        + (column.getValue() == 1 ? " error" : " errors") + ", stored as null.")
                .toList();
    }

    /** Fails the table for its first error. */
    MashupException refusal() {
        CellErrors.Cell cell = first.get(0);
        return new Fault(
                        Fault.Reason.DATA,
                        "Column '" + cell.column() + "', row " + cell.row() + ": " + cell.message()
                                + (count == 1 ? "" : " " + count + " cells are errors, which 'millrace errors' lists.")
                                + " Correct the data or the step, or set onCellError: null for this entity to store such cells as null.",
                        new CellErrors.Found(errors()))
                .at(firstSite);
    }
}
