package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.list.Sequences;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Functions that take, drop, insert and split rows by their position. */
final class RowRanges {
    private RowRanges() {}

    static void declare(Library library) {
        library.function(
                "Table.LastN(table as table, countOrCondition as any) as table",
                args -> rows(
                        args, rows -> Sequences.trailing(rows, args.get(1), DerivedTable.asRecord(args.table(0)))));
        library.function(
                "Table.RemoveLastN(table as table, optional countOrCondition as any) as table",
                args -> rows(
                        args,
                        rows -> Sequences.withoutTrailing(rows, args.get(1), DerivedTable.asRecord(args.table(0)))));
        library.function("Table.ReverseRows(table as table) as table", args -> rows(args, Sequences::reversed));
        library.function(
                "Table.AlternateRows(table as table, offset as number, skip as number, take as number) as table",
                args -> rows(args, rows -> Sequences.alternate(rows, args.count(1), args.count(2), args.count(3))));
        library.function("Table.Repeat(table as table, count as number) as table", args -> {
            TableValue table = args.table(0);
            long times = args.count(1);
            return new DerivedTable(
                    table,
                    columns -> columns.withKeys(List.of()),
                    self -> Sequences.repeat((times > 1 ? table.buffered() : table)::rows, times));
        });
        library.function(
                "Table.RemoveRows(table as table, offset as number, optional count as nullable number) as table",
                args -> {
                    long offset = args.count(1);
                    long count = args.has(2) ? args.count(2) : 1;
                    return rows(args, rows -> Sequences.alternate(rows, offset, count, Long.MAX_VALUE));
                });
        library.function(
                "Table.InsertRows(table as table, offset as number, rows as list) as table",
                args -> splice(args, 0, args.list(2)));
        library.function(
                "Table.ReplaceRows(table as table, offset as number, count as number, rows as list) as table",
                args -> splice(args, args.count(2), args.list(3)));
        declareSplits(library);
    }

    private static void declareSplits(Library library) {
        library.function(
                "Table.SplitAt(table as table, count as number) as list",
                args -> ListValue.of(
                        new Slice(args.table(0), 0, args.count(1)),
                        new Slice(args.table(0), args.count(1), Slice.ALL)));
        library.function(
                "Table.Split(table as table, pageSize as number) as list",
                args -> ListValue.streamed(() -> Sequences.pages(args.table(0)::rows, args.count(1))
                        .map(page -> TableValue.of(args.table(0).columns(), page))));
        library.function(
                "Table.Partition(table as table, column as text, groups as number, hash as function) as list", args -> {
                    Columns columns = args.table(0).columns();
                    int position = columns.positionOf(args.text(1));
                    long groups = args.count(2);
                    Map<Long, List<Lazy[]>> parts = new HashMap<>();
                    args.table(0).rows().forEach(row -> {
                        long hash =
                                args.function(3).invoke(row[position].force()).asLong();
                        parts.computeIfAbsent(Math.floorMod(hash, groups), group -> new ArrayList<>())
                                .add(row);
                    });
                    return ListValue.indexed(
                            groups, group -> TableValue.of(columns, parts.getOrDefault(group, List.of())));
                });
    }

    static TableValue rows(Args args, UnaryOperator<Cursor<Lazy[]>> change) {
        return DerivedTable.rows(args.table(0), () -> change.apply(args.table(0).rows()));
    }

    private static Value splice(Args args, long count, ListValue records) {
        long offset = args.count(1);
        return rows(args, rows -> {
            Names names = args.table(0).columns().names();
            return Sequences.splice(
                    rows,
                    offset,
                    count,
                    () -> records.cursor().map(record -> TableConstruction.cells(record, names, MissingField.ERROR)));
        });
    }
}
