package io.millrace.mashup.library.list;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Library;
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Memory;
import io.millrace.mashup.value.Thunk;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions that compute a list, or one value, from the items of lists. */
final class ListTransformation {
    /** Up to this size it is cheaper to make every lazy item at once than to stream them. */
    static final int SMALL = 64;

    private static final int FEW_PARTS = 4;

    private ListTransformation() {}

    static void declare(Library library) {
        library.function("List.Transform(list as list, transform as function) as list", args -> {
            FunctionValue transform = args.function(1);
            return map(args.list(0), item -> transform.invoke(item));
        });
        library.function(
                "List.TransformMany(list as list, collectionTransform as function, resultTransform as function) as list",
                args -> ListValue.streamed(() -> ListLibrary.values(args.list(0))
                        .flatMap(outer -> args.function(1)
                                .invoke(outer)
                                .asList()
                                .cursor()
                                .map(inner -> Lazy.of(() -> args.function(2).invoke(outer, inner.force()))))));
        library.function(
                "List.Accumulate(list as list, seed as any, accumulator as function) as any",
                ListTransformation::accumulate);
        library.function(
                "List.ReplaceValue(list as list, oldValue as any, newValue as any, replacer as function) as list",
                args -> map(
                        args.list(0),
                        item -> ReplaceValues.replaced(args.function(3), item, args.get(1), args.get(2))));
        library.function("List.Combine(lists as list) as list", args -> combine(args.list(0)));
        library.function(
                "List.Zip(lists as list) as list",
                args -> ListValue.streamed(
                        () -> Sequences.zip(ListLibrary.lists(args.list(0))).map(ListValue::of)));
        library.function(
                "List.Reverse(list as list) as list",
                args -> ListValue.of(Sequences.reversed(args.list(0).cursor()).toList()));
        library.function("List.Repeat(list as list, count as number) as list", args -> {
            List<Lazy> items = args.list(0).items();
            return ListValue.indexed(
                    Math.multiplyExact(args.count(1), items.size()), at -> items.get((int) (at % items.size())));
        });
        library.function(
                "List.Split(list as list, pageSize as number) as list",
                args -> ListValue.streamed(() ->
                        Sequences.pages(args.list(0)::cursor, args.count(1)).map(ListValue::of)));
        library.function(
                "List.InsertRange(list as list, index as number, values as list) as list",
                args -> splice(args, 0, args.list(2)));
        library.function(
                "List.RemoveRange(list as list, index as number, optional count as nullable number) as list",
                args -> splice(args, args.has(2) ? args.count(2) : 1, ListValue.of()));
        library.function(
                "List.ReplaceRange(list as list, index as number, count as number, replaceWith as list) as list",
                args -> splice(args, args.count(2), args.list(3)));
    }

    /** Each item is computed when it is needed, and an error stays in its item. */
    static ListValue map(ListValue list, UnaryOperator<Value> transform) {
        if (list.isIndexed() && list.count() <= SMALL) {
            Lazy[] items = new Lazy[(int) list.count()];
            for (int i = 0; i < items.length; i++) {
                items[i] = new Transformed(Objects.requireNonNull(list.find(i)), transform);
            }
            return ListValue.of(items);
        }
        return ListValue.streamed(() -> list.cursor().map(item -> new Transformed(item, transform)));
    }

    private static final class Transformed extends Thunk {
        private final UnaryOperator<Value> transform;
        private @Nullable Lazy item;

        Transformed(Lazy item, UnaryOperator<Value> transform) {
            this.item = item;
            this.transform = transform;
        }

        @Override
        protected @Nullable Value compute() {
            Lazy given = item;
            return given == null ? null : transform.apply(Lazy.forced(given));
        }

        @Override
        protected void release() {
            item = null;
        }
    }

    private static Value accumulate(Args args) {
        FunctionValue accumulator = args.function(2);
        Value state = args.get(1);
        try (Cursor<Lazy> items = args.list(0).cursor()) {
            long count = 0;
            for (Lazy item = items.next(); item != null; item = items.next()) {
                Memory.holding(count++, state);
                state = accumulator.invoke(state, Lazy.forced(item));
            }
        }
        return state;
    }

    /** A few lists are joined as {@code &} joins them, so that growing a list in a loop takes linear time. */
    private static Value combine(ListValue lists) {
        if (lists.isIndexed() && lists.count() <= FEW_PARTS) {
            List<Lazy> parts = lists.cursor().map(Lazy::attempt).toList();
            if (parts.stream().allMatch(part -> part instanceof ListValue list && !list.isAnnotated())) {
                return parts.stream()
                        .map(ListValue.class::cast)
                        .reduce(ListValue::concat)
                        .orElseGet(ListValue::of);
            }
        }
        return ListValue.streamed(
                () -> ListLibrary.values(lists).flatMap(list -> list.asList().cursor()));
    }

    private static Value splice(Args args, long count, ListValue inserted) {
        ListValue list = args.list(0);
        long index = args.count(1);
        Supplier<Cursor<Lazy>> items = () -> Sequences.splice(list.cursor(), index, count, inserted::cursor);
        return list.isIndexed() && inserted.isIndexed()
                ? ListValue.of(items.get().toList())
                : ListValue.streamed(items);
    }
}
