package io.millrace.partitions.live;

import io.millrace.mashup.parquet.ParquetSink;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.storage.Checksum;
import io.millrace.partitions.storage.Storage;
import java.time.LocalDate;
import java.util.List;

/** Writes one new file of a live table. Readers do not see it until a commit lists it. */
public final class ChunkWriter implements AutoCloseable {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private final Storage storage;
    private final String key;
    private final ParquetSink sink;
    private final int timeColumn;
    private long firstDay = LAST_DAY;
    private long lastDay = FIRST_DAY;
    private boolean finished;

    public ChunkWriter(LiveStore store, List<StoredColumn> columns, String timeColumn) {
        this.storage = store.storage();
        this.key = store.newFile(".parquet");
        this.sink = new ParquetSink(storage.stage(key), columns);
        this.timeColumn = columns.stream().map(StoredColumn::name).toList().indexOf(timeColumn);
    }

    public void write(Value[] row) {
        if (timeColumn >= 0 && row[timeColumn] instanceof DateTimeValue time) {
            long day = time.dateTime().toLocalDate().toEpochDay();
            firstDay = Math.min(firstDay, day);
            lastDay = Math.max(lastDay, day);
        }
        sink.write(row);
    }

    /** Makes the file durable. */
    public LiveTable.Chunk finish(long now) {
        return finish(0, 0, now, now);
    }

    LiveTable.Chunk finish(long first, int level, long oldest, long newest) {
        sink.close();
        Checksum checksum = Checksum.of(storage.stage(key));
        storage.commit(key);
        finished = true;
        return new LiveTable.Chunk(
                key,
                first,
                sink.rows(),
                level,
                oldest,
                newest,
                Math.min(firstDay, lastDay),
                Math.max(firstDay, lastDay),
                checksum);
    }

    /** Removes the file, unless it was finished. */
    @Override
    public void close() {
        if (!finished) {
            try {
                sink.close();
            } finally {
                storage.delete(key);
            }
        }
    }
}
