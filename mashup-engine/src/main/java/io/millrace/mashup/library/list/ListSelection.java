package io.millrace.mashup.library.list;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Functions that pick items of a list by position or by condition. */
final class ListSelection {
    private static final String COUNTED = "(list as list, optional countOrCondition as any) as list";
    private static final long ALL = Long.MAX_VALUE;

    private ListSelection() {}

    static void declare(Library library) {
        declareSingleItems(library);
        declareEnds(library);
        library.function(
                "List.Count(list as list) as number",
                args -> NumberValue.of(args.list(0).count()));
        library.function(
                "List.IsEmpty(list as list) as logical",
                args -> LogicalValue.of(args.list(0).cursor().first() == null));
        library.function(
                "List.NonNullCount(list as list) as number",
                args -> NumberValue.of(ListLibrary.nonNull(args.list(0)).count()));
        library.function(
                "List.Select(list as list, selection as function) as list",
                args -> Objects.requireNonNullElseGet(
                        selectedAtOnce(args.list(0), args.function(1)),
                        () -> select(args.list(0), Sequences.test(args.function(1), Lazy::force))));
        library.function(
                "List.RemoveNulls(list as list) as list",
                args -> select(args.list(0), item -> !item.force().isNull()));
        library.function(
                "List.FindText(list as list, text as text) as list",
                args -> select(args.list(0), item -> Sequences.containsText(item.force(), args.text(1))));
        library.function(
                "List.Range(list as list, offset as number, optional count as nullable number) as list",
                args -> ListSlice.of(args.list(0), args.count(1), args.has(2) ? args.count(2) : ALL));
        library.function(
                "List.Alternate(list as list, count as number, optional repeatInterval as nullable number, optional offset as nullable number) as list",
                args -> {
                    long skip = args.count(1);
                    long take = args.has(2) ? args.count(2) : ALL;
                    long offset = args.has(3) ? args.count(3) : 0;
                    return ListValue.streamed(
                            () -> Sequences.alternate(args.list(0).cursor(), offset, skip, take));
                });
        library.function(
                "List.Positions(list as list) as list",
                args -> ListValue.indexed(args.list(0).count(), NumberValue::of));
        library.function(
                "List.Buffer(list as list) as list",
                args -> ListValue.of(args.list(0).cursor().map(Lazy::attempt).toList()));
    }

    private static void declareSingleItems(Library library) {
        library.function(
                "List.First(list as list, optional defaultValue as any) as any",
                args -> orElse(args.list(0).cursor().first(), args.get(1)));
        library.function("List.Last(list as list, optional defaultValue as any) as any", args -> {
            ListValue list = args.list(0);
            boolean direct = list.isIndexed() && list.count() > 0;
            return orElse(direct ? list.find(list.count() - 1) : Sequences.last(list.cursor()), args.get(1));
        });
        library.function(
                "List.Single(list as list) as any",
                args -> Sequences.exactlyOne(args.list(0).cursor()).force());
        library.function(
                "List.SingleOrDefault(list as list, optional default as any) as any",
                args -> orElse(Sequences.atMostOne(args.list(0).cursor()), args.get(1)));
    }

    private static void declareEnds(Library library) {
        library.function(
                "List.FirstN(list as list, countOrCondition as any) as any",
                args -> args.get(1) instanceof FunctionValue
                        ? ListValue.streamed(
                                () -> Sequences.leading(args.list(0).cursor(), args.get(1), Lazy::force))
                        : ListSlice.of(args.list(0), 0, args.count(1)));
        library.function("List.Skip" + COUNTED, ListSelection::skip);
        library.function("List.RemoveFirstN" + COUNTED, ListSelection::skip);
        library.function("List.LastN(list as list, optional countOrCondition as any) as any", args -> {
            ListValue list = args.list(0);
            return list.isIndexed() && !(args.get(1) instanceof FunctionValue)
                    ? ListSlice.of(list, Math.max(0, list.count() - args.count(1)), ALL)
                    : ListValue.of(Sequences.trailing(list.cursor(), args.get(1), Lazy::force)
                            .toList());
        });
        library.function("List.RemoveLastN" + COUNTED, args -> {
            ListValue list = args.list(0);
            return list.isIndexed() && !(args.get(1) instanceof FunctionValue)
                    ? ListSlice.of(list, 0, Math.max(0, list.count() - (args.has(1) ? args.count(1) : 1)))
                    : ListValue.streamed(() -> Sequences.withoutTrailing(list.cursor(), args.get(1), Lazy::force));
        });
    }

    private static Value skip(Args args) {
        return args.get(1) instanceof FunctionValue condition
                ? ListValue.streamed(() -> args.list(0).cursor().dropWhile(Sequences.test(condition, Lazy::force)))
                : ListSlice.of(args.list(0), args.has(1) ? args.count(1) : 1, ALL);
    }

    /** A short list costs less to filter now than to stream. Null if anyone could tell the difference. */
    private static @Nullable ListValue selectedAtOnce(ListValue list, FunctionValue condition) {
        if (!condition.usesOnlyOperators() || !list.isIndexed() || list.count() > ListTransformation.SMALL) {
            return null;
        }
        Lazy[] kept = new Lazy[(int) list.count()];
        int size = 0;
        try {
            for (int i = 0; i < kept.length; i++) {
                if (!(list.find(i) instanceof Value item) || item.kind().mayBeLazy()) {
                    return null;
                } else if (condition.invoke(item).holds()) {
                    kept[size++] = item;
                }
            }
        } catch (MError forWhoeverReadsThatFar) {
            return null;
        }
        return ListValue.of(Arrays.copyOf(kept, size));
    }

    static ListValue select(ListValue list, Predicate<Lazy> keep) {
        return ListValue.streamed(() -> list.cursor().filter(keep));
    }

    private static Value orElse(@Nullable Lazy item, Value otherwise) {
        return item == null ? otherwise : item.force();
    }
}
