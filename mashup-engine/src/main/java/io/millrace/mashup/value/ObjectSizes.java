package io.millrace.mashup.value;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.RandomAccess;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that values take, without evaluating any. It counts each object once. */
final class ObjectSizes {
    private static final int HEADER_BYTES = 16;
    private static final int REFERENCE_BYTES = 4;
    private static final int DEEPEST = 12;
    private static final int MOST_OBJECTS = 400;
    private static final int MOST_ITEMS = 16;

    /** Beyond these packages lie the library and the engines, which no one evaluation holds. */
    private static final Set<String> FOLLOWED = Set.of("io.millrace.mashup.value", "io.millrace.mashup.eval");

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> part = type;
                    part != null && FOLLOWED.contains(part.getPackageName());
                    part = part.getSuperclass()) {
                Arrays.stream(part.getDeclaredFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
                        .forEach(fields::add);
            }
            return fields;
        }
    };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private int limit;

    /** The bytes that an object adds to those that were measured before it. */
    long added(@Nullable Object object) {
        limit = seen.size() + MOST_OBJECTS;
        return size(object, 0);
    }

    private long size(@Nullable Object object, int depth) {
        if (object == null
                || depth > DEEPEST
                || seen.size() >= limit
                || object instanceof Thread
                || !seen.add(object)) {
            return 0;
        }
        if (object instanceof String text) {
            return 2L * HEADER_BYTES + text.length();
        }
        if (object instanceof byte[] bytes) {
            return HEADER_BYTES + bytes.length;
        }
        if (object instanceof Object[] items) {
            return sizeOfItems(Arrays.asList(items), depth);
        }
        if (object instanceof List<?> items && object instanceof RandomAccess) {
            return sizeOfItems(items, depth);
        }
        long size = HEADER_BYTES;
        for (Field field : FIELDS.get(object.getClass())) {
            size += REFERENCE_BYTES + (field.getType().isPrimitive() ? 0 : size(read(field, object), depth + 1));
        }
        return size;
    }

    /** Of many items, a few stand for all. */
    private long sizeOfItems(List<?> items, int depth) {
        int step = 1 + items.size() / MOST_ITEMS;
        long size = HEADER_BYTES;
        try {
            for (int i = 0; i < items.size(); i += step) {
                size += step * (REFERENCE_BYTES + size(items.get(i), depth + 1));
            }
        } catch (IndexOutOfBoundsException changedMeanwhile) {
            // What was counted is near enough.
        }
        return size;
    }

    private static @Nullable Object read(Field field, Object object) {
        try {
            return field.get(object);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
