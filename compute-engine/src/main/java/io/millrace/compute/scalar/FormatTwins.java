package io.millrace.compute.scalar;

import static java.util.Objects.requireNonNull;

import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.Op;
import io.millrace.mashup.culture.Culture;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** The functions that write dates and numbers as text, and read them from it. */
final class FormatTwins {
    private static final Pattern ZERO_PADDED = Pattern.compile("(0{1,15})|[dD]([1-9])");

    private FormatTwins() {}

    static void declare(Map<String, Invocation.Twin> twins) {
        twins.put("Date.ToText", call -> written(call, call.typed(0, ColumnType.DATE)));
        twins.put("DateTime.ToText", call -> written(call, call.typed(0, ColumnType.DATETIME)));
        twins.put("Date.MonthName", call -> written(call, call.typed(0, ColumnType.DATE, ColumnType.DATETIME)));
        twins.put("Date.DayOfWeekName", call -> written(call, call.typed(0, ColumnType.DATE, ColumnType.DATETIME)));
        twins.put("Number.ToText", FormatTwins::numberToText);
        twins.put("Number.FromText", call -> call.casts(1).toNumber(call.text(0)));
        twins.put("Date.FromText", call -> call.casts(1).convert(call.text(0), ColumnType.DATE));
        twins.put("DateTime.FromText", call -> call.casts(1).convert(call.text(0), ColumnType.DATETIME));
    }

    private static Scalar written(Invocation call, Scalar moment) {
        Context context = call.translator().context();
        List<Value> options = IntStream.range(1, call.call().arguments().size())
                .mapToObj(call::constant)
                .toList();
        FunctionValue function = requireNonNull(
                        Plugins.installed().library().bind(call.call().function(), context))
                .asFunction();
        UnaryOperator<Value> inM = value -> function.invoke(
                Stream.concat(Stream.of(value), options.stream()).toArray(Value[]::new));
        Stream<Culture> named = options.stream()
                .map(option ->
                        option instanceof RecordValue record ? Lazy.attempt(() -> record.getOrNull("Culture")) : option)
                .flatMap(option -> Invocation.cultureNamed(option).stream());
        return Stream.concat(named, Stream.of(context.culture()))
                .flatMap(culture -> new DateWriter(call.scalars(), culture).write(moment, inM).stream())
                .findFirst()
                .orElseThrow(() -> call.refusal("in this format"));
    }

    private static Scalar numberToText(Invocation call) {
        if (call.constant(1).isNull()) {
            return call.casts(2).convert(call.number(0), ColumnType.TEXT);
        }
        call.noneFrom(2);
        Matcher format = ZERO_PADDED.matcher(call.constant(1) instanceof TextValue text ? text.text() : "");
        if (!format.matches()) {
            throw call.refusal("in this format");
        }
        Expressions sql = call.sql();
        Scalar whole = NumberTwins.asWhole(call, call.number(0));
        RexNode digits = sql.call(Op.DIGITS, ColumnType.TEXT, whole.value());
        int width = format.group(1) == null
                ? Integer.parseInt(format.group(2))
                : format.group(1).length();
        Scalar result = call.scalars()
                .strict(
                        ColumnType.TEXT,
                        sql.call(Op.CONCAT, ColumnType.TEXT, TextTwins.padding(sql, digits, width, "0"), digits),
                        whole);
        return call.scalars().failingIf(result, sql.less(whole.value(), sql.whole(0)));
    }
}
