package io.millrace.compute.formula;

import io.millrace.mashup.value.ColumnList;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.Set;

/** A table that stands for the rows of any one group. It cannot be read, so its totals stay in a formula as calls. */
public interface StandIn {
    /** An average is left out: rows are compared with it, and its last digits in SQL may not be M's. */
    Set<String> TOTALS =
            Set.of("List.Sum", "List.Min", "List.Max", "List.Count", "List.NonNullCount", "Table.RowCount");

    /** Whether a call is a total of a stand-in, of a table that is made from one, or of a column of either. */
    static boolean isTotal(String function, Value argument) {
        Value rows = argument instanceof ColumnList column ? column.table() : argument;
        if (!TOTALS.contains(function) || function.startsWith("List.") != (argument instanceof ColumnList)) {
            return false;
        }
        while (rows instanceof TableValue table && table.inputs().size() == 1) {
            rows = table.inputs().get(0);
        }
        return rows instanceof StandIn;
    }
}
