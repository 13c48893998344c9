package io.millrace.mashup.parquet;

import static java.util.Objects.requireNonNull;

import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes rows to a Parquet file, replacing any file of that name. The caller syncs it, or deletes it on failure. */
public final class ParquetSink implements AutoCloseable {
    private static final long ROW_GROUP_BYTES = 64L << 20;
    private static final int ROW_GROUP_ROWS = 1 << 18;

    private final Path file;
    private final List<StoredColumn> columns;
    private final MessageType schema;

    private final ParquetProperties properties = ParquetProperties.builder()
            .withSizeStatisticsEnabled(false)
            .withStatisticsTruncateLength(64)
            .build();
    private final ParquetFileWriter out;
    private final StringBuilder exactBlocks = new StringBuilder();
    private @Nullable PositionOutputStream stream;
    private @Nullable RowGroup group;
    private @Nullable RowBatch begun;
    private int groups;
    private long rows;
    private boolean closed;

    /** There must be at least one column. */
    public ParquetSink(Path file, List<StoredColumn> columns) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("a Parquet file needs a column");
        }
        this.file = file;
        this.columns = List.copyOf(columns);

        this.schema = new MessageType(
                "schema", columns.stream().map(ParquetSink::field).toList());
        try {
            out = new ParquetFileWriter(
                    new LocalOutputFile(file) {
                        @Override
                        public PositionOutputStream createOrOverwrite(long blockSize) throws IOException {
                            stream = super.createOrOverwrite(blockSize);
                            return stream;
                        }
                    },
                    schema,
                    ParquetFileWriter.Mode.OVERWRITE,
                    ROW_GROUP_BYTES,
                    0,
                    null,
                    properties);
            out.start();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Takes one value for each column, null or of the column's type. The array may be used again afterwards. */
    public void write(Value[] row) {
        if (begun == null) {
            begun = new RowBatch(columns);
        }
        for (int i = 0; i < columns.size(); i++) {
            begun.set(i, row[i]);
        }
        if (begun.endRow()) {
            write(begun);
        }
    }

    /** Takes the rows out of a batch, which may then be filled again. A file is given either batches or single rows. */
    public void write(RowBatch batch) {
        try {
            if (batch.size() > 0) {
                group = group == null ? new RowGroup() : group;
                group.add(batch);
                rows += batch.size();
                if (group.size >= ROW_GROUP_ROWS || group.bytes() >= ROW_GROUP_BYTES) {
                    flush();
                }
            }
        } catch (IOException e) {
            throw unwritable(e);
        } finally {
            batch.clear();
        }
    }

    /** How many rows have been written. */
    public long rows() {
        return rows + (begun == null ? 0 : begun.size());
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (out) {
            if (begun != null) {
                write(begun);
            }
            flush();
            out.end(exactBlocks.isEmpty() ? Map.of() : Map.of(ExactCells.FOOTER_KEY, exactBlocks.toString()));
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private void flush() throws IOException {
        RowGroup finished = group;
        group = null;
        if (finished != null && finished.whole) {
            out.startBlock(finished.size);
            for (ColumnPages column : finished.writers) {
                column.finish();
            }
            finished.pages.flushToFileWriter(out);
            out.endBlock();
            for (Map.Entry<Integer, ExactCells.Writer> column : finished.exact.entrySet()) {
                exactBlocks.append(column.getValue().writeTo(requireNonNull(stream), groups, column.getKey()));
            }
            groups++;

            finished.pages.close();
        }
    }

    private Fault unwritable(IOException cause) {
        return new Fault(
                Fault.Reason.STORAGE,
                "Cannot write " + file + ": " + cause.getMessage()
                        + ". Free some disk space, or choose a writable home with --home, and refresh again.",
                cause);
    }

    private final class RowGroup {
        final ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                new Codecs().getCompressor(CompressionCodecName.SNAPPY),
                schema,
                properties.getAllocator(),
                properties.getColumnIndexTruncateLength(),
                true);
        final ColumnPages[] writers = schema.getColumns().stream()
                .map(column -> new ColumnPages(column.getPrimitiveType(), pages.getPageWriter(column)))
                .toArray(ColumnPages[]::new);
        final Map<Integer, ExactCells.Writer> exact = new TreeMap<>();
        int size;
        /** False once a batch was abandoned halfway, which leaves the columns out of step. */
        boolean whole = true;

        void add(RowBatch batch) throws IOException {
            if (!whole) {
                throw new IllegalStateException("an earlier batch failed");
            }
            whole = false;
            for (int i = 0; i < writers.length; i++) {
                writers[i].write(batch.columns[i], batch.size());
            }
            for (RowBatch.Exact cell : batch.exact) {
                // A row that failed halfway is not in the batch.
                if (cell.row() < batch.size()) {
                    exact.computeIfAbsent(cell.column(), column -> new ExactCells.Writer())
                            .add(size + cell.row(), cell.cell());
                }
            }
            size += batch.size();
            whole = true;
        }

        long bytes() {
            long bytes = 0;
            for (ColumnPages column : writers) {
                bytes += column.bytes();
            }
            for (ExactCells.Writer block : exact.values()) {
                bytes += block.size();
            }
            return bytes;
        }
    }

    private static Type field(StoredColumn column) {
        var builder = switch (column.type()) {
            case BINARY -> Types.optional(PrimitiveTypeName.BINARY);
            case TEXT, DATETIMEZONE, DURATION ->
                Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
            case INT64 -> Types.optional(PrimitiveTypeName.INT64);
            case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE);
            case DECIMAL, WIDE_DECIMAL ->
                Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                        .length(ColumnCells.bytesOf(column.type()))
                        .as(LogicalTypeAnnotation.decimalType(
                                column.type().scaleOf(column), column.type().digits()));
            case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
            case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
            case TIME ->
                Types.optional(PrimitiveTypeName.INT64).as(LogicalTypeAnnotation.timeType(false, TimeUnit.MICROS));
            case DATETIME ->
                Types.optional(PrimitiveTypeName.INT64).as(LogicalTypeAnnotation.timestampType(false, TimeUnit.MICROS));
        };
        return builder.named(column.name());
    }
}
