package io.millrace.mashup.library.record;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The Record functions. None of them evaluates a field that it only moves. */
public final class RecordFunctions implements Library.Family {
    private static final String MISSING = ", optional missingField as nullable number) as record";

    @Override
    public void declare(Library library) {
        declareReading(library);
        declareConversions(library);
        library.function(
                "Record.AddField(record as record, fieldName as text, value as any, optional delayed as nullable logical) as record",
                args -> {
                    Lazy value = args.get(3).holds() ? Lazy.of(args.function(2)::invoke) : args.get(2);
                    if (args.record(0).names().contains(args.text(1))) {
                        throw MError.expression(
                                "The field '" + args.text(1) + "' already exists in the record.", args.get(1));
                    }
                    return args.record(0).merge(RecordValue.of(Names.of(args.text(1)), value));
                });
        library.function("Record.Combine(records as list) as record", args -> {
            RecordValue[] merged = {RecordValue.EMPTY};
            args.list(0).cursor().forEach(item -> {
                RecordValue next = item.force().asRecord();
                merged[0] = merged[0].size() == 0 ? (RecordValue) next.withoutAnnotations() : merged[0].merge(next);
            });
            return merged[0];
        });
        library.function("Record.SelectFields(record as record, fields as any" + MISSING, args -> {
            RecordValue record = args.record(0);
            List<String> names = present(record, args.names(1), MissingField.of(args.get(2)));
            return pick(record, names, names);
        });
        library.function("Record.RemoveFields(record as record, fields as any" + MISSING, args -> {
            Map<String, Lazy> fields = args.record(0).toMap();
            present(args.record(0), args.names(1), MissingField.of(args.get(2))).forEach(fields::remove);
            return RecordValue.of(fields);
        });
        library.function("Record.RenameFields(record as record, renames as list" + MISSING, RecordFunctions::rename);
        library.function(
                "Record.ReorderFields(record as record, fieldOrder as list" + MISSING, RecordFunctions::reorder);
        library.function(
                "Record.TransformFields(record as record, transformOperations as list" + MISSING,
                RecordFunctions::transform);
    }

    private static void declareReading(Library library) {
        library.function(
                "Record.Field(record as record, field as text) as any",
                args -> args.record(0).get(args.text(1)));
        library.function(
                "Record.FieldOrDefault(record as nullable record, field as text, optional defaultValue as any) as any",
                args -> Objects.requireNonNullElse(args.options(0).find(args.text(1)), args.get(2))
                        .force());
        library.function(
                "Record.FieldCount(record as record) as Int32.Type",
                args -> NumberValue.of(args.record(0).size()));
        library.function(
                "Record.FieldNames(record as record) as list",
                args -> ListValue.ofTexts(args.record(0).names().list()));
        library.function(
                "Record.HasFields(record as record, fields as any) as logical",
                args -> LogicalValue.of(
                        args.names(1).stream().allMatch(args.record(0).names()::contains)));
    }

    private static void declareConversions(Library library) {
        for (String name : List.of("Record.FieldValues", "Record.ToList")) {
            library.function(name + "(record as record) as list", args -> {
                RecordValue record = args.record(0);
                return ListValue.indexed(record.size(), position -> record.field((int) position));
            });
        }
        library.function("Record.ToTable(record as record) as table", args -> toTable(args.record(0)));
        library.function("Record.FromList(list as list, fields as any) as record", args -> {
            List<Lazy> values = args.list(0).items();
            Names names = args.get(1) instanceof TypeValue type
                    ? Columns.of(type).names()
                    : Names.of(args.list(1).texts());
            if (names.size() != values.size()) {
                throw MError.expression("There are " + names.size() + " field names for " + values.size() + " values.");
            }
            RecordValue record = RecordValue.of(names, values.toArray(Lazy[]::new));
            return args.get(1) instanceof TypeValue type ? record.withType(type) : record;
        });
        library.function("Record.FromTable(table as table) as record", args -> {
            int[] positions = args.table(0).columns().positionsOf(List.of("Name", "Value"));
            List<Lazy[]> rows = args.table(0).rows().toList();
            return RecordValue.of(
                    Names.of(rows.stream()
                            .map(row -> row[positions[0]].force().asText())
                            .toList()),
                    rows.stream().map(row -> row[positions[1]]).toArray(Lazy[]::new));
        });
    }

    public static TableValue toTable(RecordValue record) {
        return TableValue.of(
                Columns.of(List.of("Name", "Value"), List.of(TypeValue.TEXT, TypeValue.ANY))
                        .withKeys(List.of(new TypeValue.Key(List.of("Name"), true))),
                IntStream.range(0, record.size())
                        .mapToObj(i -> new Lazy[] {TextValue.of(record.names().get(i)), record.field(i)})
                        .toList());
    }

    /** The names that take part: those that exist, and under UseNull the others too. */
    private static List<String> present(RecordValue record, List<String> names, MissingField missing) {
        List<String> kept = new ArrayList<>();
        for (String name : names) {
            if (missing == MissingField.USE_NULL || record.names().contains(name)) {
                kept.add(name);
            } else if (missing == MissingField.ERROR) {
                throw MError.missing("field", name, record.names());
            }
        }
        return kept;
    }

    /** The record's own names, and then those that are to be added as nulls. */
    private static List<String> padded(RecordValue record, List<String> wanted) {
        return Stream.concat(record.names().list().stream(), wanted.stream())
                .distinct()
                .toList();
    }

    private static RecordValue pick(RecordValue record, List<String> sources, List<String> names) {
        return RecordValue.of(
                Names.of(names),
                sources.stream()
                        .map(source -> Objects.requireNonNullElse(record.find(source), Value.NULL))
                        .toArray(Lazy[]::new));
    }

    private static Value rename(Args args) {
        List<List<Value>> pairs = TableShapes.tuples(args.list(1), 2, 2);
        Names old = Names.of(pairs.stream().map(pair -> pair.get(0).asText()).toList());
        List<String> sources =
                padded(args.record(0), present(args.record(0), old.list(), MissingField.of(args.get(2))));
        return pick(
                args.record(0),
                sources,
                sources.stream()
                        .map(name -> old.contains(name)
                                ? pairs.get(old.indexOf(name)).get(1).asText()
                                : name)
                        .toList());
    }

    /** The named fields change places among themselves; the others stay where they are. */
    private static Value reorder(Args args) {
        Names order = Names.of(present(args.record(0), args.names(1), MissingField.of(args.get(2))));
        Iterator<String> moved = order.list().iterator();
        List<String> names = padded(args.record(0), order.list()).stream()
                .map(name -> order.contains(name) ? moved.next() : name)
                .toList();
        return pick(args.record(0), names, names);
    }

    private static Value transform(Args args) {
        RecordValue record = args.record(0);
        MissingField missing = MissingField.of(args.get(2));
        Map<String, Lazy> fields = record.toMap();
        for (List<Value> operation : TableShapes.tuples(args.list(1), 2, 2)) {
            FunctionValue transform = operation.get(1).asFunction();
            for (String name : present(record, List.of(operation.get(0).asText()), missing)) {
                Lazy before = fields.getOrDefault(name, Value.NULL);
                fields.put(name, Lazy.of(() -> transform.invoke(before.force())));
            }
        }
        return RecordValue.of(fields);
    }
}
