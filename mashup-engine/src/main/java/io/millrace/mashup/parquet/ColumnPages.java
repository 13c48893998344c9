package io.millrace.mashup.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Collects one flat, optional column of a row group into pages. Parquet's own column writer provides for nesting in every cell, which
 * made it the largest cost of a load. Values go into a dictionary until that is full, and are plain from then on.
 */
final class ColumnPages {
    private static final int PAGE_ROWS = 20_000;
    private static final int PAGE_BYTES = 1 << 20;

    /** With the usual megabyte, a third of a write goes into dictionaries that are then given up. */
    private static final int MOST_DICTIONARY_BYTES = 1 << 15;

    private static final int FIRST_SIZE = 64;

    private final PrimitiveType type;
    private final PageWriter pages;
    private final BitSet nulls = new BitSet();
    private final BitSet truths = new BitSet();
    private final NumberIds numberIds = new NumberIds();
    private final Map<String, Integer> textIds = new HashMap<>();
    private final List<Binary> texts = new ArrayList<>();

    /** The dictionary's entries while it is in use, and then the page's values. */
    private ByteBuffer plain = ByteBuffer.allocate(FIRST_SIZE).order(ByteOrder.LITTLE_ENDIAN);

    private Statistics<?> statistics;
    private int[] ids = new int[FIRST_SIZE];
    private boolean inDictionary;
    private int entries;
    private int rows;
    private int values;

    ColumnPages(PrimitiveType type, PageWriter pages) {
        this.type = type;
        this.pages = pages;
        this.statistics = Statistics.createStats(type);
        this.inDictionary = type.getPrimitiveTypeName() != PrimitiveTypeName.BOOLEAN
                && type.getPrimitiveTypeName() != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                && (type.getPrimitiveTypeName() != PrimitiveTypeName.BINARY || type.getLogicalTypeAnnotation() != null);
    }

    void write(ColumnCells cells, int count) throws IOException {
        if (inDictionary && ids.length < values + count) {
            ids = Arrays.copyOf(ids, 2 * (values + count));
        }
        for (int row = 0; row < count; row++) {
            if (cells.nulls[row]) {
                nulls.set(rows + row);
            }
        }
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> writeBooleans(cells, count);
            case BINARY -> writeBinaries(cells, count);
            case FIXED_LEN_BYTE_ARRAY -> writeDecimals(cells, count);
            default -> writeNumbers(cells, count);
        }
        rows += count;
        boolean full = plain.position() >= (inDictionary ? MOST_DICTIONARY_BYTES : PAGE_BYTES);
        if (rows >= PAGE_ROWS || full) {
            writePage();
            if (inDictionary && full) {
                writeDictionary();
            }
        }
    }

    private void writeBooleans(ColumnCells cells, int count) {
        for (int row = 0; row < count; row++) {
            if (!cells.nulls[row]) {
                statistics.updateStats(cells.numbers[row] != 0);
                truths.set(values++, cells.numbers[row] != 0);
            }
        }
    }

    private void writeNumbers(ColumnCells cells, int count) {
        long[] numbers = cells.numbers;
        int present = 0;
        for (int row = 0; row < count; row++) {
            if (!cells.nulls[row]) {
                numbers[present++] = numbers[row];
            }
        }
        countIn(numbers, present);
        int added = inDictionary ? keepNewEntries(numbers, present) : present;
        ByteBuffer page = room(added * Long.BYTES);
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.INT32) {
            Arrays.stream(numbers, 0, added).forEach(number -> page.putInt((int) number));
        } else {
            page.asLongBuffer().put(numbers, 0, added);
            page.position(page.position() + added * Long.BYTES);
        }
        values += present;
    }

    private void countIn(long[] numbers, int count) {
        if (type.getPrimitiveTypeName() == PrimitiveTypeName.DOUBLE) {
            for (int i = 0; i < count; i++) {
                statistics.updateStats(Double.longBitsToDouble(numbers[i]));
            }
        } else if (count > 0) {
            long least = numbers[0];
            long greatest = numbers[0];
            for (int i = 1; i < count; i++) {
                least = Math.min(least, numbers[i]);
                greatest = Math.max(greatest, numbers[i]);
            }
            countIn(least);
            countIn(greatest);
        }
    }

    private void countIn(long number) {
        switch (type.getPrimitiveTypeName()) {
            case INT32 -> statistics.updateStats((int) number);
            case INT64 -> statistics.updateStats(number);
            default ->
                statistics.updateStats(Binary.fromConstantByteArray(
                        putCurrency(ByteBuffer.allocate(type.getTypeLength()).order(ByteOrder.LITTLE_ENDIAN), number)
                                .array()));
        }
    }

    /** Notes each number's id, moves those that are new to the front, and gives their count. */
    private int keepNewEntries(long[] numbers, int count) {
        int known = entries;
        for (int i = 0; i < count; i++) {
            ids[values + i] = numberIds.idOf(numbers[i]);
            if (ids[values + i] == entries) {
                numbers[entries++ - known] = numbers[i];
            }
        }
        return entries - known;
    }

    private void writeDecimals(ColumnCells cells, int count) {
        ByteBuffer page = room(count * type.getTypeLength());
        int currencies = 0;
        for (int row = 0; row < count; row++) {
            if (cells.nulls[row]) {
                continue;
            }
            values++;
            if (cells.objects[row] instanceof byte[] digits) {
                statistics.updateStats(Binary.fromConstantByteArray(digits));
                page.put(digits);
            } else {
                putCurrency(page, cells.numbers[row]);
                cells.numbers[currencies++] = cells.numbers[row];
            }
        }
        countIn(cells.numbers, currencies);
    }

    /** A decimal alone has its high byte first. */
    private static ByteBuffer putCurrency(ByteBuffer littleEndian, long units) {
        return littleEndian.put((byte) (units < 0 ? -1 : 0)).putLong(Long.reverseBytes(units));
    }

    private void writeBinaries(ColumnCells cells, int count) {
        for (int row = 0; row < count; row++) {
            if (cells.nulls[row]) {
                continue;
            }
            Object cell = Objects.requireNonNull(cells.objects[row]);
            cells.objects[row] = null;
            if (inDictionary) {
                ids[values] = idOf((String) cell);
            } else {
                statistics.updateStats(
                        put(cell instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) cell));
            }
            values++;
        }
    }

    private int idOf(String text) {
        Integer known = textIds.get(text);
        if (known != null) {
            return known;
        }
        textIds.put(text, entries);
        texts.add(put(text.getBytes(StandardCharsets.UTF_8)));
        return entries++;
    }

    private Binary put(byte[] bytes) {
        room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
        return Binary.fromConstantByteArray(bytes);
    }

    long bytes() {
        return pages.getMemSize() + plain.position() + rows;
    }

    void finish() throws IOException {
        if (rows > 0) {
            writePage();
        }
        if (inDictionary) {
            writeDictionary();
        }
    }

    private ByteBuffer room(int bytes) {
        if (plain.remaining() < bytes) {
            plain = ByteBuffer.allocate(Math.max(2 * plain.position(), plain.position() + bytes))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(plain.flip());
        }
        return plain;
    }

    // Every reader knows the first version's name for a dictionary.
    @SuppressWarnings("deprecation")
    private void writePage() throws IOException {
        inDictionary &= entries > 0;
        statistics.incrementNumNulls(rows - values);
        BytesInput levels = levels();
        pages.writePage(
                BytesInput.concat(
                        BytesInput.fromInt((int) levels.size()), levels, inDictionary ? encodedIds() : plainValues()),
                rows,
                rows,
                statistics,
                Encoding.RLE,
                Encoding.RLE,
                inDictionary ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
        if (!inDictionary) {
            plain.clear();
        }
        statistics = Statistics.createStats(type);
        nulls.clear();
        truths.clear();
        rows = 0;
        values = 0;
    }

    @SuppressWarnings("deprecation")
    private void writeDictionary() throws IOException {
        pages.writeDictionaryPage(new DictionaryPage(plainValues(), entries, Encoding.PLAIN_DICTIONARY));
        plain.clear();
        inDictionary = false;
    }

    private BytesInput plainValues() {
        return type.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN
                ? BytesInput.from(Arrays.copyOf(truths.toByteArray(), BytesUtils.paddedByteCountFromBits(values)))
                : BytesInput.from(plain.array(), 0, plain.position());
    }

    /** A 1 for each value and a 0 for each null. Without nulls, that is one run. */
    private BytesInput levels() throws IOException {
        if (values == rows) {
            return BytesInput.concat(BytesInput.fromUnsignedVarInt(rows << 1), BytesInput.from(new byte[] {1}));
        }
        RunLengthBitPackingHybridEncoder runs = runs(1);
        for (int row = 0; row < rows; row++) {
            runs.writeInt(nulls.get(row) ? 0 : 1);
        }
        return runs.toBytes();
    }

    /** It also counts each text into the statistics, once for the page. */
    private BytesInput encodedIds() throws IOException {
        int width = BytesUtils.getWidthFromMaxInt(entries - 1);
        RunLengthBitPackingHybridEncoder runs = runs(width);
        boolean[] used = new boolean[entries];
        for (int i = 0; i < values; i++) {
            runs.writeInt(ids[i]);
            used[ids[i]] = true;
        }
        for (int id = 0; id < texts.size(); id++) {
            if (used[id]) {
                statistics.updateStats(texts.get(id));
            }
        }
        return BytesInput.concat(BytesInput.from(new byte[] {(byte) width}), runs.toBytes());
    }

    private static RunLengthBitPackingHybridEncoder runs(int width) {
        return new RunLengthBitPackingHybridEncoder(
                width, FIRST_SIZE, PAGE_BYTES, HeapByteBufferAllocator.getInstance());
    }

    /** Numbers longs in the order in which they first appear, without boxing them. */
    private static final class NumberIds {
        private static final long SPREAD = 0x9E3779B97F4A7C15L;

        private long[] numbers = new long[4];

        /** Each id plus one, or zero for a free slot. */
        private int[] slots = new int[2 * numbers.length];

        private int size;

        int idOf(long number) {
            int slot = slotOf(number);
            if (slots[slot] != 0) {
                return slots[slot] - 1;
            }
            numbers[size++] = number;
            slots[slot] = size;
            if (size == numbers.length) {
                numbers = Arrays.copyOf(numbers, 2 * size);
                slots = new int[2 * numbers.length];
                for (int id = 0; id < size; id++) {
                    slots[slotOf(numbers[id])] = id + 1;
                }
            }
            return size - 1;
        }

        private int slotOf(long number) {
            int slot = (int) (number * SPREAD >>> Long.numberOfLeadingZeros(slots.length - 1));
            while (slots[slot] != 0 && numbers[slots[slot] - 1] != number) {
                slot = (slot + 1) & (slots.length - 1);
            }
            return slot;
        }
    }
}
