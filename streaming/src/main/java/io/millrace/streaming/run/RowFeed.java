package io.millrace.streaming.run;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.LiveTable;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.process.Pipeline;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows a table's committed rows by their numbers. A slow follower does not delay the stream, and misses no row that
 * is still kept.
 */
public final class RowFeed {
    private static final int ROWS_AT_ONCE = 1000;

    private final LiveStore store;
    private final String name;
    private LiveCommit commit;
    private long next;

    /**
     * @param from the number of the first row wanted; negative to start near the end
     * @param last with how many of the rows that are there already to start, in that case
     */
    public RowFeed(LiveStore store, String name, long from, long last) {
        this.store = store;
        this.name = name;
        this.commit = store.newest();
        this.next = from >= 0 ? from : table().next() - last;
    }

    /** The number of the row that comes next, from which another feed can go on. */
    public long position() {
        return Math.max(0, next);
    }

    /**
     * Waits a while for new rows, and hands them over in JSON arrays. Gives whether there were any.
     *
     * @param use may ask for the {@link #position} after its rows
     */
    public boolean forward(Duration longest, Consumer<String> use) throws InterruptedException {
        commit = next < table().next() ? commit : store.awaitAfter(commit, longest);
        LiveTable table = table();
        next = Math.min(table.next(), Math.max(next, table.next() - table.rows()));
        List<Field> fields = table.columns().stream().map(Field::of).toList();
        boolean any = next < table.next();
        try (Cursor<Value[]> rows = table.read(store.storage(), table.chunks(), table.columns(), next)) {
            while (next < table.next()) {
                long count = Math.min(ROWS_AT_ONCE, table.next() - next);
                String json = Stream.generate(rows::next)
                        .limit(count)
                        .map(row -> Pipeline.json(fields, row))
                        .collect(Collectors.joining(",", "[", "]"));
                next += count;
                use.accept(json);
            }
        }
        return any;
    }

    private LiveTable table() {
        return commit.entities().getOrDefault(name, LiveTable.empty(List.of(), 0));
    }
}
