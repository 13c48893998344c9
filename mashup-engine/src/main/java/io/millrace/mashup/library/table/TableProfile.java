package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.library.list.Sequences;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code Table.Profile}: a row of statistics for each column, as far as its declared type allows. */
final class TableProfile {
    private record Statistic(String name, Predicate<TypeValue> applies, Function<ListValue, Value> compute) {}

    private TableProfile() {}

    static void declare(Library library) {
        library.function(
                "Table.Profile(table as table, optional additionalAggregates as nullable list) as table", args -> {
                    List<Statistic> statistics = statistics(args);
                    Columns columns = Columns.untyped(Stream.concat(
                                    Stream.of("Column"), statistics.stream().map(Statistic::name))
                            .toList());
                    return new DerivedTable(args.table(0), input -> columns, self -> rows(self, statistics));
                });
    }

    private static Cursor<Lazy[]> rows(DerivedTable self, List<Statistic> statistics) {
        TableValue held = self.input().buffered();
        return Cursor.<String>of(new TreeSet<>(held.columns().names().list())).map(name -> {
            TypeValue type = held.columns().type(held.columns().positionOf(name));
            ListValue values = ListValue.of(held.column(name).items());
            Stream<Lazy> cells = statistics.stream()
                    .map(statistic -> self.cell(() ->
                            statistic.applies().test(type) ? statistic.compute().apply(values) : Value.NULL));
            return Stream.concat(Stream.of(TextValue.of(name)), cells).toArray(Lazy[]::new);
        });
    }

    private static List<Statistic> statistics(Args args) {
        Function<String, Function<ListValue, Value>> call =
                name -> list -> TableLibrary.function(name, args).invoke(list);
        Predicate<TypeValue> scalar = type -> type.base().compareTo(Kind.BINARY) < 0;
        List<Statistic> all = new ArrayList<>(List.of(
                new Statistic("Min", scalar, call.apply("List.Min")),
                new Statistic("Max", scalar, call.apply("List.Max")),
                new Statistic("Average", type -> type.base().compareTo(Kind.NUMBER) <= 0, call.apply("List.Average")),
                new Statistic(
                        "StandardDeviation", type -> type.base() == Kind.NUMBER, call.apply("List.StandardDeviation")),
                new Statistic("Count", type -> true, call.apply("List.Count")),
                new Statistic(
                        "NullCount",
                        type -> true,
                        list -> NumberValue.of(
                                list.values().stream().filter(Value::isNull).count())),
                new Statistic(
                        "DistinctCount",
                        scalar,
                        call.apply("List.Distinct")
                                .andThen(list -> NumberValue.of(list.asList().count())))));
        for (List<Value> extra : TableShapes.tuples(args.has(1) ? args.list(1) : ListValue.of(), 3, 3)) {
            all.add(new Statistic(
                    extra.get(0).asText(),
                    Sequences.test(extra.get(1).asFunction(), type -> type),
                    list -> extra.get(2).asFunction().invoke(list)));
        }
        return all;
    }
}
