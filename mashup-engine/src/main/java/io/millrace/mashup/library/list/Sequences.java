package io.millrace.mashup.library.list;

import io.millrace.mashup.library.Args;
import io.millrace.mashup.library.Occurrence;
import io.millrace.mashup.plan.SortKey;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.NumberValue;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What lists and tables have in common: operations on a pass over items or rows. */
public final class Sequences {
    private Sequences() {}

    /** A condition of M as a test of elements. */
    public static <T> Predicate<T> test(FunctionValue condition, Function<T, Value> asValue) {
        return element -> condition.invoke(asValue.apply(element)).holds();
    }

    /** The leading elements, by count or for as long as a condition holds. */
    public static <T> Cursor<T> leading(Cursor<T> elements, Value countOrCondition, Function<T, Value> asValue) {
        return countOrCondition instanceof FunctionValue condition
                ? elements.takeWhile(test(condition, asValue))
                : elements.limit(Args.count(countOrCondition));
    }

    /** The trailing elements, by count or for as long as a condition holds from the end. */
    public static <T> Cursor<T> trailing(Cursor<T> elements, Value countOrCondition, Function<T, Value> asValue) {
        if (countOrCondition instanceof FunctionValue condition) {
            List<T> all = elements.toList();
            return Cursor.of(all.subList(trailStart(all, test(condition, asValue)), all.size()));
        }
        long count = Args.count(countOrCondition);
        Deque<T> window = new ArrayDeque<>();
        elements.forEach(element -> {
            window.add(element);
            if (window.size() > count) {
                window.remove();
            }
        });
        return Cursor.of(window);
    }

    /** All but the {@link #trailing} elements. Null stands for one. */
    public static <T> Cursor<T> withoutTrailing(
            Cursor<T> elements, Value countOrCondition, Function<T, Value> asValue) {
        if (countOrCondition instanceof FunctionValue condition) {
            List<T> all = elements.toList();
            return Cursor.of(all.subList(0, trailStart(all, test(condition, asValue))));
        }
        long count = countOrCondition.isNull() ? 1 : Args.count(countOrCondition);
        Deque<T> window = new ArrayDeque<>();
        return elements.readThrough(() -> {
            while (window.size() <= count) {
                T element = elements.next();
                if (element == null) {
                    return null;
                }
                window.add(element);
            }
            return window.remove();
        });
    }

    private static <T> int trailStart(List<T> all, Predicate<T> belongs) {
        int start = all.size();
        while (start > 0 && belongs.test(all.get(start - 1))) {
            start--;
        }
        return start;
    }

    /** Keeps {@code offset} elements, and then by turns skips and takes some. */
    public static <T> Cursor<T> alternate(Cursor<T> elements, long offset, long skip, long take) {
        long[] position = {-offset};
        long period = Math.max(1, skip + Math.min(take, Long.MAX_VALUE - skip));
        return elements.filter(element -> {
            long at = position[0]++;
            return at < 0 || (take > 0 && at % period >= skip);
        });
    }

    /** Puts other elements in place of some. It is an error if there are fewer than {@code offset + count}. */
    public static <T> Cursor<T> splice(Cursor<T> elements, long offset, long count, Supplier<Cursor<T>> inserted) {
        long[] seen = {0};
        Cursor<T> counted = () -> {
            T element = elements.next();
            seen[0] += element == null ? 0 : 1;
            return element;
        };
        return elements.readThrough(counted.limit(offset)
                .then(() -> {
                    counted.limit(count).count();
                    if (seen[0] - offset < count) {
                        throw MError.expression("The range of " + count + " from position " + offset
                                + " does not fit: there are only " + seen[0] + " elements.");
                    }
                    return inserted.get();
                })
                .then(() -> counted));
    }

    public static <T> Cursor<T> reversed(Cursor<T> elements) {
        List<T> all = elements.toList();
        Collections.reverse(all);
        return Cursor.of(all);
    }

    public static <T> Cursor<T> repeat(Supplier<Cursor<T>> pass, long times) {
        return ListValue.indexed(times, round -> Value.NULL).cursor().flatMap(round -> pass.get());
    }

    public static <T> Cursor<List<T>> pages(Supplier<Cursor<T>> pass, long size) {
        if (size < 1) {
            throw MError.expression("A page needs at least one element.", NumberValue.of(size));
        }
        Cursor<T> elements = pass.get();
        Cursor<T> unclosed = elements::next;
        return elements.readThrough(() -> {
            List<T> page = unclosed.limit(size).toList();
            return page.isEmpty() ? null : page;
        });
    }

    /** One element of each list at a time, with null for the lists that have ended. */
    public static Cursor<Lazy[]> zip(List<ListValue> lists) {
        long[] position = {0};
        return () -> {
            Lazy[] row = new Lazy[lists.size()];
            boolean any = false;
            for (int i = 0; i < row.length; i++) {
                Lazy item = lists.get(i).find(position[0]);
                any |= item != null;
                row[i] = item == null ? Value.NULL : item;
            }
            position[0]++;
            return any ? row : null;
        };
    }

    /** The first or last position of a match, or -1; or a list of all of them. */
    public static <T> Value positions(Supplier<Cursor<T>> pass, Predicate<T> matches, Value occurrence) {
        Occurrence which = Occurrence.of(occurrence);
        long[] position = {-1};
        Cursor<Value> found = pass.get()
                .filter(element -> {
                    position[0]++;
                    return matches.test(element);
                })
                .map(element -> NumberValue.of(position[0]));
        if (which == Occurrence.ALL) {
            return ListValue.of(found.toList());
        }
        return Objects.requireNonNullElse(which == Occurrence.FIRST ? found.first() : last(found), NumberValue.of(-1));
    }

    public static <T> @Nullable T last(Cursor<T> elements) {
        AtomicReference<T> last = new AtomicReference<>();
        elements.forEach(last::setPlain);
        return last.getPlain();
    }

    /** The only element, or null if there is none. */
    public static <T> @Nullable T atMostOne(Cursor<T> elements) {
        List<T> found = elements.limit(2).toList();
        if (found.size() > 1) {
            throw MError.expression("There were too many elements in the enumeration to complete the operation.")
                    .advise("Only one was expected.");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    public static <T> T exactlyOne(Cursor<T> elements) {
        T only = atMostOne(elements);
        if (only == null) {
            throw tooFew();
        }
        return only;
    }

    static MError tooFew() {
        return MError.expression("There weren't enough elements in the enumeration to complete the operation.");
    }

    /** The element that comes first in an order, or null if there is none. */
    public static @Nullable Value least(Cursor<? extends Value> elements, List<SortKey> order) {
        return least(elements, order, false);
    }

    /** @param lastOfEquals whether the last of several that are least is taken, and not the first */
    public static @Nullable Value least(Cursor<? extends Value> elements, List<SortKey> order, boolean lastOfEquals) {
        try (elements) {
            Value best = elements.next();
            if (best == null) {
                return null;
            }
            Value[] bestKeys = keys(best, order);
            for (Value element = elements.next(); element != null; element = elements.next()) {
                Value[] keys = keys(element, order);
                if (compare(keys, bestKeys, order) < (lastOfEquals ? 1 : 0)) {
                    best = element;
                    bestKeys = keys;
                }
            }
            return best;
        }
    }

    public static Value[] keys(Value element, List<SortKey> order) {
        Value[] keys = new Value[order.size()];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = order.get(i).of(element);
        }
        return keys;
    }

    /** Compares two results of {@link #keys}. */
    public static int compare(Value[] a, Value[] b, List<SortKey> order) {
        int outcome = 0;
        for (int i = 0; i < a.length && outcome == 0; i++) {
            outcome = order.get(i).compare(a[i], b[i]);
        }
        return outcome;
    }

    public static List<SortKey> reverse(List<SortKey> order) {
        return order.stream()
                .map(key -> new SortKey(key.column(), key.selector(), key.comparer(), !key.descending()))
                .toList();
    }

    /** Whether a text, or any text inside a list or record, contains another. */
    public static boolean containsText(Value value, String sought) {
        if (value instanceof TextValue text) {
            return text.text().contains(sought);
        }
        Cursor<Lazy> parts = value instanceof ListValue list
                ? list.cursor()
                : value instanceof RecordValue record ? Cursor.of(record.toMap().values()) : Cursor.empty();
        return parts.filter(part -> containsText(part.force(), sought)).first() != null;
    }
}
