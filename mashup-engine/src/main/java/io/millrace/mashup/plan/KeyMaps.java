package io.millrace.mashup.plan;

import io.millrace.mashup.library.text.TextComparer;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Maps whose keys are M values, compared as M's equality or some comparers say. */
public final class KeyMaps {
    private KeyMaps() {}

    /**
     * A new map. Its order of iteration means nothing.
     *
     * @param comparers by position in the key; a position without one uses the default equality
     */
    public static <T> Map<ValueKey, T> create(int width, Map<Integer, FunctionValue> comparers) {
        if (comparers.isEmpty()) {
            return new HashMap<>();
        }
        return new TreeMap<>((a, b) -> {
            int order = 0;
            for (int i = 0; i < width && order == 0; i++) {
                FunctionValue comparer = comparers.get(i);
                order = comparer == null ? Ordering.compare(a.get(i), b.get(i)) : compare(comparer, a.get(i), b.get(i));
            }
            return order;
        });
    }

    /** Calls a comparer, which must give a number. */
    public static int compare(FunctionValue comparer, Value a, Value b) {
        return (int) Math.signum(TextComparer.apply(comparer, a, b).asDouble());
    }
}
