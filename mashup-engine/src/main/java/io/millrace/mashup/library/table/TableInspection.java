package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.list.Criteria;
import io.millrace.mashup.library.list.Sequences;
import io.millrace.mashup.library.type.TypeFunctions;
import io.millrace.mashup.plan.Distinct;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that describe a table, or turn it into lists. */
final class TableInspection {
    private TableInspection() {}

    static void declare(Library library) {
        declareColumns(library);
        declareLists(library);
        library.function(
                "Table.IsEmpty(table as table) as logical",
                args -> LogicalValue.of(args.table(0).row(0) == null));
        library.function(
                "Table.ApproximateRowCount(table as table) as number",
                args -> NumberValue.of(args.table(0).rowCount()));
        library.function(
                "Table.First(table as table, optional default as any) as any",
                args -> record(args, args.table(0).lookUps().row(0)));
        library.function(
                "Table.Last(table as table, optional default as any) as any",
                args -> record(args, Sequences.last(args.table(0).rows())));
        library.function("Table.FirstValue(table as table, optional default as any) as any", args -> {
            Lazy[] row = args.table(0).row(0);
            return row == null || row.length == 0 ? args.get(1) : row[0].force();
        });
        library.function(
                "Table.SingleRow(table as table) as record",
                args -> Sequences.exactlyOne(args.table(0).records()));
        library.function("Table.PartitionValues(table as table) as table", args -> {
            Value key = TableLibrary.function("Table.PartitionKey", args).invoke(args.get(0));
            return key.isNull()
                    ? TableValue.of(Columns.numbered(0), List.<Lazy[]>of(new Lazy[0]))
                    : new Distinct(
                            Reshape.select(args.table(0), key.asList().texts(), MissingField.ERROR),
                            Criteria.rowEquation(Value.NULL));
        });
    }

    private static Value record(Args args, Lazy @Nullable [] row) {
        return row == null ? args.get(1) : DerivedTable.asRecord(args.table(0)).apply(row);
    }

    private static void declareColumns(Library library) {
        library.function(
                "Table.Column(table as table, column as text) as list",
                args -> args.table(0).lookUps().column(args.text(1)));
        library.function(
                "Table.ColumnCount(table as table) as number",
                args -> NumberValue.of(args.table(0).columns().size()));
        library.function(
                "Table.ColumnNames(table as table) as list",
                args -> ListValue.ofTexts(args.table(0).columns().names().list()));
        library.function(
                "Table.HasColumns(table as table, columns as any) as logical",
                args -> LogicalValue.of(
                        args.names(1).stream().allMatch(args.table(0).columns().names()::contains)));
        library.function("Table.ColumnsOfType(table as table, listOfTypes as list) as list", args -> {
            Columns columns = args.table(0).columns();
            List<TypeValue> types =
                    args.list(1).values().stream().map(Value::asType).toList();
            return ListValue.ofTexts(IntStream.range(0, columns.size())
                    .filter(i -> types.stream().anyMatch(type -> TypeFunctions.isCompatible(columns.type(i), type)))
                    .mapToObj(columns::name)
                    .toList());
        });
    }

    private static void declareLists(Library library) {
        library.function(
                "Table.ToRecords(table as table) as list",
                args -> ListValue.streamed(() -> args.table(0).records().map(record -> record)));
        library.function(
                "Table.ToRows(table as table) as list",
                args -> ListValue.streamed(() -> args.table(0).rows().map(ListValue::of)));
        library.function("Table.ToColumns(table as table) as list", args -> {
            Lazy held = Lazy.of(args.table(0)::buffered);
            return ListValue.of(args.table(0).columns().names().list().stream()
                    .map(name -> Lazy.of(() ->
                            ListValue.of(held.force().asTable().column(name).items())))
                    .toList());
        });
        library.function(
                "Table.TransformRows(table as table, transform as function) as list",
                args -> ListValue.streamed(() -> args.table(0)
                        .records()
                        .map(record -> Lazy.of(() -> args.function(1).invoke(record)))));
        library.function("Table.ToList(table as table, optional combiner as nullable function) as list", args -> {
            FunctionValue combiner = args.has(1)
                    ? args.function(1)
                    : TableLibrary.function("Combiner.CombineTextByDelimiter", args)
                            .invoke(TextValue.of(","))
                            .asFunction();
            return ListValue.streamed(() ->
                    args.table(0).rows().map(row -> Lazy.of(() -> combiner.invoke(ListValue.of(row)))));
        });
    }
}
