package io.millrace.mashup.library.list;

import io.millrace.mashup.eval.Operators;
import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.OptionNames;
import io.millrace.mashup.library.number.Precision;
import io.millrace.mashup.plan.SortKey;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Functions that depend on the order of a list's values. */
final class ListOrdering {
    private static final int EXCEL_EXCLUSIVE = 2;
    private static final int SQL_DISCRETE = 3;

    private ListOrdering() {}

    static void declare(Library library) {
        library.function(
                "List.Sort(list as list, optional comparisonCriteria as any) as list",
                args -> ListValue.of(sorted(ListLibrary.values(args.list(0)), Criteria.comparison(args.get(1)))));
        for (boolean largest : new boolean[] {false, true}) {
            String name = largest ? "List.Max" : "List.Min";
            String options = "optional comparisonCriteria as any, optional includeNulls as nullable logical)";
            library.function(
                    name + "(list as list, optional default as any, " + options + " as any",
                    new Library.Totalling(
                            () -> new Totals.Extreme(largest),
                            args -> Objects.requireNonNullElse(extreme(args, largest), args.get(1))));
            library.function(name + "N(list as list, countOrCondition as any, " + options + " as list", args -> {
                Cursor<Value> ranked = Cursor.of(sorted(candidates(args), order(args, largest)));
                return ListValue.of(Sequences.leading(ranked, args.has(1) ? args.get(1) : NumberValue.of(1), v -> v)
                        .toList());
            });
        }
        library.function("List.Median(list as list, optional comparisonCriteria as any) as any", ListOrdering::median);
        library.function(
                "List.Percentile(list as list, percentiles as any, optional options as nullable record) as any",
                ListOrdering::percentiles);
    }

    private static @Nullable Value extreme(Args args, boolean largest) {
        if (args.has(2) || args.has(3)) {
            return Sequences.least(candidates(args), order(args, largest));
        }
        Value found = new Totals.Extreme(largest).of(candidates(args));
        return found.isNull() ? null : found;
    }

    private static Cursor<Value> candidates(Args args) {
        return args.get(3).holds() ? ListLibrary.values(args.list(0)) : ListLibrary.nonNull(args.list(0));
    }

    private static List<SortKey> order(Args args, boolean largestFirst) {
        List<SortKey> order = Criteria.comparison(args.get(2));
        return largestFirst ? Sequences.reverse(order) : order;
    }

    private static List<Value> sorted(Cursor<Value> values, List<SortKey> order) {
        return SortKey.sort(values, value -> value, order);
    }

    private static Value median(Args args) {
        List<Value> values = sorted(ListLibrary.nonNull(args.list(0)), Criteria.comparison(args.get(1)));
        if (values.isEmpty()) {
            return Value.NULL;
        }
        Value lower = values.get((values.size() - 1) / 2);
        boolean averaged = values.size() % 2 == 0
                && Set.of(Kind.NUMBER, Kind.DATETIME, Kind.DURATION, Kind.TIME).contains(lower.kind())
                && values.stream().allMatch(value -> value.kind() == lower.kind());
        return averaged
                ? new Totals.Average(Precision.DOUBLE).of(Cursor.of(List.of(lower, values.get(values.size() / 2))))
                : lower;
    }

    private static Value percentiles(Args args) {
        OptionNames.check(args.options(2), "PercentileMode");
        Value given = args.options(2).getOrNull("PercentileMode");
        int mode = given.isNull() ? 1 : given.asInt();
        if (mode < 1 || mode > 4) {
            throw MError.expression(mode + " is not a member of PercentileMode.Type.", given);
        }
        List<Value> values = sorted(ListLibrary.nonNull(args.list(0)), Criteria.comparison(Value.NULL));
        return args.get(1) instanceof ListValue several
                ? ListTransformation.map(several, fraction -> percentile(values, fraction, mode))
                : percentile(values, args.get(1), mode);
    }

    private static Value percentile(List<Value> values, Value percentile, int mode) {
        double fraction = percentile.asDouble();
        if (!(fraction >= 0 && fraction <= 1)) {
            throw MError.expression("A percentile lies between 0 and 1.", percentile);
        }
        int count = values.size();
        if (count == 0) {
            return Value.NULL;
        }
        if (mode == SQL_DISCRETE) {
            BigDecimal rank = percentile.asNumber().decimalValue().multiply(BigDecimal.valueOf(count));
            return values.get(Math.max(0, rank.setScale(0, RoundingMode.CEILING).intValue() - 1));
        }
        double rank = mode == EXCEL_EXCLUSIVE ? fraction * (count + 1) - 1 : fraction * (count - 1);
        if (rank < 0 || rank > count - 1) {
            throw MError.expression("The list is too short for this exclusive percentile.", percentile);
        }
        Value lower = values.get((int) rank);
        if (rank == (int) rank) {
            return lower;
        }
        Value gap = Operators.apply(BinaryOp.SUBTRACT, values.get((int) rank + 1), lower);
        return Operators.apply(
                BinaryOp.ADD, lower, Operators.apply(BinaryOp.MULTIPLY, gap, NumberValue.of(rank - (int) rank)));
    }
}
