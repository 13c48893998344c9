package io.millrace.partitions.live;

import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.storage.CheckedFiles;
import io.millrace.partitions.storage.Checksum;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.storage.Storage;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that grows at its end. Its rows are numbered from 0, and keep their numbers when files are merged.
 *
 * @param timeColumn the column whose days each chunk's bounds are of; empty if there is none
 * @param next the number of the row that comes next
 * @param departed chunks past the table's retention, which are kept a while for the streams that it feeds
 */
public record LiveTable(
        List<StoredColumn> columns, String timeColumn, long next, List<Chunk> chunks, List<Chunk> departed) {
    /** When each row of a push table came. It is in the files, but is not a column of the table. */
    public static final StoredColumn ARRIVAL = new StoredColumn("#arrival", ColumnType.DATETIME);

    /**
     * One Parquet file.
     *
     * @param level how many merges its rows have been through
     * @param oldest when its first row was committed, and {@code newest} its last
     * @param firstDay the bounds of the time column, in days since 1970
     * @param checksum null for a file that was written before checksums were recorded
     */
    public record Chunk(
            String file,
            long first,
            long rows,
            int level,
            long oldest,
            long newest,
            long firstDay,
            long lastDay,
            @Nullable Checksum checksum) {
        public long end() {
            return first + rows;
        }

        public DataFile dataFile() {
            return new DataFile(file, checksum);
        }

        Path checkedPath(Storage storage, String table) {
            return CheckedFiles.path(
                    storage,
                    dataFile(),
                    table,
                    "Restore that file from a backup, or discard the table's rows as docs/storage.md describes.");
        }

        Chunk startingAt(long row) {
            return new Chunk(file, row, rows, level, oldest, newest, firstDay, lastDay, checksum);
        }
    }

    public static LiveTable empty(List<StoredColumn> columns, long next) {
        String time = columns.stream()
                .filter(column -> column.type() == ColumnType.DATETIME)
                .map(StoredColumn::name)
                .min(Comparator.comparing(name -> !name.equals("WindowEnd")))
                .orElse("");
        return new LiveTable(columns, time, next, List.of(), List.of());
    }

    public long rows() {
        return chunks.stream().mapToLong(Chunk::rows).sum();
    }

    /** Whether the wanted columns include all the stored ones. Old rows have null in a new column. */
    public boolean fits(List<StoredColumn> wanted) {
        return wanted.containsAll(columns);
    }

    /** This table if it fits the columns, and otherwise an empty one. */
    public LiveTable reshaped(List<StoredColumn> wanted) {
        return fits(wanted) && !allChunks().isEmpty()
                ? new LiveTable(wanted, timeColumn, next, chunks, departed)
                : empty(wanted, next);
    }

    public LiveTable append(Chunk chunk) {
        return new LiveTable(
                columns,
                timeColumn,
                next + chunk.rows(),
                Stream.concat(chunks.stream(), Stream.of(chunk.startingAt(next)))
                        .toList(),
                departed);
    }

    /** Puts a merged chunk in the place of its parts, if they are all still there and the columns are the same. */
    public LiveTable replace(Compaction.Merged merged) {
        int start = Collections.indexOfSubList(chunks, merged.parts());
        if (start < 0 || !columns.equals(merged.columns())) {
            return this;
        }
        List<Chunk> result = new ArrayList<>(chunks);
        result.subList(start, start + merged.parts().size()).clear();
        result.add(start, merged.whole());
        return new LiveTable(columns, timeColumn, next, List.copyOf(result), departed);
    }

    /**
     * Moves the oldest chunks to {@code departed}, as long as this many rows remain or the chunk is older than {@code
     * since}.
     */
    public LiveTable retaining(long rows, long since) {
        int gone = 0;
        for (long left = rows(); gone < chunks.size(); gone++) {
            left -= chunks.get(gone).rows();
            if (left < rows && chunks.get(gone).newest() >= since) {
                break;
            }
        }
        return new LiveTable(
                columns,
                timeColumn,
                next,
                List.copyOf(chunks.subList(gone, chunks.size())),
                Stream.concat(departed.stream(), chunks.stream().limit(gone)).toList());
    }

    /** Forgets the departed chunks that are older than some time, and all but the newest few. */
    public LiveTable forgetting(long before, int most) {
        return new LiveTable(
                columns,
                timeColumn,
                next,
                chunks,
                departed.stream()
                        .skip(Math.max(0, departed.size() - most))
                        .dropWhile(chunk -> chunk.newest() < before)
                        .toList());
    }

    public List<Chunk> allChunks() {
        return Stream.concat(departed.stream(), chunks.stream()).toList();
    }

    /** The whole table, as engines read it. */
    public StoredTable stored(String name, Storage storage) {
        return stored(name, storage, chunks);
    }

    /** The chunks with rows that were committed since some time, a day of the time column at a time, newest first. */
    public List<StoredTable> recent(String name, Storage storage, long since) {
        return chunks.stream()
                .filter(chunk -> chunk.newest() >= since)
                .collect(Collectors.groupingBy(Chunk::lastDay, TreeMap::new, Collectors.toList()))
                .descendingMap()
                .values()
                .stream()
                .map(day -> stored(name, storage, day))
                .toList();
    }

    private StoredTable stored(String name, Storage storage, List<Chunk> some) {
        return new StoredTable(
                name,
                columns,
                timeColumn.isEmpty() ? null : timeColumn,
                some.stream()
                        .map(chunk -> new StoredTable.Part(
                                LocalDate.ofEpochDay(chunk.firstDay()),
                                LocalDate.ofEpochDay(chunk.lastDay() + 1),
                                chunk.rows(),
                                () -> List.of(chunk.checkedPath(storage, name))))
                        .toList());
    }

    /** The rows from a number on, as far as they are kept, with some columns. */
    public Cursor<Value[]> read(Storage storage, List<Chunk> among, List<StoredColumn> wanted, long from) {
        return Cursor.<Chunk>of(among)
                .filter(chunk -> chunk.end() > from)
                .flatMap(chunk -> new StoredTable(
                                chunk.file(), wanted, List.of(chunk.checkedPath(storage, "a live table")), chunk.rows())
                        .ownRows()
                        .skip(Math.max(0, from - chunk.first()))
                        .map(row -> Arrays.stream(row).map(Lazy::force).toArray(Value[]::new)));
    }
}
