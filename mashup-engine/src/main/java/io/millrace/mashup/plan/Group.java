package io.millrace.mashup.plan;

import io.millrace.mashup.library.TableShapes;
import io.millrace.mashup.parallel.RowWork;
import io.millrace.mashup.spill.RowsByKey;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.Ordering;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row for each key, in the order in which keys first appear. */
public final class Group extends UnaryTable {
    public record Aggregate(String name, FunctionValue function, TypeValue type) {
        /** From lists of a name, a function and perhaps a type. */
        public static List<Aggregate> listed(ListValue given) {
            return TableShapes.tuples(given, 2, 3).stream()
                    .map(parts -> new Aggregate(
                            parts.get(0).asText(),
                            parts.get(1).asFunction(),
                            parts.size() > 2 && !parts.get(2).isNull()
                                    ? parts.get(2).asType()
                                    : parts.get(1).type().inner()))
                    .toList();
        }
    }

    record Keyed(ValueKey key, Lazy[] row) {}

    /** @param aggregate computes the aggregate at a position */
    record Formed(ValueKey key, IntFunction<Value> aggregate) {}

    private record Members(ValueKey key, List<Lazy[]> rows) {}

    private final Value key;
    private final List<String> keyColumns;
    private final List<Aggregate> aggregates;
    private final boolean local;
    private final @Nullable FunctionValue comparer;
    private Map<Integer, FunctionValue> byPart = Map.of();

    /**
     * @param key a column's name, or a list of names
     * @param local whether only neighbouring rows form a group
     */
    public Group(
            TableValue input, Value key, List<Aggregate> aggregates, boolean local, @Nullable FunctionValue comparer) {
        super(input);
        this.key = key;
        this.keyColumns = key instanceof TextValue name
                ? List.of(name.text())
                : key.asList().texts();
        this.aggregates = aggregates;
        this.local = local;
        this.comparer = comparer;
    }

    /** The same groups, but with some parts of the key compared in another way. */
    public Group comparing(Map<Integer, FunctionValue> comparersByPart) {
        Group group = new Group(input(), key, aggregates, local, comparer);
        group.byPart = comparersByPart;
        return group;
    }

    public int[] keyPositions() {
        return input().columns().positionsOf(keyColumns);
    }

    public List<Aggregate> aggregates() {
        return aggregates;
    }

    /** Whether groups are formed as in SQL: over the whole table, by equality. */
    public boolean isPlain() {
        return !local && comparer == null && byPart.isEmpty();
    }

    @Override
    protected Columns computeColumns() {
        Columns columns = Columns.of(
                keyColumns,
                Arrays.stream(keyPositions()).mapToObj(input().columns()::type).toList());
        for (Aggregate aggregate : aggregates) {
            columns = columns.plus(aggregate.name(), aggregate.type());
        }
        return keyColumns.isEmpty() ? columns : columns.withKeys(List.of(new TypeValue.Key(keyColumns, true)));
    }

    @Override
    protected boolean readsAllFirst() {
        return !local || super.readsAllFirst();
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        Columns all = input().columns();
        int[] kept = columnsRead(all);
        Columns nested = kept.length == all.size()
                ? all
                : Columns.of(
                        Arrays.stream(kept).mapToObj(all::name).toList(),
                        Arrays.stream(kept).mapToObj(all::type).toList());
        UnaryOperator<Lazy[]> narrow = kept.length == all.size() ? row -> row : row -> Reshape.pick(row, kept);
        Cursor<Lazy[]> rows = input().rowsFor(IntStream.concat(Arrays.stream(kept), Arrays.stream(keyPositions()))
                .toArray());
        Cursor<Formed> groups = local
                ? neighbours(rows, narrow).map(group -> formed(group.key(), TableValue.of(nested, group.rows())))
                : everywhere(rows, narrow, nested);
        return groups.map(group -> {
            Lazy[] row = new Lazy[keyColumns.size() + aggregates.size()];
            Arrays.setAll(
                    row,
                    i -> i < keyColumns.size()
                            ? group.key().get(i)
                            : cell(() -> group.aggregate().apply(i - keyColumns.size())));
            return row;
        });
    }

    private Formed formed(ValueKey groupKey, TableValue rows) {
        return new Formed(groupKey, i -> aggregates.get(i).function().invoke(rows));
    }

    /** The columns that the aggregates can see. Only these are held in memory. */
    private int[] columnsRead(Columns all) {
        Set<Integer> read = new TreeSet<>();
        for (Aggregate aggregate : aggregates) {
            Optional<Set<String>> names = ColumnUse.of(aggregate.function());
            if (names.isEmpty() || !names.get().stream().allMatch(all.names()::contains)) {
                return IntStream.range(0, all.size()).toArray();
            }
            names.get().forEach(name -> read.add(all.positionOf(name)));
        }
        return read.stream().mapToInt(Integer::intValue).toArray();
    }

    private Cursor<Formed> everywhere(Cursor<Lazy[]> rows, UnaryOperator<Lazy[]> narrow, Columns nested) {
        int[] positions = keyPositions();
        RowsByKey groups = new RowsByKey(
                comparer == null ? KeyMaps.create(positions.length, byPart) : new TreeMap<>(this::compare));
        Map<ValueKey, ValueKey> spellings = KeyMaps.create(positions.length, byPart);
        GroupTotals totals =
                isPlain() ? GroupTotals.of(aggregates, nested, groups).orElse(null) : null;
        RowWork.of(this, rows, row -> {
                    Keyed keyed = new Keyed(ValueKey.of(row, positions), narrow.apply(row));
                    if (totals != null) {
                        totals.prepare(keyed.row());
                    }
                    return keyed;
                })
                .forEach(
                        totals != null
                                ? totals::add
                                : keyed -> {
                                    groups.add(keyed.key(), keyed.row());
                                    if (!byPart.isEmpty()) {
                                        spellings.merge(keyed.key(), keyed.key(), this::least);
                                    }
                                });
        return (totals == null ? Cursor.<Formed>empty() : totals.finish())
                .then(() -> groups.buckets()
                        .map(group -> formed(
                                byPart.isEmpty() ? group.key() : spellings.getOrDefault(group.key(), group.key()),
                                TableValue.of(nested, group.rows()))));
    }

    /** Of keys that a collation takes for equal, the least stands for all, whichever row the database gave first. */
    private ValueKey least(ValueKey a, ValueKey b) {
        return new ValueKey(IntStream.range(0, keyColumns.size())
                .mapToObj(i -> Ordering.compare(a.get(i), b.get(i)) <= 0 ? a.get(i) : b.get(i))
                .toArray(Value[]::new));
    }

    private Cursor<Members> neighbours(Cursor<Lazy[]> rows, UnaryOperator<Lazy[]> narrow) {
        int[] positions = keyPositions();
        return rows.readThrough(new Cursor<>() {
            private @Nullable Members open;

            @Override
            public @Nullable Members next() {
                for (Lazy[] row = rows.next(); row != null; row = rows.next()) {
                    ValueKey rowKey = ValueKey.of(row, positions);
                    Members current = open;
                    if (current != null && compare(current.key(), rowKey) == 0) {
                        current.rows().add(narrow.apply(row));
                        continue;
                    }
                    open = new Members(rowKey, new ArrayList<>(Collections.singleton(narrow.apply(row))));
                    if (current != null) {
                        return current;
                    }
                }
                Members last = open;
                open = null;
                return last;
            }
        });
    }

    /** A comparer written in M gets the key as it was named: a value, or a record. The library's get each part. */
    private int compare(ValueKey a, ValueKey b) {
        if (comparer == null) {
            return a.equals(b) ? 0 : 1;
        }
        if (comparer instanceof Closure && key instanceof ListValue) {
            return KeyMaps.compare(comparer, asRecord(a), asRecord(b));
        }
        int order = 0;
        for (int i = 0; i < keyColumns.size() && order == 0; i++) {
            order = KeyMaps.compare(comparer, a.get(i), b.get(i));
        }
        return order;
    }

    private RecordValue asRecord(ValueKey values) {
        return RecordValue.of(
                Names.of(keyColumns),
                IntStream.range(0, keyColumns.size()).mapToObj(values::get).toArray(Lazy[]::new));
    }
}
