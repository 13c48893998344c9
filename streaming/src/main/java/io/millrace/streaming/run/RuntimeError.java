package io.millrace.streaming.run;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.Compaction;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.live.Micros;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A message or an event that could not be processed.
 *
 * @param step the input or step that met it
 * @param data the start of the message, or the event as JSON
 */
public record RuntimeError(Instant time, String step, String message, String data) {
    static final long KEPT = 100_000;
    static final Compaction COMPACTION = new Compaction(KEPT / 10, Micros.END);
    static final List<StoredColumn> COLUMNS = List.of(
            new StoredColumn("time", ColumnType.DATETIME),
            new StoredColumn("step", ColumnType.TEXT),
            new StoredColumn("message", ColumnType.TEXT),
            new StoredColumn("data", ColumnType.TEXT));

    Value[] toRow() {
        return new Value[] {Micros.value(Micros.of(time)), TextValue.of(step), TextValue.of(message), TextValue.of(data)
        };
    }

    /** Those from one time up to another, newest first. */
    public static List<RuntimeError> read(LiveStore store, Instant from, Instant to, int limit) {
        LiveTable table = store.newest().tables().getOrDefault(LiveCommit.ERRORS, LiveTable.empty(COLUMNS, 0));
        List<RuntimeError> found = new ArrayList<>();
        for (int i = table.chunks().size() - 1; i >= 0 && found.size() < limit; i--) {
            LiveTable.Chunk chunk = table.chunks().get(i);
            if (Micros.instant(chunk.newest()).isBefore(from)) {
                break;
            }
            try (Cursor<Value[]> rows = table.read(store.storage(), List.of(chunk), COLUMNS, 0)) {
                List<RuntimeError> some = new ArrayList<>(rows.map(row -> new RuntimeError(
                                Micros.instant(Micros.of(row[0])), row[1].asText(), row[2].asText(), row[3].asText()))
                        .filter(error ->
                                !error.time().isBefore(from) && error.time().isBefore(to))
                        .toList());
                Collections.reverse(some);
                found.addAll(some);
            }
        }
        return found.subList(0, Math.min(limit, found.size()));
    }
}
