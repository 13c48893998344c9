package io.millrace.mashup.library.relational;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.list.Criteria;
import io.millrace.mashup.plan.Buffer;
import io.millrace.mashup.plan.Distinct;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.StopFolding;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Functions that choose and order rows. */
final class RowSelection {
    private RowSelection() {}

    static void declare(Library library) {
        library.function(
                "Table.SelectRows(table as table, condition as function) as table",
                args -> new Filter(args.table(0), args.function(1)));
        library.function(
                "Table.Distinct(table as table, optional equationCriteria as any) as table",
                args -> new Distinct(args.table(0), Criteria.rowEquation(args.get(1))));
        library.function(
                "Table.Sort(table as table, comparisonCriteria as any) as table",
                args -> new Sort(args.table(0), Criteria.comparison(args.get(1))));
        library.function(
                "Table.FirstN(table as table, countOrCondition as any) as table",
                args -> args.get(1) instanceof FunctionValue
                        ? whileHolds(args, Cursor::takeWhile)
                        : new Slice(args.table(0), 0, args.count(1)));
        library.function("Table.Skip(table as table, optional countOrCondition as any) as table", RowSelection::skip);
        library.function(
                "Table.RemoveFirstN(table as table, optional countOrCondition as any) as table", RowSelection::skip);
        library.function(
                "Table.Range(table as table, offset as number, optional count as nullable number) as table",
                args -> new Slice(args.table(0), args.count(1), args.has(2) ? args.count(2) : Slice.ALL));
        library.function(
                "Table.RowCount(table as table) as number",
                args -> NumberValue.of(args.table(0).lookUps().rowCount()));
        library.function(
                "Table.Buffer(table as table, optional options as nullable record) as table",
                args -> new Buffer(args.table(0)));
        library.function("Table.StopFolding(table as table) as table", args -> new StopFolding(args.table(0)));
    }

    private static Value skip(Args args) {
        return args.get(1) instanceof FunctionValue
                ? whileHolds(args, Cursor::dropWhile)
                : new Slice(args.table(0), args.has(1) ? args.count(1) : 1, Slice.ALL);
    }

    private static Value whileHolds(Args args, BiFunction<Cursor<Lazy[]>, Predicate<Lazy[]>, Cursor<Lazy[]>> cut) {
        TableValue table = args.table(0);
        return TableValue.computed(
                List.of(table),
                table::columns,
                columns -> cut.apply(
                        table.rows(),
                        row -> args.function(1)
                                .invoke(RecordValue.of(columns.names(), row))
                                .holds()));
    }
}
