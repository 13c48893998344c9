package io.millrace.mashup.library.relational;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.plan.Append;
import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.Join;
import io.millrace.mashup.plan.JoinKind;
import io.millrace.mashup.plan.Merge;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.value.ColumnList;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Functions that bring rows together: merges, appends and groups. */
final class CombiningFunctions {
    private CombiningFunctions() {}

    static void declare(Library library) {
        library.function(
                "Table.NestedJoin(table1 as table, key1 as any, table2 as any, key2 as any, newColumnName as text, optional joinKind as nullable number, optional keyEqualityComparers as nullable list) as table",
                args -> new NestedJoin(
                        merge(args, JoinKind.of(args.get(5), JoinKind.LEFT_OUTER), args.get(6)), args.text(4)));
        library.function(
                "Table.AddJoinColumn(table1 as table, key1 as any, table2 as any, key2 as any, newColumnName as text) as table",
                args -> new NestedJoin(merge(args, JoinKind.LEFT_OUTER, Value.NULL), args.text(4)));
        library.function(
                "Table.Join(table1 as table, key1 as any, table2 as table, key2 as any, optional joinKind as nullable number, optional joinAlgorithm as nullable number, optional keyEqualityComparers as nullable list) as table",
                args -> new Join(merge(args, JoinKind.of(args.get(4), JoinKind.INNER), args.get(6))));
        library.function(
                "Table.ExpandTableColumn(table as table, column as text, columnNames as list, optional newColumnNames as nullable list) as table",
                args -> new Expand(args.table(0), args.text(1), args.names(2), args.names(args.has(3) ? 3 : 2)));
        library.function(
                "Table.Combine(tables as list, optional columns as any) as table", CombiningFunctions::combine);
        library.function(
                "Table.Group(table as table, key as any, aggregatedColumns as list, optional groupKind as nullable number, optional comparer as nullable function) as table",
                CombiningFunctions::group);
    }

    private static Merge merge(Args args, JoinKind kind, Value comparerList) {
        Value right = args.get(2) instanceof FunctionValue later ? later.invoke() : args.get(2);
        Map<Integer, FunctionValue> comparers = new HashMap<>();
        List<Value> given =
                comparerList.isNull() ? List.of() : comparerList.asList().values();
        for (int i = 0; i < given.size(); i++) {
            comparers.put(i, given.get(i).asFunction());
        }
        return new Merge(args.table(0), args.names(1), right.asTable(), args.names(3), kind, comparers);
    }

    private static Value combine(Args args) {
        Optional<TableValue> whole = args.list(0) instanceof ColumnList column && !args.has(1)
                ? Evaluation.executor().combine(column)
                : Optional.empty();
        return whole.orElseGet(() -> new Append(
                args.list(0).values().stream().map(Value::asTable).toList(),
                args.has(1) ? TableShapes.columns(args.get(1)) : null));
    }

    private static Value group(Args args) {
        List<Group.Aggregate> aggregates = Group.Aggregate.listed(args.list(2));
        int kind = args.integer(3, 1);
        if (kind != 0 && kind != 1) {
            throw MError.expression("Expected GroupKind.Local or GroupKind.Global, but found " + kind + ".");
        }
        return new Group(args.table(0), args.get(1), aggregates, kind == 0, args.has(4) ? args.function(4) : null);
    }
}
