package io.millrace.orchestrator.order;

import io.millrace.mashup.analysis.SyntaxNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a value may hold rows whose order was lost. A table counts as a list of records.
 *
 * @param sortedBy null if its items are in the right order. Otherwise the columns by which they were sorted since, whose ties are not
 * @param key columns in which no two of its rows agree; none if that is not known
 * @param items the taint of any of its items; null for none
 * @param fields the taint of its fields, by name or as {@link #ANY_FIELD}
 * @param functions the functions that it may be: each is a definition, or a name from the library
 */
record Taint(
        @Nullable Set<String> sortedBy,
        Set<String> key,
        @Nullable Taint items,
        Map<String, Taint> fields,
        Set<SyntaxNode> functions) {
    static final Taint NONE = new Taint(null, Set.of(), null, Map.of(), Set.of());
    static final Taint LOST = new Taint(Set.of(), Set.of(), null, Map.of(), Set.of());
    static final String ANY_FIELD = "";

    static Taint function(SyntaxNode function) {
        return new Taint(null, Set.of(), null, Map.of(), Set.of(function));
    }

    static Taint anyOf(Stream<Taint> alternatives) {
        return alternatives.reduce(NONE, Taint::or);
    }

    /** Whether its own items are in no order to rely on. */
    boolean isLost() {
        return sortedBy != null && sortedBy.isEmpty();
    }

    /** Whether it, or anything in it, {@link #isLost}. */
    boolean holdsLost() {
        return isLost() || parts().anyMatch(Taint::holdsLost);
    }

    /** Whether the rows that agree in some columns are in no order to rely on. */
    boolean isLostWithin(Set<String> columns) {
        return sortedBy != null && columns.containsAll(sortedBy) && !isUniqueIn(columns);
    }

    boolean isUniqueIn(Set<String> columns) {
        return !key.isEmpty() && columns.containsAll(key);
    }

    Taint keyedBy(Set<String> columns) {
        return sortedBy == null ? this : new Taint(sortedBy, columns, items, fields, functions);
    }

    Taint item() {
        return items == null ? NONE : items;
    }

    Taint anyField() {
        return anyOf(fields.values().stream());
    }

    /** A record's field, or a table's column. */
    Taint field(String name) {
        Taint own = name.equals(ANY_FIELD)
                ? anyField()
                : fields.getOrDefault(name, NONE).or(fields.getOrDefault(ANY_FIELD, NONE));
        return own.or(withItem(items == null ? NONE : items.field(name)));
    }

    /** The functions that it is or holds. */
    Taint callbacks() {
        return new Taint(null, Set.of(), null, Map.of(), functions).or(anyOf(parts().map(Taint::callbacks)));
    }

    /** A list in this order, of other items. */
    Taint withItem(Taint item) {
        return new Taint(sortedBy, Set.of(), item.equals(NONE) ? null : item, Map.of(), Set.of());
    }

    Taint inOrder() {
        return NONE.withItem(item());
    }

    Taint sorted(Set<String> columns) {
        return sortedBy == null ? this : new Taint(union(sortedBy, columns), key, items, Map.of(), Set.of());
    }

    Taint withField(String name, Taint value) {
        return value.equals(NONE) ? this : or(new Taint(null, Set.of(), null, Map.of(name, value), Set.of()));
    }

    Taint withoutFields(Collection<String> names) {
        Map<String, Taint> left = new HashMap<>(fields);
        left.keySet().removeIf(name -> !name.equals(ANY_FIELD) && names.contains(name));
        return new Taint(sortedBy, Set.of(), items, left, functions);
    }

    /** This record, when some of its fields may have got any name. */
    Taint renaming(Predicate<String> renamed) {
        return withField(
                ANY_FIELD, anyOf(fields.keySet().stream().filter(renamed).map(this::field)));
    }

    /** The taint of a value that may be this or another. */
    Taint or(Taint other) {
        if (equals(NONE) || other.equals(NONE)) {
            return equals(NONE) ? other : this;
        }
        Map<String, Taint> both = new HashMap<>(fields);
        other.fields.forEach((name, value) -> both.merge(name, value, Taint::or));
        boolean worse = other.sortedBy != null && (sortedBy == null || other.sortedBy.size() < sortedBy.size());
        return new Taint(
                worse ? other.sortedBy : sortedBy,
                Set.of(),
                items == null ? other.items : items.or(other.item()),
                both,
                union(functions, other.functions));
    }

    private Stream<Taint> parts() {
        return Stream.concat(Stream.ofNullable(items), fields.values().stream());
    }

    private static <T> Set<T> union(Set<T> some, Set<T> more) {
        Set<T> all = new HashSet<>(some);
        all.addAll(more);
        return all;
    }
}
