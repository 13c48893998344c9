package io.millrace.mashup.value;

import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A list of known length whose items are found by position. */
final class IndexedItems extends ListValue {
    private final long count;
    private final LongFunction<Lazy> itemAt;

    IndexedItems(long count, LongFunction<Lazy> itemAt) {
        this.count = count;
        this.itemAt = itemAt;
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public @Nullable Lazy find(long position) {
        return position < count ? itemAt.apply(position) : null;
    }

    @Override
    public boolean isIndexed() {
        return true;
    }
}
