package io.millrace.mashup.library.table;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.OptionNames;
import io.millrace.mashup.plan.KeyMaps;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Functions that change every column's name. */
final class ColumnNaming {
    private ColumnNaming() {}

    static void declare(Library library) {
        library.function(
                "Table.PrefixColumns(table as table, prefix as text) as table",
                args -> renamed(args.table(0), () -> name -> args.text(1) + "." + name));
        library.function(
                "Table.TransformColumnNames(table as table, nameGenerator as function, optional options as nullable record) as table",
                ColumnNaming::transform);
        library.function(
                "Table.DemoteHeaders(table as table) as table",
                args -> new DerivedTable(args.table(0), columns -> Columns.numbered(columns.size()), self -> {
                    Lazy[] header = self.input().columns().names().list().stream()
                            .map(TextValue::of)
                            .toArray(Lazy[]::new);
                    return Cursor.<Lazy[]>of(List.<Lazy[]>of(header)).then(self.input()::rows);
                }));
    }

    private static Value renamed(TableValue table, Supplier<UnaryOperator<String>> naming) {
        return new Reshape(table, columns -> {
            UnaryOperator<String> rename = naming.get();
            return Reshape.all(columns).stream()
                    .map(pick -> new Reshape.Pick(rename.apply(pick.name()), pick.source(), pick.type()))
                    .toList();
        });
    }

    /** Names that would collide get a number, for which long ones make room. */
    private static Value transform(Args args) {
        RecordValue options = args.options(2);
        OptionNames.check(options, "MaxLength", "Comparer");
        Value limit = options.getOrNull("MaxLength");
        long longest = limit.isNull() ? Long.MAX_VALUE : Args.count(limit);
        Value comparer = options.getOrNull("Comparer");
        return renamed(args.table(0), () -> {
            Map<ValueKey, Boolean> taken =
                    KeyMaps.create(1, comparer.isNull() ? Map.of() : Map.of(0, comparer.asFunction()));
            return old -> {
                String wanted = args.function(1).invoke(TextValue.of(old)).asText();
                for (int repeat = 0; ; repeat++) {
                    String suffix = repeat == 0 ? "" : Integer.toString(repeat);
                    long room = Math.max(0, longest - suffix.length());
                    String name = wanted.substring(0, (int) Math.min(wanted.length(), room)) + suffix;
                    if (taken.put(new ValueKey(TextValue.of(name)), true) == null) {
                        return name;
                    }
                }
            };
        });
    }
}
