package io.millrace.mashup.library.list;

import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Where each plain value first stands in a list that is searched again and again, as for each row of a table. It reads
 * no further than a search without it would, and lasts as long as the list.
 */
final class ItemIndex {
    private static final int WORTH_INDEXING = 32;
    private static final int SEARCHES_BEFORE_INDEXING = 4;
    private static final Map<ListValue, ItemIndex> INDEXES = Collections.synchronizedMap(new WeakHashMap<>());

    private final Criteria.Equation equation;
    private final AtomicInteger searches = new AtomicInteger();
    private final Map<ValueKey, Long> firstPositions = new ConcurrentHashMap<>();
    private final AtomicLong passed = new AtomicLong();

    private ItemIndex(Criteria.Equation equation) {
        this.equation = equation;
    }

    /** Counts a search. Null while the list is short or seldom searched, and for any criteria but its first. */
    static @Nullable ItemIndex of(ListValue list, Criteria.Equation equation) {
        if (equation.selector() != null || !equation.hashes() || (list.isIndexed() && list.count() < WORTH_INDEXING)) {
            return null;
        }
        ItemIndex index = INDEXES.computeIfAbsent(list, unused -> new ItemIndex(equation));
        boolean often = index.searches.get() > SEARCHES_BEFORE_INDEXING
                || index.searches.incrementAndGet() > SEARCHES_BEFORE_INDEXING;
        return often && index.equation.equals(equation) ? index : null;
    }

    static boolean holds(Value value) {
        return value.kind().compareTo(Kind.BINARY) < 0;
    }

    /** The first position of a value that this {@link #holds}, or -1. */
    long find(ListValue list, Value value) {
        ValueKey key = equation.key(value);
        for (long at = passed.get(); !firstPositions.containsKey(key); at++) {
            Lazy item = list.find(at);
            if (item == null) {
                return -1;
            }
            Value found = item.force();
            if (holds(found)) {
                firstPositions.merge(equation.key(found), at, Math::min);
            }
            passed.accumulateAndGet(at + 1, Math::max);
        }
        return firstPositions.getOrDefault(key, -1L);
    }
}
