package io.millrace.mashup.parquet;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** One pass over a Parquet file. Rows are decoded in batches, a column at a time. */
final class ParquetRows implements Cursor<Lazy[]> {
    private static final int BATCH_CELLS = 8192;

    private final ParquetFileReader reader;
    private final MessageType schema;
    private final List<String> names;
    private final Map<String, ColumnType> inText;
    private final InputFile file;
    private final Map<ExactCells.Place, ExactCells.Block> exactBlocks;
    private final Function<Exception, MashupException> unreadable;
    private final List<Consumer<Lazy[][]>> fillers = new ArrayList<>();
    private final Lazy[] nulls;
    private Lazy[][] batch = new Lazy[0][];
    private Set<String> otherwiseEncoded = Set.of();
    private int position;
    private long leftInGroup;

    /**
     * @param names the columns of a row; those that the file lacks, or that are not wanted, are null
     * @param inText the text columns that hold datetimezones or durations
     * @param exact whether to give the {@link ExactCells} in place of the plain ones
     */
    ParquetRows(
            InputFile file,
            List<String> names,
            Predicate<String> wanted,
            Map<String, ColumnType> inText,
            boolean exact,
            Function<Exception, MashupException> unreadable) {
        this.names = names;
        this.nulls = Collections.nCopies(names.size(), Value.NULL).toArray(new Lazy[0]);
        this.inText = inText;
        this.file = file;
        this.unreadable = unreadable;
        this.reader = open(file, unreadable);
        this.exactBlocks = exact ? ExactCells.blocksOf(reader.getFileMetaData().getKeyValueMetaData()) : Map.of();
        MessageType whole = reader.getFileMetaData().getSchema();
        this.schema = new MessageType(
                whole.getName(),
                names.stream()
                        .filter(wanted)
                        .filter(whole::containsField)
                        .map(whole::getType)
                        .toList());
        reader.setRequestedSchema(schema);
    }

    static ParquetFileReader open(InputFile file, Function<Exception, MashupException> unreadable) {
        try {
            return ParquetFileReader.open(
                    file,
                    ParquetReadOptions.builder(new PlainParquetConfiguration())
                            .withCodecFactory(new Codecs())
                            .withUseHadoopVectoredIo(false)
                            .usePageChecksumVerification()
                            .build());
        } catch (IOException | RuntimeException e) {
            throw unreadable.apply(e);
        }
    }

    @Override
    public Lazy @Nullable [] next() {
        if (position == batch.length) {
            try {
                if (!readBatch()) {
                    return null;
                }
            } catch (IOException | RuntimeException e) {
                throw unreadable.apply(e);
            }
        }
        return batch[position++];
    }

    private boolean readBatch() throws IOException {
        while (leftInGroup == 0) {
            if (reader.getCurrentRowGroupIndex() + 1 >= reader.getRowGroups().size()) {
                return false;
            }
            PageReadStore group = reader.readNextRowGroup();
            if (group == null) {
                return false;
            }
            leftInGroup = group.getRowCount();
            fillers.clear();
            otherwiseEncoded = reader.getRowGroups().get(reader.getCurrentRowGroupIndex()).getColumns().stream()
                    .filter(chunk -> !PlainPages.ENCODINGS.containsAll(chunk.getEncodings()))
                    .map(chunk -> chunk.getPath().toArray()[0])
                    .collect(Collectors.toSet());
            for (int i = 0; i < names.size(); i++) {
                if (schema.containsField(names.get(i))) {
                    Type field = schema.getType(names.get(i));
                    fillers.add(NestedTypes.isFlat(field) ? flat(group, field, i) : nested(group, field, i));
                    addExactCells(i);
                }
            }
        }
        int size = (int) Math.min(leftInGroup, 1 + BATCH_CELLS / (names.size() + 1));
        Lazy[][] rows = new Lazy[size][];
        for (int i = 0; i < size; i++) {
            rows[i] = nulls.clone();
        }
        fillers.forEach(filler -> filler.accept(rows));
        leftInGroup -= size;
        batch = rows;
        position = 0;
        return true;
    }

    private void addExactCells(int column) throws IOException {
        if (!exactBlocks.isEmpty()) {
            ExactCells.Block block = exactBlocks.get(new ExactCells.Place(
                    reader.getCurrentRowGroupIndex(),
                    reader.getFileMetaData().getSchema().getFieldIndex(names.get(column))));
            if (block != null) {
                ExactCells.Reader cells = new ExactCells.Reader(file, block);
                fillers.add(rows -> cells.restore(rows, column));
            }
        }
    }

    private Consumer<Lazy[][]> flat(PageReadStore group, Type field, int column) throws IOException {
        ColumnDescriptor descriptor = schema.getColumnDescription(new String[] {field.getName()});
        LeafType natural = LeafType.of(field.asPrimitiveType());
        ColumnType spelled = natural.exact() == ColumnType.TEXT ? inText.get(field.getName()) : null;
        LeafType leaf = spelled == null
                ? natural
                : spelled == ColumnType.DURATION ? LeafType.durationText() : LeafType.zonedText();
        Lazy[] cell = {Value.NULL};
        LeafConverter converter = new LeafConverter(field.asPrimitiveType(), leaf, value -> cell[0] = value);
        if (PlainPages.reads(descriptor) && !otherwiseEncoded.contains(field.getName())) {
            PlainPages pages = new PlainPages(descriptor, group.getPageReader(descriptor), converter);
            return rows -> pages.fill(rows, column);
        }
        ColumnReader values =
                new ColumnReaderImpl(descriptor, group.getPageReader(descriptor), converter, writerVersion());
        int present = descriptor.getMaxDefinitionLevel();
        return rows -> {
            for (Lazy[] row : rows) {
                if (values.getCurrentDefinitionLevel() == present) {
                    values.writeCurrentValueToConverter();
                    row[column] = cell[0];
                }
                values.consume();
            }
        };
    }

    private VersionParser.@Nullable ParsedVersion writerVersion() {
        String createdBy = reader.getFileMetaData().getCreatedBy();
        try {
            return createdBy == null ? null : VersionParser.parse(createdBy);
        } catch (VersionParser.VersionParseException e) {
            return null;
        }
    }

    private Consumer<Lazy[][]> nested(PageReadStore group, Type field, int column) {
        MessageType only = new MessageType(schema.getName(), field);
        Lazy[] cell = {Value.NULL};
        GroupConverter root = NestedTypes.fields(only, cells -> cell[0] = cells[0]);
        RecordReader<Lazy> values = new ColumnIOFactory(reader.getFileMetaData().getCreatedBy())
                .getColumnIO(only)
                .getRecordReader(group, new RecordMaterializer<Lazy>() {
                    @Override
                    public Lazy getCurrentRecord() {
                        return cell[0];
                    }

                    @Override
                    public GroupConverter getRootConverter() {
                        return root;
                    }
                });
        return rows -> Arrays.stream(rows).forEach(row -> row[column] = values.read());
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw unreadable.apply(e);
        }
    }
}
