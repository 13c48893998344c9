package io.millrace.mashup.library.relational;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.library.convert.Conversions;
import io.millrace.mashup.library.type.TableTypes;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.plan.PromoteHeaders;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Functions that choose, name and order columns. */
final class ColumnLayout {
    private ColumnLayout() {}

    static void declare(Library library) {
        library.function(
                "Table.SelectColumns(table as table, columns as any, optional missingField as nullable number) as table",
                args -> Reshape.select(args.table(0), args.names(1), MissingField.of(args.get(2))));
        library.function(
                "Table.RemoveColumns(table as table, columns as any, optional missingField as nullable number) as table",
                args -> remove(args.table(0), args.names(1), MissingField.of(args.get(2))));
        library.function(
                "Table.RenameColumns(table as table, renames as list, optional missingField as nullable number) as table",
                args -> rename(args.table(0), TableShapes.tuples(args.list(1), 2, 2), MissingField.of(args.get(2))));
        library.function(
                "Table.ReorderColumns(table as table, columnOrder as list, optional missingField as nullable number) as table",
                args -> reorder(args.table(0), args.names(1), MissingField.of(args.get(2))));
        library.function(
                "Table.DuplicateColumn(table as table, columnName as text, newColumnName as text, optional columnType as nullable type) as table",
                args -> new Reshape(args.table(0), columns -> {
                    int source = columns.positionOf(args.text(1));
                    List<Reshape.Pick> picks = Reshape.all(columns);
                    picks.add(
                            new Reshape.Pick(args.text(2), source, args.has(3) ? args.type(3) : columns.type(source)));
                    return picks;
                }));
        library.function(
                "Table.PromoteHeaders(table as table, optional options as nullable record) as table",
                ColumnLayout::promote);
        declareKeys(library);
    }

    private static void declareKeys(Library library) {
        library.function("Table.AddKey(table as table, columns as list, isPrimary as logical) as table", args -> {
            List<TypeValue.Key> keys = new ArrayList<>(args.table(0).columns().keys());
            keys.add(new TypeValue.Key(args.names(1), args.get(2).asLogical()));
            return withKeys(args.table(0), keys);
        });
        library.function(
                "Table.ReplaceKeys(table as table, keys as list) as table",
                args -> withKeys(args.table(0), TableTypes.keys(args.list(1))));
        library.function(
                "Table.Keys(table as table) as list",
                args -> TableTypes.describe(args.table(0).columns().keys()));
    }

    private static TableValue withKeys(TableValue table, List<TypeValue.Key> keys) {
        return Reshape.retype(table, TableTypes.keyed(table.columns(), keys));
    }

    /** The table, with a column of nulls for each name that it lacks if that is what is asked. */
    static TableValue padded(TableValue table, List<String> names, MissingField missing) {
        return missing != MissingField.USE_NULL
                ? table
                : new Reshape(table, columns -> padded(columns, names, missing));
    }

    private static List<Reshape.Pick> padded(Columns columns, List<String> names, MissingField missing) {
        List<Reshape.Pick> picks = Reshape.all(columns);
        for (String name : new LinkedHashSet<>(names)) {
            if (missing == MissingField.ERROR) {
                columns.positionOf(name);
            } else if (missing == MissingField.USE_NULL && !columns.names().contains(name)) {
                picks.add(Reshape.nulls(name));
            }
        }
        return picks;
    }

    private static TableValue remove(TableValue table, List<String> names, MissingField missing) {
        Set<String> removed = new HashSet<>(names);
        return new Reshape(
                table,
                columns -> padded(columns, names, missing).stream()
                        .filter(pick -> !removed.contains(pick.name()))
                        .toList());
    }

    private static TableValue rename(TableValue table, List<List<Value>> pairs, MissingField missing) {
        Names old = Names.of(pairs.stream().map(pair -> pair.get(0).asText()).toList());
        List<String> replacements =
                pairs.stream().map(pair -> pair.get(1).asText()).toList();
        return new Reshape(
                table,
                columns -> padded(columns, old.list(), missing).stream()
                        .map(pick -> old.contains(pick.name())
                                ? new Reshape.Pick(
                                        replacements.get(old.indexOf(pick.name())), pick.source(), pick.type())
                                : pick)
                        .toList());
    }

    /** The named columns change places among themselves; the others stay where they are. */
    private static TableValue reorder(TableValue table, List<String> order, MissingField missing) {
        Names named = Names.of(order);
        return new Reshape(table, columns -> {
            List<Reshape.Pick> picks = padded(columns, order, missing);
            Iterator<Reshape.Pick> moved = picks.stream()
                    .filter(pick -> named.contains(pick.name()))
                    .sorted(Comparator.comparingInt(pick -> named.indexOf(pick.name())))
                    .iterator();
            return picks.stream()
                    .map(pick -> named.contains(pick.name()) ? moved.next() : pick)
                    .toList();
        });
    }

    private static Value promote(Args args) {
        RecordValue options = args.options(1);
        boolean allScalars = options.getOrNull("PromoteAllScalars").holds();
        UnaryOperator<Value> toText = Conversions.to(
                TypeValue.TEXT,
                ColumnValues.culture(options.getOrNull("Culture"), args),
                args.context().zone());
        return new PromoteHeaders(args.table(0), cell -> {
            Kind kind = cell.kind();
            boolean scalar = kind != Kind.NULL && kind != Kind.BINARY && !kind.isStructured();
            return kind == Kind.TEXT || kind == Kind.NUMBER || (allScalars && scalar)
                    ? Optional.of(toText.apply(cell).asText())
                    : Optional.empty();
        });
    }
}
