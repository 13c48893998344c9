package io.millrace.mashup.value;

import java.util.Collection;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lazy items. A list may also be lazy in its length, and even endless. */
public abstract non-sealed class ListValue extends Value implements Origin.Traced {
    private @Nullable Origin origin;
    private volatile @Nullable RunningTotals totals;

    protected ListValue() {
        super(Kind.LIST);
    }

    /** Takes ownership of the array. */
    public static ListValue of(Lazy... items) {
        return new ArrayItems(items);
    }

    public static ListValue of(Collection<? extends Lazy> items) {
        return new ArrayItems(items.toArray(Lazy[]::new));
    }

    public static ListValue ofTexts(Collection<String> texts) {
        return new ArrayItems(texts.stream().map(TextValue::of).toArray(Lazy[]::new));
    }

    /** A list whose items are cheap functions of their position, and so are not kept. */
    public static ListValue indexed(long count, LongFunction<Lazy> itemAt) {
        return new IndexedItems(count, itemAt);
    }

    /** A list that reads its cursor once, only as far as anyone looks, and keeps what it has read. */
    public static ListValue streamed(Supplier<Cursor<Lazy>> source) {
        return new StreamedItems(source);
    }

    /** A new pass over the unforced items. */
    public Cursor<Lazy> cursor() {
        return new Cursor<>() {
            private long position;

            @Override
            public @Nullable Lazy next() {
                if ((position & 0xFFF) == 0xFFF) {
                    Evaluation.checkpoint();
                }
                return find(position++);
            }
        };
    }

    public abstract long count();

    /** The unforced item at a position that is not negative, or null past the end. */
    public abstract @Nullable Lazy find(long position);

    /** Whether {@link #count} and {@link #find} take constant time and evaluate nothing. */
    public boolean isIndexed() {
        return false;
    }

    /** All the unforced items, in a new list. */
    public final List<Lazy> items() {
        return cursor().toList();
    }

    /** All the items, forced, in a new list. */
    public final List<Value> values() {
        return cursor().map(Lazy::force).toList();
    }

    public final List<String> texts() {
        return cursor().map(item -> item.force().asText()).toList();
    }

    public final RunningTotals runningTotals() {
        RunningTotals known = totals;
        if (known == null) {
            known = new RunningTotals(this);
            totals = known;
        }
        return known;
    }

    /** The {@code &} operator. A chain of them takes linear time. */
    public ListValue concat(ListValue other) {
        return new ConcatenatedItems(this, other);
    }

    @Override
    public final @Nullable Origin origin() {
        return origin;
    }

    @Override
    public final void madeBy(Origin call) {
        origin = call;
    }
}
