package io.millrace.mashup.library.list;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Functions that treat lists as sets or bags. All of them hash, so they take only the library's comparers. */
final class ListSets {
    private ListSets() {}

    static void declare(Library library) {
        library.function("List.Distinct(list as list, optional equationCriteria as any) as list", args -> {
            Criteria.Equation equation = hashing(args.get(1));
            return ListValue.streamed(() -> {
                Set<ValueKey> seen = new HashSet<>();
                return args.list(0).cursor().filter(item -> seen.add(equation.key(item.force())));
            });
        });
        library.function("List.IsDistinct(list as list, optional equationCriteria as any) as logical", args -> {
            Set<ValueKey> seen = new HashSet<>();
            return LogicalValue.of(keys(args.list(0), hashing(args.get(1)))
                            .filter(key -> !seen.add(key))
                            .first()
                    == null);
        });
        library.function("List.RemoveItems(list1 as list, list2 as list) as list", args -> remove(args, Value.NULL));
        library.function(
                "List.RemoveMatchingItems(list1 as list, list2 as list, optional equationCriteria as any) as list",
                args -> remove(args, args.get(2)));
        library.function(
                "List.ReplaceMatchingItems(list as list, replacements as list, optional equationCriteria as any) as list",
                ListSets::replace);
        library.function(
                "List.Difference(list1 as list, list2 as list, optional equationCriteria as any) as list",
                args -> matched(args.list(0), args.list(1), hashing(args.get(2)), false));
        library.function("List.Intersect(lists as list, optional equationCriteria as any) as list", args -> {
            Criteria.Equation equation = hashing(args.get(1));
            return ListLibrary.lists(args.list(0)).stream()
                    .reduce((common, next) ->
                            ListValue.of(matched(common, next, equation, true).items()))
                    .orElseGet(ListValue::of);
        });
        library.function("List.Union(lists as list, optional equationCriteria as any) as list", ListSets::union);
        library.function(
                "List.Modes(list as list, optional equationCriteria as any) as list",
                args -> ListValue.of(modes(args)));
        library.function("List.Mode(list as list, optional equationCriteria as any) as any", args -> {
            List<Value> modes = modes(args);
            if (modes.isEmpty()) {
                throw Sequences.tooFew();
            }
            return modes.get(modes.size() - 1);
        });
    }

    private static Criteria.Equation hashing(Value criteria) {
        Criteria.Equation equation = Criteria.equation(criteria);
        if (!equation.hashes()) {
            throw MError.expression("A custom comparer cannot be used in this context.")
                    .advise("Give a function of one item, or one of the Comparer functions.");
        }
        return equation;
    }

    private static Cursor<ValueKey> keys(ListValue list, Criteria.Equation equation) {
        return list.cursor().map(item -> equation.key(item.force()));
    }

    private static Value remove(Args args, Value criteria) {
        Criteria.Equation equation = hashing(criteria);
        Set<ValueKey> unwanted = new HashSet<>(keys(args.list(1), equation).toList());
        return ListSelection.select(args.list(0), item -> !unwanted.contains(equation.key(item.force())));
    }

    private static Value replace(Args args) {
        Criteria.Equation equation = hashing(args.get(2));
        Map<ValueKey, Value> replacements = new HashMap<>();
        for (List<Value> pair : TableShapes.tuples(args.list(1), 2, 2)) {
            replacements.putIfAbsent(equation.key(pair.get(0)), pair.get(1));
        }
        return ListTransformation.map(args.list(0), item -> replacements.getOrDefault(equation.key(item), item));
    }

    /** The items that have, or lack, a partner in another list, where each partner serves once. */
    private static ListValue matched(ListValue list, ListValue others, Criteria.Equation equation, boolean wanted) {
        return ListValue.streamed(() -> {
            Map<ValueKey, Integer> partners = new HashMap<>();
            keys(others, equation).forEach(key -> partners.merge(key, 1, Integer::sum));
            return list.cursor()
                    .filter(item -> (partners.merge(equation.key(item.force()), -1, Integer::sum) >= 0) == wanted);
        });
    }

    /** Each item as often as the list that has most of it. */
    private static Value union(Args args) {
        Criteria.Equation equation = hashing(args.get(1));
        Map<ValueKey, Integer> taken = new HashMap<>();
        List<Value> union = new ArrayList<>();
        for (ListValue list : ListLibrary.lists(args.list(0))) {
            Map<ValueKey, Integer> here = new HashMap<>();
            for (Value item : list.values()) {
                ValueKey key = equation.key(item);
                int count = here.merge(key, 1, Integer::sum);
                if (count > taken.getOrDefault(key, 0)) {
                    taken.put(key, count);
                    union.add(item);
                }
            }
        }
        return ListValue.of(union);
    }

    private static List<Value> modes(Args args) {
        Criteria.Equation equation = hashing(args.get(1));
        Map<ValueKey, List<Value>> groups = new LinkedHashMap<>();
        ListLibrary.values(args.list(0))
                .forEach(item -> groups.computeIfAbsent(equation.key(item), key -> new ArrayList<>(1))
                        .add(item));
        int most = groups.values().stream().mapToInt(List::size).max().orElse(0);
        return groups.values().stream()
                .filter(group -> group.size() == most)
                .map(group -> group.get(0))
                .toList();
    }
}
