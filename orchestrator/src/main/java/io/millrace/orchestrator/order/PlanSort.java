package io.millrace.orchestrator.order;

import io.millrace.compute.fold.SharedTable;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.AddIndex;
import io.millrace.mashup.plan.Buffer;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Distinct;
import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.Join;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.SortKey;
import io.millrace.mashup.plan.StopFolding;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Origin;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.table.StoredSort;
import io.millrace.partitions.table.StoredSort.Ties;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows the sorts in a plan, and those of the entities that it reads, to the columns of its result. */
final class PlanSort {
    /** These have no node of their own. They keep the order, and the values of the columns that they hand on. */
    private static final Set<String> KEEPING = Set.of(
            "Table.RemoveRowsWithErrors",
            "Table.ReplaceErrorValues",
            "Table.Unpivot",
            "Table.UnpivotOtherColumns",
            "Table.ExpandListColumn",
            "Table.ExpandRecordColumn");

    /** So do these, but for the columns that their second argument names. */
    private static final Set<String> CHANGING =
            Set.of("Table.FillDown", "Table.FillUp", "Table.SplitColumn", "Table.CombineColumns");

    private final Function<StoredTable, StoredSort> stored;
    private final Map<TableValue, StoredSort> known = new IdentityHashMap<>();

    PlanSort(Function<StoredTable, StoredSort> stored) {
        this.stored = stored;
    }

    StoredSort of(TableValue table) {
        StoredSort sort = known.get(table);
        if (sort == null) {
            sort = find(table);
            known.put(table, sort);
        }
        return sort;
    }

    private StoredSort find(TableValue table) {
        Origin call = table.origin();
        if (table instanceof StoredTable entity) {
            return stored.apply(entity);
        } else if (table instanceof Sort sort) {
            return sorted(sort);
        } else if (call != null && (KEEPING.contains(call.function()) || CHANGING.contains(call.function()))) {
            return carried(
                    of(call.argument(0).asTable()),
                    column -> Optional.of(column)
                            .filter(table.columns().names()::contains)
                            .filter(name -> KEEPING.contains(call.function()) || !names(call.argument(1), name)));
        } else if (keepsOrder(table)) {
            return carried(of(table.inputs().get(0)), column -> nameAfter(table, column));
        }
        List<StoredSort> inputs = table.inputs().stream().map(this::of).toList();
        return inputs.stream().allMatch(StoredSort.NONE::equals)
                ? StoredSort.NONE
                : StoredSort.unknown(inputs.stream().anyMatch(StoredSort::scattered));
    }

    /** A sort is stable, so an earlier one breaks its ties. */
    private StoredSort sorted(Sort sort) {
        List<StoredSort.Key> keys = new ArrayList<>();
        for (SortKey key : sort.keys()) {
            String column = key.column();
            if (column == null || key.selector() != null || key.comparer() != null) {
                return new StoredSort(List.copyOf(keys), true, false, Ties.FREE);
            }
            keys.add(new StoredSort.Key(column, key.descending(), false));
        }
        StoredSort before = of(sort.input());
        for (StoredSort.Key earlier : before.keys()) {
            if (keys.stream().noneMatch(key -> key.column().equals(earlier.column()))) {
                keys.add(earlier);
            }
        }
        return new StoredSort(
                List.copyOf(keys),
                false,
                before.scattered() && keys.size() > sort.keys().size(),
                tiesAfter(before));
    }

    private static Ties tiesAfter(StoredSort before) {
        if (before.isLost()) {
            return Ties.LOST;
        }
        return before.partial() && before.ties() == Ties.FREE ? Ties.KEPT : before.ties();
    }

    private static StoredSort carried(StoredSort before, Function<String, Optional<String>> nameAfter) {
        List<StoredSort.Key> keys = before.keys().stream()
                .map(key -> nameAfter
                        .apply(key.column())
                        .map(name -> new StoredSort.Key(name, key.descending(), key.partitions())))
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .toList();
        return new StoredSort(
                keys, before.partial() || keys.size() < before.keys().size(), before.scattered(), before.ties());
    }

    /** Whether a step gives its rows in the order of its first input. */
    private static boolean keepsOrder(TableValue table) {
        if (table instanceof NestedJoin join) {
            return !join.merge().kind().mayLackLeft();
        } else if (table instanceof Join join) {
            return !join.merge().kind().mayLackLeft();
        }
        return Stream.of(
                        Filter.class,
                        Reshape.class,
                        AddColumn.class,
                        AddIndex.class,
                        ConvertColumns.class,
                        TransformColumns.class,
                        ReplaceValues.class,
                        Expand.class,
                        Distinct.class,
                        Group.class,
                        Slice.class,
                        Buffer.class,
                        StopFolding.class,
                        SharedTable.class)
                .anyMatch(kind -> kind.isInstance(table));
    }

    /** What a step calls a column of its first input. Empty if it drops it, or may change how its values compare. */
    private static Optional<String> nameAfter(TableValue table, String column) {
        Columns before = table.inputs().get(0).columns();
        if (!before.names().contains(column)) {
            return Optional.empty();
        }
        int position = before.positionOf(column);
        boolean same = true;
        if (table instanceof Reshape reshape) {
            return reshape.picks().stream()
                    .filter(pick -> pick.source() == position)
                    .map(Reshape.Pick::name)
                    .findFirst();
        } else if (table instanceof ConvertColumns convert) {
            same = convert.conversions().stream()
                    .allMatch(
                            each -> !each.column().equals(column) || comparesAlike(before.type(position), each.type()));
        } else if (table instanceof TransformColumns transform) {
            same = transform.operations().stream()
                    .noneMatch(each -> each.column().equals(column));
        } else if (table instanceof ReplaceValues replace) {
            same = IntStream.of(replace.positions()).noneMatch(at -> at == position);
        } else if (table instanceof Expand expand) {
            same = expand.position() != position;
        } else if (table instanceof Group group) {
            same = IntStream.of(group.keyPositions()).anyMatch(at -> at == position);
        }
        return same ? Optional.of(column) : Optional.empty();
    }

    private static boolean comparesAlike(TypeValue from, TypeValue to) {
        String name = to.name();
        boolean rounds = to.base() == Kind.NUMBER && name != null && !name.equals(from.name());
        return (from.base() == to.base() && !rounds) || (from.base() == Kind.DATE && to.base() == Kind.DATETIME);
    }

    private static boolean names(Value columns, String column) {
        return columns instanceof ListValue list
                ? list.values().stream().anyMatch(each -> names(each, column))
                : columns instanceof TextValue text && text.text().equals(column);
    }
}
