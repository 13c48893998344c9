package io.millrace.mashup.library.list;

import io.millrace.mashup.library.text.TextComparer;
import io.millrace.mashup.plan.RowEquation;
import io.millrace.mashup.plan.SortKey;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.value.Equality;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the equation and comparison criteria that list and table functions take. */
public final class Criteria {
    private Criteria() {}

    /** What makes two items of a list the same. */
    public record Equation(
            @Nullable FunctionValue selector, @Nullable FunctionValue comparer) {
        /** Whether items have a {@link #key}, which they lack under a comparer written in M. */
        public boolean hashes() {
            return comparer == null || TextComparer.builtIn(comparer) != null;
        }

        /** Equal for items that are the same. */
        public ValueKey key(Value item) {
            Value selected = selector == null ? item : selector.invoke(item);
            TextComparer builtIn = comparer == null ? null : TextComparer.builtIn(comparer);
            return new ValueKey(builtIn == null ? selected : builtIn.key(selected));
        }

        /** Also takes a comparer that gives true or false. */
        public boolean same(Value a, Value b) {
            Value x = selector == null ? a : selector.invoke(a);
            Value y = selector == null ? b : selector.invoke(b);
            if (comparer == null) {
                return Equality.sameKey(x, y);
            }
            Value outcome = TextComparer.apply(comparer, x, y);
            return outcome instanceof NumberValue order ? order.doubleValue() == 0 : outcome.holds();
        }
    }

    /** For lists: null, a key selector, a comparer, or a list of a selector and a comparer. */
    public static Equation equation(Value criteria) {
        if (criteria.isNull()) {
            return new Equation(null, null);
        }
        if (criteria instanceof FunctionValue function) {
            return isComparer(function) ? new Equation(null, function) : new Equation(function, null);
        }
        if (criteria instanceof ListValue list && list.count() == 2) {
            List<Value> parts = list.values();
            return new Equation(parts.get(0).asFunction(), parts.get(1).asFunction());
        }
        throw invalid("equation", criteria);
    }

    /** For tables: null, a selector, a comparer of the library, a column, {column, comparer}, or a list of those two. */
    public static RowEquation rowEquation(Value criteria) {
        if (criteria.isNull()) {
            return new RowEquation(null, null, Map.of());
        }
        if (criteria instanceof FunctionValue function) {
            if (isComparer(function) && function instanceof Closure) {
                throw invalid("equation", criteria).advise("Name the columns, or give a function of one row.");
            }
            return isComparer(function)
                    ? new RowEquation(null, null, Map.of(RowEquation.EVERY_COLUMN, function))
                    : new RowEquation(null, function, Map.of());
        }
        List<String> columns = new ArrayList<>();
        Map<Integer, FunctionValue> comparers = new HashMap<>();
        for (Value criterion : several(criteria)) {
            List<Value> parts = criterion instanceof ListValue list ? list.values() : List.of(criterion);
            if (parts.isEmpty() || parts.size() > 2) {
                throw invalid("equation", criterion);
            }
            if (parts.size() == 2) {
                comparers.put(columns.size(), parts.get(1).asFunction());
            }
            if (parts.get(0) instanceof FunctionValue selector && columns.isEmpty()) {
                return new RowEquation(null, selector, comparers);
            }
            columns.add(parts.get(0).asText());
        }
        return new RowEquation(columns, null, comparers);
    }

    /** Null, an order, a column, a selector, a comparer, a pair such as {column, order}, or a list of those. */
    public static List<SortKey> comparison(Value criteria) {
        return several(criteria).stream().map(Criteria::sortKey).toList();
    }

    /** A pair whose second part is an order or a comparer is one criterion; any other list is several. */
    private static List<Value> several(Value criteria) {
        if (!(criteria instanceof ListValue list)) {
            return List.of(criteria);
        }
        List<Value> parts = list.values();
        boolean pair = parts.size() == 2
                && !(parts.get(0) instanceof ListValue)
                && (parts.get(1) instanceof NumberValue || (parts.get(1) instanceof FunctionValue f && isComparer(f)));
        return pair ? List.of(criteria) : parts;
    }

    private static SortKey sortKey(Value criterion) {
        String column = null;
        FunctionValue selector = null;
        FunctionValue comparer = null;
        boolean descending = false;
        for (Value part : criterion instanceof ListValue list ? list.values() : List.of(criterion)) {
            if (part instanceof TextValue name && column == null) {
                column = name.text();
            } else if (part instanceof FunctionValue function) {
                if (isComparer(function)) {
                    comparer = function;
                } else {
                    selector = function;
                }
            } else if (part instanceof NumberValue order
                    && (criterion instanceof ListValue || order.doubleValue() == 0 || order.doubleValue() == 1)) {
                descending = order.doubleValue() != 0;
            } else if (!part.isNull()) {
                throw invalid("comparison", part);
            }
        }
        return new SortKey(column, selector, comparer, descending);
    }

    private static boolean isComparer(FunctionValue function) {
        return function.requiredParameterCount() == 2;
    }

    private static MError invalid(String what, Value criteria) {
        return MError.expression("The " + what + " criteria are invalid: found " + Literals.describe(criteria) + ".");
    }
}
