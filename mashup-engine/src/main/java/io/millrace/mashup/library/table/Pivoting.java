package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.list.Sequences;
import io.millrace.mashup.library.type.TypeFunctions;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions that turn rows into columns, and columns into rows. */
final class Pivoting {
    private static final String PAIR = "pivotColumns as list, attributeColumn as text, valueColumn as text) as table";

    private Pivoting() {}

    static void declare(Library library) {
        library.function(
                "Table.Pivot(table as table, pivotValues as list, attributeColumn as text, valueColumn as text, optional aggregationFunction as nullable function) as table",
                Pivoting::pivot);
        library.function("Table.Unpivot(table as table, " + PAIR, args -> unpivot(args, columns -> args.names(1)));
        library.function(
                "Table.UnpivotOtherColumns(table as table, " + PAIR,
                args -> unpivot(
                        args,
                        columns -> DerivedTable.picking(columns, DerivedTable.others(columns, args.names(1)))
                                .names()
                                .list()));
        library.function("Table.Transpose(table as table, optional columns as any) as table", args -> {
            Lazy held = Lazy.of(args.table(0)::buffered);
            return new DerivedTable(
                    args.table(0),
                    columns -> TableConstruction.columnsFor(
                            args.get(1), Math.toIntExact(held.force().asTable().rowCount())),
                    self -> {
                        List<Lazy[]> rows = held.force().asTable().rows().toList();
                        return Cursor.of(IntStream.range(
                                        0, self.input().columns().size())
                                .mapToObj(i -> rows.stream().map(row -> row[i]).toArray(Lazy[]::new))
                                .toList());
                    });
        });
    }

    private static Value unpivot(Args args, Function<Columns, List<String>> chooser) {
        UnaryOperator<Columns> shape = columns -> {
            List<String> turned = chooser.apply(columns);
            TypeValue common = DerivedTable.picking(columns, columns.positionsOf(turned)).types().stream()
                    .reduce(TypeFunctions::union)
                    .filter(type -> type.base() != Kind.ANYNONNULL)
                    .orElse(TypeValue.ANY);
            return DerivedTable.picking(columns, DerivedTable.others(columns, turned))
                    .plus(args.text(2), TypeValue.TEXT)
                    .plus(args.text(3), common);
        };
        return new DerivedTable(args.table(0), shape, self -> {
            Columns columns = self.input().columns();
            List<String> turned = chooser.apply(columns);
            int[] kept = DerivedTable.others(columns, turned);
            int[] positions = columns.positionsOf(turned);
            List<TextValue> attributes = turned.stream().map(TextValue::of).toList();
            return self.input().rows().flatMap(row -> {
                List<Lazy[]> rows = new ArrayList<>(positions.length);
                for (int i = 0; i < positions.length; i++) {
                    Lazy cell = Lazy.attempt(row[positions[i]]);
                    if (!(cell instanceof Value value && value.isNull())) {
                        rows.add(DerivedTable.picking(row, kept, attributes.get(i), cell));
                    }
                }
                return Cursor.of(rows);
            });
        });
    }

    private static Value pivot(Args args) {
        List<String> pair = List.of(args.text(2), args.text(3));
        Names headings = Names.of(args.list(1).texts());
        UnaryOperator<Columns> shape = columns -> {
            Columns kept = DerivedTable.picking(columns, DerivedTable.others(columns, pair));
            TypeValue type = args.has(4)
                    ? aggregateType(args.function(4), columns.type(columns.positionOf(args.text(3))))
                    : columns.type(columns.positionOf(args.text(3)));
            return Columns.of(
                    Stream.concat(kept.names().list().stream(), headings.list().stream())
                            .toList(),
                    Stream.concat(kept.types().stream(), Collections.nCopies(headings.size(), type.nullable()).stream())
                            .toList());
        };
        return new DerivedTable(args.table(0), shape, self -> {
            int[] kept = DerivedTable.others(self.input().columns(), pair);
            int[] positions = self.input().columns().positionsOf(pair);
            Map<ValueKey, Map<Integer, List<Lazy>>> groups = new LinkedHashMap<>();
            self.input().rows().forEach(row -> {
                Map<Integer, List<Lazy>> cells = groups.computeIfAbsent(ValueKey.of(row, kept), key -> new HashMap<>());
                int heading = row[positions[0]].force() instanceof TextValue text ? headings.indexOf(text.text()) : -1;
                if (heading >= 0) {
                    cells.computeIfAbsent(heading, unused -> new ArrayList<>(1)).add(row[positions[1]]);
                }
            });
            return Cursor.<ValueKey>of(inOrder(groups.keySet(), kept.length)).map(key -> {
                Map<Integer, List<Lazy>> cells = Objects.requireNonNull(groups.get(key));
                Lazy[] row = new Lazy[kept.length + headings.size()];
                Arrays.setAll(
                        row,
                        i -> i < kept.length
                                ? key.get(i)
                                : self.cell(() -> aggregate(args, cells.getOrDefault(i - kept.length, List.of()))));
                return row;
            });
        });
    }

    private static TypeValue aggregateType(FunctionValue aggregation, TypeValue values) {
        String name = Objects.requireNonNullElse(aggregation.libraryName(), "");
        return Set.of("List.Sum", "List.Min", "List.Max", "List.First", "List.Last")
                        .contains(name)
                ? values
                : aggregation.type().inner();
    }

    private static Value aggregate(Args args, List<Lazy> values) {
        if (args.has(4)) {
            return args.function(4).invoke(ListValue.of(values));
        }
        Lazy only = Sequences.atMostOne(Cursor.<Lazy>of(values));
        return only == null ? Value.NULL : only.force();
    }

    /** Power Query gives pivoted rows sorted by the other columns. Keys that have no order stay as they came. */
    private static Collection<ValueKey> inOrder(Collection<ValueKey> keys, int width) {
        Comparator<ValueKey> order = (a, b) -> {
            int outcome = 0;
            for (int i = 0; i < width && outcome == 0; i++) {
                outcome = Ordering.compare(a.get(i), b.get(i));
            }
            return outcome;
        };
        try {
            return keys.stream().sorted(order).toList();
        } catch (MError unordered) {
            return keys;
        }
    }
}
