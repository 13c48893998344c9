package io.millrace.mashup.library.list;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Functions that look for items. Unlike the set operations, they accept comparers written in M. */
final class ListSearch {

    private ListSearch() {}

    static void declare(Library library) {
        library.function(
                "List.Contains(list as list, value as any, optional equationCriteria as any) as logical",
                args -> LogicalValue.of(firstPosition(args.list(0), args.get(1), args.get(2)) >= 0));
        library.function(
                "List.ContainsAny(list as list, values as list, optional equationCriteria as any) as logical",
                args -> LogicalValue.of(any(args.list(1), isIn(args.list(0), args.get(2)))));
        library.function(
                "List.ContainsAll(list as list, values as list, optional equationCriteria as any) as logical",
                args -> LogicalValue.of(
                        !any(args.list(1), isIn(args.list(0), args.get(2)).negate())));
        library.function(
                "List.PositionOf(list as list, value as any, optional occurrence as nullable number, optional equationCriteria as any) as any",
                args -> !args.has(2) || args.number(2) == 0
                        ? NumberValue.of(firstPosition(args.list(0), args.get(1), args.get(3)))
                        : positions(args.list(0), args.get(1), args.get(3), args.get(2)));
        library.function(
                "List.PositionOfAny(list as list, values as list, optional occurrence as nullable number, optional equationCriteria as any) as any",
                args -> {
                    Criteria.Equation equation = Criteria.equation(args.get(3));
                    Predicate<Value> wanted = equation.hashes()
                            ? isIn(args.list(1), args.get(3))
                            : item -> any(args.list(1), value -> equation.same(item, value));
                    return Sequences.positions(() -> ListLibrary.values(args.list(0)), wanted, args.get(2));
                });
        library.function(
                "List.MatchesAny(list as list, condition as function) as logical",
                args -> LogicalValue.of(any(args.list(0), Sequences.test(args.function(1), Value::force))));
        library.function(
                "List.MatchesAll(list as list, condition as function) as logical",
                args -> LogicalValue.of(!any(
                        args.list(0), item -> !args.function(1).invoke(item).holds())));
        library.function(
                "List.AnyTrue(list as list) as logical", args -> LogicalValue.of(any(args.list(0), Value::holds)));
        library.function(
                "List.AllTrue(list as list) as logical",
                args -> LogicalValue.of(!any(args.list(0), item -> !item.holds())));
    }

    private static boolean any(ListValue list, Predicate<Value> test) {
        return ListLibrary.values(list).filter(test).first() != null;
    }

    /** Reads the list only as far as a search needs, and remembers what it has passed. */
    private static Predicate<Value> isIn(ListValue list, Value criteria) {
        Criteria.Equation equation = Criteria.equation(criteria);
        if (!equation.hashes() || ItemIndex.of(list, equation) != null) {
            return value -> firstPosition(list, value, criteria) >= 0;
        }
        Set<ValueKey> passed = new HashSet<>();
        long[] position = {0};
        return value -> {
            ValueKey key = equation.key(value);
            while (!passed.contains(key)) {
                Lazy item = list.find(position[0]++);
                if (item == null) {
                    return false;
                }
                passed.add(equation.key(item.force()));
            }
            return true;
        };
    }

    private static long firstPosition(ListValue list, Value value, Value criteria) {
        ItemIndex index = ItemIndex.holds(value) ? ItemIndex.of(list, Criteria.equation(criteria)) : null;
        return index != null
                ? index.find(list, value)
                : positions(list, value, criteria, Value.NULL).asLong();
    }

    private static Value positions(ListValue list, Value value, Value criteria, Value occurrence) {
        Criteria.Equation equation = Criteria.equation(criteria);
        return Sequences.positions(list::cursor, item -> equation.same(item.force(), value), occurrence);
    }
}
