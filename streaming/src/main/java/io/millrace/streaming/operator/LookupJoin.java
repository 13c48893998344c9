package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Pairs each event with the rows that a table has when the event is processed. */
public final class LookupJoin implements Operator {
    private final Pairing pairing;
    private Map<RowKey, List<Value[]>> table = Map.of();

    public LookupJoin(Pairing pairing) {
        this.pairing = pairing;
    }

    public void load(List<Value[]> rows) {
        table = rows.stream().collect(Collectors.groupingBy(row -> pairing.keyOf(1, row)));
    }

    @Override
    public void accept(int side, long time, Value[] row, Out out) {
        RowKey key = pairing.keyOf(0, row);
        List<Value[]> matches = key.hasNull() ? null : table.get(key);
        if (matches != null) {
            matches.forEach(match -> out.emit(time, pairing.pair(row, match)));
        } else if (pairing.isOuter()) {
            out.emit(time, pairing.unmatched(row));
        }
    }
}
