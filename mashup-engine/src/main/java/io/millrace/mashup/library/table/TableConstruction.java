package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.ExtraValues;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.OptionNames;
import io.millrace.mashup.library.Signatures;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.library.list.Sequences;
import io.millrace.mashup.library.record.RecordFunctions;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.Append;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Functions that make tables from other values. */
final class TableConstruction {
    private TableConstruction() {}

    static void declare(Library library) {
        library.function(
                "Table.FromRows(rows as list, optional columns as any) as table",
                args -> TableShapes.fromRows(args.list(0), args.get(1)));
        library.function("Table.FromColumns(lists as list, optional columns as any) as table", args -> {
            List<ListValue> lists =
                    args.list(0).values().stream().map(Value::asList).toList();
            return TableValue.computed(
                    List.of(), () -> columnsFor(args.get(1), lists.size()), columns -> Sequences.zip(lists));
        });
        library.function(
                "Table.FromRecords(records as list, optional columns as any, optional missingField as nullable number) as table",
                args -> fromRecords(args.list(0), args.get(1), MissingField.of(args.get(2))));
        library.function(
                "Table.FromList(list as list, optional splitter as nullable function, optional columns as any, optional default as any, optional extraValues as nullable number) as table",
                TableConstruction::fromList);
        library.function(
                "Table.FromValue(value as any, optional options as nullable record) as table",
                TableConstruction::fromValue);
        library.function(
                "Table.FromPartitions(partitionColumn as text, partitions as list, optional partitionColumnType as nullable type) as table",
                args -> {
                    TypeValue type = args.has(2) ? args.type(2) : TypeValue.ANY;
                    List<TableValue> parts = new ArrayList<>();
                    for (List<Value> pair : TableShapes.tuples(args.list(1), 2, 2)) {
                        FunctionValue label = FunctionValue.of(Signatures.parse("(row)"), row -> pair.get(0));
                        parts.add(new AddColumn(pair.get(1).asTable(), args.text(0), label, type));
                    }
                    return new Append(parts, null);
                });
    }

    /** The columns that are described, which must be as many as there are; or numbered ones. */
    static Columns columnsFor(Value description, int count) {
        Columns columns = description.isNull() ? Columns.numbered(count) : TableShapes.columns(description);
        if (columns.size() != count) {
            throw MError.expression("There are " + columns.size() + " column names for " + count + " columns.");
        }
        return columns;
    }

    static TableValue fromRecords(ListValue records, Value description, MissingField missing) {
        if (missing == MissingField.IGNORE) {
            throw MError.expression("A table cannot ignore a missing field. Use MissingField.UseNull.");
        }
        Supplier<Columns> columns = () -> {
            if (!description.isNull()) {
                return TableShapes.columns(description);
            }
            Lazy first = records.find(0);
            return Columns.untyped(
                    first == null ? List.of() : first.force().asRecord().names().list());
        };
        return TableValue.computed(
                List.of(), columns, known -> records.cursor().map(record -> cells(record, known.names(), missing)));
    }

    /** A record's fields in the order of some columns. What is wrong with it becomes errors in cells. */
    static Lazy[] cells(Lazy item, Names names, MissingField missing) {
        Lazy[] row = new Lazy[names.size()];
        Lazy outcome = Lazy.attempt(() -> item.force().asRecord());
        if (!(outcome instanceof RecordValue record)) {
            Arrays.fill(row, outcome);
            return row;
        }
        for (int i = 0; i < row.length; i++) {
            String name = names.get(i);
            Lazy field = record.find(name);
            row[i] = field != null ? field : missing == MissingField.USE_NULL ? Value.NULL : () -> record.get(name);
        }
        return row;
    }

    private static Value fromList(Args args) {
        ListValue list = args.list(0);
        FunctionValue splitter = args.has(1)
                ? args.function(1)
                : TableLibrary.function("Splitter.SplitTextByDelimiter", args)
                        .invoke(TextValue.of(","))
                        .asFunction();
        ExtraValues extra = ExtraValues.of(args.get(4), ExtraValues.ERROR);
        Function<Lazy, ListValue> split = item -> {
            Value line = item.force();
            if (!args.has(1) && !line.isNull() && !(line instanceof TextValue)) {
                throw MError.mismatch(line, "text")
                        .advise(
                                "Table.FromList splits each item at commas, unless it is given Splitter.SplitByNothing().");
            }
            return splitter.invoke(line).asList();
        };
        return new TableValue() {
            @Override
            protected Columns computeColumns() {
                if (args.get(2) instanceof TypeValue) {
                    return TableShapes.columns(args.get(2));
                }
                Columns named = args.has(2) ? TableShapes.columns(args.get(2)) : Columns.numbered(width(list.find(0)));
                return Columns.of(
                        named.names().list(),
                        Collections.nCopies(named.size(), ColumnSplitting.typeOfParts(splitter, args.get(3), extra)));
            }

            /** An error in the first item is that row's alone. */
            private int width(@Nullable Lazy first) {
                if (first == null) {
                    return 0;
                }
                return Lazy.attempt(first) instanceof Value
                        ? Math.max(1, (int) split.apply(first).count())
                        : 1;
            }

            @Override
            protected Cursor<Lazy[]> stream() {
                int width = columns().size();
                return list.cursor()
                        .map(item -> DerivedTable.spread(
                                this, width, () -> extra.fit(split.apply(item).items(), width, args.get(3))));
            }
        };
    }

    private static Value fromValue(Args args) {
        OptionNames.check(args.options(1), "DefaultColumnName");
        Value value = args.get(0);
        if (value instanceof TableValue) {
            return value;
        }
        if (value instanceof RecordValue record) {
            return RecordFunctions.toTable(record);
        }
        Value name = args.options(1).getOrNull("DefaultColumnName");
        ListValue items = value instanceof ListValue list ? list : ListValue.of(value);
        Columns columns = Columns.of(
                List.of(name.isNull() ? "Value" : name.asText()),
                List.of(value == items ? items.type().inner() : value.type()));
        return TableValue.computed(
                List.of(), () -> columns, known -> items.cursor().map(item -> new Lazy[] {item}));
    }
}
