package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.library.list.Criteria;
import io.millrace.mashup.library.list.Sequences;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.plan.RowEquation;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Functions that look for rows, by example or by condition. */
final class RowSearch {
    private static final String CRITERIA = ", optional equationCriteria as any) as ";

    private RowSearch() {}

    static void declare(Library library) {
        declareByExample(library);
        library.function(
                "Table.MatchesAnyRows(table as table, condition as function) as logical",
                args -> LogicalValue.of(any(args, condition(args))));
        library.function(
                "Table.MatchesAllRows(table as table, condition as function) as logical",
                args -> LogicalValue.of(!any(args, condition(args).negate())));
        library.function(
                "Table.FindText(table as table, text as text) as table",
                args -> RowRanges.rows(
                        args, rows -> rows.filter(row -> Sequences.containsText(ListValue.of(row), args.text(1)))));
        library.function("Table.IsDistinct(table as table, optional comparisonCriteria as any) as logical", args -> {
            RowEquation equation = Criteria.rowEquation(args.get(1));
            Function<Lazy[], ValueKey> keys = equation.keysOf(args.table(0).columns());
            Map<ValueKey, Boolean> seen = equation.newMap(args.table(0).columns());
            return LogicalValue.of(!any(args, row -> seen.put(keys.apply(row), true) != null));
        });
    }

    private static void declareByExample(Library library) {
        library.function(
                "Table.Contains(table as table, row as record" + CRITERIA + "logical",
                args -> LogicalValue.of(any(args, examples(args, 2)::matches)));
        library.function(
                "Table.ContainsAny(table as table, rows as list" + CRITERIA + "logical",
                args -> LogicalValue.of(any(args, examples(args, 2)::matches)));
        library.function("Table.ContainsAll(table as table, rows as list" + CRITERIA + "logical", args -> {
            RowExamples examples = examples(args, 2);
            long count = args.list(1).count();
            Set<Integer> found = new HashSet<>();
            return LogicalValue.of(
                    count == 0 || any(args, row -> found.addAll(examples.matching(row)) && found.size() == count));
        });
        library.function(
                "Table.PositionOf(table as table, row as record, optional occurrence as any" + CRITERIA + "any",
                RowSearch::positions);
        library.function(
                "Table.PositionOfAny(table as table, rows as list, optional occurrence as nullable number" + CRITERIA
                        + "any",
                RowSearch::positions);
        library.function(
                "Table.RemoveMatchingRows(table as table, rows as list" + CRITERIA + "table",
                args -> DerivedTable.rows(args.table(0), () -> {
                    RowExamples examples = examples(args, 2);
                    return args.table(0).rows().filter(row -> !examples.matches(row));
                }));
        library.function(
                "Table.ReplaceMatchingRows(table as table, replacements as list" + CRITERIA + "table",
                args -> DerivedTable.rows(args.table(0), () -> replaced(args)));
    }

    private static Cursor<Lazy[]> replaced(Args args) {
        List<List<Value>> pairs = TableShapes.tuples(args.list(1), 2, 2);
        Columns columns = args.table(0).columns();
        RowExamples examples =
                new RowExamples(columns, pairs.stream().map(pair -> pair.get(0)).toList(), args.get(2));
        return args.table(0)
                .rows()
                .map(row -> examples.matching(row).stream()
                        .min(Comparator.naturalOrder())
                        .map(first ->
                                TableConstruction.cells(pairs.get(first).get(1), columns.names(), MissingField.ERROR))
                        .orElse(row));
    }

    private static Value positions(Args args) {
        return Sequences.positions(args.table(0)::rows, examples(args, 3)::matches, args.get(2));
    }

    private static RowExamples examples(Args args, int criteria) {
        List<Value> records = args.get(1) instanceof ListValue list ? list.values() : List.of(args.get(1));
        return new RowExamples(args.table(0).columns(), records, args.get(criteria));
    }

    private static Predicate<Lazy[]> condition(Args args) {
        return Sequences.test(args.function(1), DerivedTable.asRecord(args.table(0)));
    }

    private static boolean any(Args args, Predicate<Lazy[]> test) {
        return args.table(0).rows().filter(test).first() != null;
    }
}
