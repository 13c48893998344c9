package io.millrace.mashup.value;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A list in an array. Lists made by appending share the array: each sees a prefix of it, and the longest may grow in
 * place. So {@code state & {item}} takes constant time.
 */
final class ArrayItems extends ListValue {
    private static final int ALWAYS_COPY = 32;

    private final Lazy[] items;
    private final int size;
    private final @Nullable AtomicInteger used;

    ArrayItems(Lazy[] items) {
        this(items, items.length, null);
    }

    private ArrayItems(Lazy[] items, int size, @Nullable AtomicInteger used) {
        this.size = size;
        this.items = items;
        this.used = used;
    }

    @Override
    public @Nullable Lazy find(long position) {
        return position < size ? items[(int) position] : null;
    }

    @Override
    public long count() {
        return size;
    }

    @Override
    public boolean isIndexed() {
        return true;
    }

    @Override
    public ListValue concat(ListValue other) {

        if (!other.isIndexed() || other.count() > Math.max(size, ALWAYS_COPY)) {
            return size == 0 && !other.isAnnotated() ? other : super.concat(other);
        }
        int total = size + (int) other.count();
        boolean inPlace = used != null && total <= items.length && used.compareAndSet(size, total);
        Lazy[] target = inPlace ? items : Arrays.copyOf(items, total + total / 2, Lazy[].class);
        for (int i = size; i < total; i++) {
            target[i] = Objects.requireNonNull(other.find(i - size));
        }
        return new ArrayItems(target, total, inPlace ? used : new AtomicInteger(total));
    }
}
