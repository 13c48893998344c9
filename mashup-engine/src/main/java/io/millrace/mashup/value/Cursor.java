package io.millrace.mashup.value;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One pass over items or rows. Close it, even if it is not read to the end. */
public interface Cursor<T> extends AutoCloseable {
    /** The next element, or null at the end. */
    @Nullable
    T next();

    @Override
    default void close() {}

    static <T> Cursor<T> of(Iterable<? extends T> elements) {
        Iterator<? extends T> iterator = elements.iterator();
        return () -> iterator.hasNext() ? iterator.next() : null;
    }

    /** What to throw when a closed cursor is read, which must never pass for the end of the data. */
    static IllegalStateException readAfterClosing() {
        return new IllegalStateException("a cursor was read after it was closed");
    }

    static <T> Cursor<T> single(T element) {
        return new Cursor<>() {
            private boolean given;

            @Override
            public @Nullable T next() {
                T next = given ? null : element;
                given = true;
                return next;
            }
        };
    }

    /** An element, and each that follows from the one before, until that is null. None is made before it is asked for. */
    static <T> Cursor<T> iterate(T first, Function<T, @Nullable T> following) {
        AtomicReference<T> last = new AtomicReference<>();
        return () -> {
            T before = last.get();
            T next = before == null ? first : following.apply(before);
            last.set(next == null ? before : next);
            return next;
        };
    }

    static <T> Cursor<T> empty() {
        return () -> null;
    }

    /** A cursor that reads from {@code reader} and, when closed, closes this one. */
    default <R> Cursor<R> readThrough(Cursor<R> reader) {
        return new Over<T, R>(this) {
            @Override
            public @Nullable R next() {
                return reader.next();
            }

            @Override
            public void close() {
                try (source) {
                    reader.close();
                }
            }
        };
    }

    /** A cursor that reads another, and closes it. It takes one call for each element, where {@link #readThrough} takes two. */
    abstract class Over<T, R> implements Cursor<R> {
        protected final Cursor<T> source;

        protected Over(Cursor<T> source) {
            this.source = source;
        }

        @Override
        public void close() {
            source.close();
        }
    }

    default <R> Cursor<R> map(Function<? super T, ? extends R> transform) {
        return new Over<T, R>(this) {
            @Override
            public @Nullable R next() {
                T element = source.next();
                return element == null ? null : transform.apply(element);
            }
        };
    }

    default Cursor<T> filter(Predicate<? super T> keep) {
        return new Over<T, T>(this) {
            @Override
            public @Nullable T next() {
                T element = source.next();
                while (element != null && !keep.test(element)) {
                    element = source.next();
                }
                return element;
            }
        };
    }

    default Cursor<T> takeWhile(Predicate<? super T> keep) {
        boolean[] ended = {false};
        return readThrough(() -> {
            T element = ended[0] ? null : next();
            ended[0] = element == null || !keep.test(element);
            return ended[0] ? null : element;
        });
    }

    default Cursor<T> dropWhile(Predicate<? super T> drop) {
        boolean[] started = {false};
        return filter(element -> started[0] = started[0] || !drop.test(element));
    }

    /** At most {@code count} elements. Nothing past them is read. */
    default Cursor<T> limit(long count) {
        long[] taken = {0};
        return readThrough(() -> taken[0]++ < count ? next() : null);
    }

    default Cursor<T> skip(long count) {
        long[] seen = {0};
        return filter(element -> seen[0]++ >= count);
    }

    default <R> Cursor<R> flatMap(Function<? super T, Cursor<R>> expand) {
        return new Over<T, R>(this) {
            private Cursor<R> inner = empty();

            @Override
            public @Nullable R next() {
                while (true) {
                    R element = inner.next();
                    if (element != null) {
                        return element;
                    }
                    closeInner();
                    T group = source.next();
                    if (group == null) {
                        return null;
                    }
                    inner = expand.apply(group);
                }
            }

            private void closeInner() {
                inner.close();
                inner = empty();
            }

            @Override
            public void close() {
                try (source) {
                    closeInner();
                }
            }
        };
    }

    /** These elements, or one other if there are none. */
    default Cursor<T> orElse(T other) {
        boolean[] started = {false};
        return readThrough(() -> {
            T element = next();
            boolean none = element == null && !started[0];
            started[0] = true;
            return none ? other : element;
        });
    }

    /** These elements, and then those of a cursor that is opened only when they have run out. */
    default Cursor<T> then(Supplier<Cursor<T>> rest) {
        List<Supplier<Cursor<T>>> parts = List.of(() -> this::next, rest);
        return readThrough(Cursor.<Supplier<Cursor<T>>>of(parts).flatMap(Supplier::get));
    }

    /** Reads to the end and closes. The action may keep what it is given, for as long as memory lasts. */
    default void forEach(Consumer<? super T> action) {
        try (Cursor<T> self = this) {
            long count = 0;
            for (T element = self.next(); element != null; element = self.next()) {
                Memory.holding(count++, element);
                action.accept(element);
            }
        }
    }

    /** Reads to the end and closes. */
    default List<T> toList() {
        List<T> all = new ArrayList<>();
        forEach(all::add);
        return all;
    }

    /** Reads to the end and closes. */
    default long count() {
        try (Cursor<T> self = this) {
            long count = 0;
            while (self.next() != null) {
                count++;
            }
            return count;
        }
    }

    /** Reads one element and closes. */
    default @Nullable T first() {
        try (Cursor<T> self = this) {
            return self.next();
        }
    }
}
