package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.library.list.Sequences;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;

/** Functions that deal with errors and gaps in cells. */
final class CellRepairs {
    private CellRepairs() {}

    static void declare(Library library) {
        library.function(
                "Table.RemoveRowsWithErrors(table as table, optional columns as nullable list) as table",
                args -> byErrors(args, false));
        library.function(
                "Table.SelectRowsWithErrors(table as table, optional columns as nullable list) as table",
                args -> byErrors(args, true));
        library.function(
                "Table.ReplaceErrorValues(table as table, errorReplacement as list) as table",
                CellRepairs::replaceErrors);
        library.function(
                "Table.FillDown(table as table, columns as list) as table",
                args -> inColumns(args, args.names(1), CellRepairs::filled));
        library.function(
                "Table.FillUp(table as table, columns as list) as table",
                args -> inColumns(
                        args,
                        args.names(1),
                        (rows, positions) -> Sequences.reversed(filled(Sequences.reversed(rows), positions))));
        library.function(
                "Table.ClearDown(table as table, columns as list) as table",
                args -> inColumns(args, args.names(1), CellRepairs::cleared));
    }

    private static Value inColumns(
            Args args, List<String> names, BiFunction<Cursor<Lazy[]>, int[], Cursor<Lazy[]>> change) {
        return new DerivedTable(
                args.table(0),
                DerivedTable.requiring(names),
                self -> change.apply(self.input().rows(), self.columns().positionsOf(names)));
    }

    private static Value byErrors(Args args, boolean wanted) {
        return new DerivedTable(
                args.table(0), DerivedTable.requiring(args.has(1) ? args.names(1) : List.of()), self -> {
                    Columns columns = self.columns();
                    int[] positions = columns.positionsOf(
                            args.has(1) ? args.names(1) : columns.names().list());
                    return self.input().rows().filter(row -> hasError(row, positions) == wanted);
                });
    }

    private static Lazy outcome(Lazy cell) {
        return Lazy.attempt(() -> TableValue.withColumnsChecked(cell.force()));
    }

    private static boolean hasError(Lazy[] row, int[] positions) {
        for (int position : positions) {
            if (!(outcome(row[position]) instanceof Value)) {
                return true;
            }
        }
        return false;
    }

    private static Value replaceErrors(Args args) {
        List<List<Value>> pairs = TableShapes.tuples(args.list(1), 2, 2);
        List<String> names = pairs.stream().map(pair -> pair.get(0).asText()).toList();
        return inColumns(
                args,
                names,
                (rows, positions) -> rows.map(row -> {
                    Lazy[] changed = Arrays.copyOf(row, row.length, Lazy[].class);
                    for (int i = 0; i < positions.length; i++) {
                        Lazy cell = row[positions[i]];
                        Value replacement = pairs.get(i).get(1);
                        if (!(cell instanceof Value) || cell instanceof TableValue) {
                            changed[positions[i]] = () -> outcome(cell) instanceof Value value ? value : replacement;
                        }
                    }
                    return changed;
                }));
    }

    /** An error is not a gap, so it is carried on like a value. */
    private static Cursor<Lazy[]> filled(Cursor<Lazy[]> rows, int[] positions) {
        Lazy[] carried = new Lazy[positions.length];
        Arrays.fill(carried, Value.NULL);
        return rows.map(row -> {
            Lazy[] changed = Arrays.copyOf(row, row.length, Lazy[].class);
            for (int i = 0; i < positions.length; i++) {
                Lazy cell = Lazy.attempt(row[positions[i]]);
                if (!(cell instanceof Value value && value.isNull())) {
                    carried[i] = cell;
                }
                changed[positions[i]] = carried[i];
            }
            return changed;
        });
    }

    private static Cursor<Lazy[]> cleared(Cursor<Lazy[]> rows, int[] positions) {
        AtomicReference<ValueKey> previous = new AtomicReference<>();
        return rows.map(row -> {
            ValueKey key = ValueKey.of(row, positions);
            if (!key.equals(previous.getAndSet(key))) {
                return row;
            }
            Lazy[] changed = Arrays.copyOf(row, row.length, Lazy[].class);
            Arrays.stream(positions).forEach(position -> changed[position] = Value.NULL);
            return changed;
        });
    }
}
