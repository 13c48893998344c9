package io.millrace.compute.fold;

import io.millrace.mashup.csv.CsvTable;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.PromoteHeaders;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A CSV document, perhaps without its first rows, and perhaps with its headers promoted. */
public record CsvSource(CsvTable csv, long skipped, boolean header) {
    static Optional<CsvSource> of(TableValue node) {
        TableValue below = node instanceof PromoteHeaders promoted ? promoted.input() : node;
        if (below instanceof Slice slice && slice.count() == Slice.ALL && slice.input() instanceof CsvTable csv) {
            return Optional.of(new CsvSource(csv, slice.offset(), node instanceof PromoteHeaders));
        }
        return below instanceof CsvTable csv
                ? Optional.of(new CsvSource(csv, 0, node instanceof PromoteHeaders))
                : Optional.empty();
    }

    /** The rows of a step that sets the types of such a document, which the mashup engine reads in one go. Empty for any other step. */
    public static Optional<Cursor<Lazy[]>> typedRows(TableValue node, Placements placements) {
        return node instanceof ConvertColumns step
                ? of(step.input()).map(source -> source.rowsOf(step, placements))
                : Optional.empty();
    }

    private Cursor<Lazy[]> rowsOf(ConvertColumns step, Placements placements) {
        int headings = header ? 1 : 0;
        return new Cursor.Over<Lazy[], Lazy[]>(csv.rowsOf(step, skipped + headings)) {
            private long count;

            @Override
            public Lazy @Nullable [] next() {
                Lazy[] row = source.next();
                if (row != null) {
                    count++;
                } else if (count > 0) {
                    for (TableValue below : Plans.nodesOf(step.input())) {
                        long above =
                                below instanceof CsvTable ? skipped + headings : below instanceof Slice ? headings : 0;
                        placements.counted(below, count + above);
                    }
                }
                return row;
            }
        };
    }
}
