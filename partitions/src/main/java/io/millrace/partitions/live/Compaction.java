package io.millrace.partitions.live;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.stream.Stream;

/**
 * Merges neighbouring files of like size, so that a table has few files and a row is rewritten few times.
 *
 * @param mostRows the size that a merge must not exceed
 * @param longestSpan how far apart in time the rows of one file may have been committed
 */
public record Compaction(long mostRows, long longestSpan) {
    public static final Compaction LARGE = new Compaction(1_000_000, Micros.END);

    private static final int FAN_IN = 10;

    public record Merged(List<LiveTable.Chunk> parts, LiveTable.Chunk whole, List<StoredColumn> columns) {}

    /** The newest neighbouring chunks that are worth merging; empty if none are. */
    public List<LiveTable.Chunk> choose(LiveTable table) {
        List<LiveTable.Chunk> chunks = table.chunks();
        List<LiveTable.Chunk> chosen = List.of();
        for (int start = 0, end; start < chunks.size(); start = end) {
            LiveTable.Chunk first = chunks.get(start);
            end = start + 1;
            while (end < chunks.size() && chunks.get(end).level() <= first.level() && fit(first, chunks.get(end))) {
                end++;
            }
            // Neighbours that no later chunk can join are merged whatever their levels, so no small files stay behind.
            boolean sealed = end < chunks.size() && !fit(first, chunks.get(end));
            if (!sealed || end - start == 1) {
                end = start
                        + (int) chunks.subList(start, end).stream()
                                .takeWhile(chunk -> chunk.level() == first.level())
                                .count();
            }
            boolean worthwhile = sealed ? end - start > 1 && first.rows() < mostRows / 2 : end - start >= FAN_IN;
            chosen = worthwhile ? chunks.subList(start, end) : chosen;
        }
        return List.copyOf(chosen);
    }

    private boolean fit(LiveTable.Chunk first, LiveTable.Chunk last) {
        return last.end() - first.first() <= mostRows && last.newest() - first.oldest() <= longestSpan;
    }

    /** @param hidden columns that the files have beside the table's */
    public static Merged merge(
            LiveStore store, LiveTable table, List<LiveTable.Chunk> parts, List<StoredColumn> hidden) {
        List<StoredColumn> columns =
                Stream.concat(table.columns().stream(), hidden.stream()).toList();
        LiveTable.Chunk first = parts.get(0);
        try (ChunkWriter writer = new ChunkWriter(store, columns, table.timeColumn());
                Cursor<Value[]> rows = table.read(store.storage(), parts, columns, 0)) {
            rows.forEach(writer::write);
            return new Merged(
                    parts,
                    writer.finish(
                            first.first(),
                            first.level() + 1,
                            first.oldest(),
                            parts.get(parts.size() - 1).newest()),
                    table.columns());
        }
    }
}
