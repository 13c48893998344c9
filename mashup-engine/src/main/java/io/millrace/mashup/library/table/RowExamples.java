package io.millrace.mashup.library.table;

import io.millrace.mashup.library.list.Criteria;
import io.millrace.mashup.plan.RowEquation;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;
import io.millrace.mashup.value.ValueKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records to look for among a table's rows. Unless criteria say otherwise, only a record's own fields count. */
final class RowExamples {
    private record Index(Function<Lazy[], ValueKey> keyOfRow, Map<ValueKey, List<Integer>> examples) {}

    private final Columns columns;
    private final List<Value> records;
    private final Criteria.@Nullable Equation custom;
    /** One index for each set of fields that the records have. */
    private final Map<List<String>, Index> indexes = new HashMap<>();

    RowExamples(Columns columns, List<Value> records, Value criteria) {
        this.columns = columns;
        this.records = records;
        boolean isCustom = criteria instanceof FunctionValue
                && !Criteria.equation(criteria).hashes();
        this.custom = isCustom ? Criteria.equation(criteria) : null;
        RowEquation given = Criteria.rowEquation(isCustom ? Value.NULL : criteria);
        for (int i = 0; i < records.size() && !isCustom; i++) {
            RecordValue record = records.get(i).asRecord();
            List<String> names =
                    Objects.requireNonNullElse(given.columns(), record.names().list());
            RowEquation equation = new RowEquation(names, given.selector(), given.comparers());
            Index index = indexes.computeIfAbsent(
                    names, unused -> new Index(equation.keysOf(columns), equation.newMap(columns)));
            ValueKey key = given.selector() == null
                    ? new ValueKey(names.stream().map(record::get).toArray(Value[]::new))
                    : new ValueKey(given.selector().invoke(record));
            index.examples().computeIfAbsent(key, unused -> new ArrayList<>()).add(i);
        }
    }

    boolean matches(Lazy[] row) {
        return !matching(row).isEmpty();
    }

    /** The positions of the records that a row matches. */
    List<Integer> matching(Lazy[] row) {
        Criteria.Equation comparer = custom;
        if (comparer != null) {
            RecordValue record = RecordValue.of(columns.names(), row);
            return IntStream.range(0, records.size())
                    .filter(i -> comparer.same(record, records.get(i)))
                    .boxed()
                    .toList();
        }
        List<Integer> found = new ArrayList<>(0);
        for (Index index : indexes.values()) {
            found.addAll(index.examples().getOrDefault(index.keyOfRow().apply(row), List.of()));
        }
        return found;
    }
}
