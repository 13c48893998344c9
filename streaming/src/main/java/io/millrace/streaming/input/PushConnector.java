package io.millrace.streaming.input;

import io.millrace.mashup.json.JsonWriter;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.process.Message;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the rows of a push table by their numbers. */
record PushConnector(InputAccess.Pushed source, boolean latest) implements EventSource {
    private static final int ROWS_AT_ONCE = 20_000;
    private static final Duration WAIT = Duration.ofMillis(250);

    @Override
    public Reading open(Map<String, String> positions, Map<String, String> memory) {
        LiveCommit opened = source.store().newest();
        LiveTable start = tableOf(opened);
        String known = positions.get(LiveCommit.InputState.SOLE);
        return new Reading() {
            private LiveCommit commit = opened;
            private long next = known != null ? Long.parseLong(known) : start.next() - (latest ? 0 : start.rows());

            @Override
            public List<Slice> poll(Set<String> held) throws InterruptedException {
                if (!held.isEmpty()) {
                    Thread.sleep(WAIT.toMillis());
                    return List.of();
                }
                commit = next < tableOf(commit).next()
                        ? source.store().newest()
                        : source.store().awaitAfter(commit, WAIT);
                LiveTable table = tableOf(commit);
                long oldest = table.allChunks().stream()
                        .mapToLong(LiveTable.Chunk::first)
                        .findFirst()
                        .orElse(table.next());
                String lost = oldest > next ? (oldest - next) + " rows left the push table before they were read." : "";
                // A table that was deleted and made again counts from 0.
                next = next > table.next() ? oldest : Math.max(next, oldest);
                List<Message> messages = read(table, next);
                next += messages.size();
                return List.of(new Slice(
                        LiveCommit.InputState.SOLE,
                        messages,
                        Long.toString(next),
                        table.next() - next,
                        Map.of(),
                        lost));
            }
        };
    }

    @Override
    public List<Message> sample(int count) {
        LiveTable table = tableOf(source.store().newest());
        return read(table, table.next() - Math.min(count, table.rows()));
    }

    private LiveTable tableOf(LiveCommit commit) {
        return commit.tables().getOrDefault(source.table(), LiveTable.empty(List.of(), 0));
    }

    private List<Message> read(LiveTable table, long from) {
        Names names = Names.of(table.columns().stream().map(StoredColumn::name).toList());
        List<StoredColumn> columns = Stream.concat(table.columns().stream(), Stream.of(LiveTable.ARRIVAL))
                .toList();
        try (Cursor<Value[]> rows = table.read(source.store().storage(), table.allChunks(), columns, from)) {
            return rows.limit(ROWS_AT_ONCE)
                    .map(row -> new Message(
                            JsonWriter.toJson(RecordValue.of(names, Arrays.copyOf(row, names.size())))
                                    .getBytes(StandardCharsets.UTF_8),
                            Micros.of(row[names.size()])))
                    .toList();
        }
    }
}
