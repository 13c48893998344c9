package io.millrace.mashup.parquet;

import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.NumberValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Reads a flat, optional column whose values are plain or in a dictionary, as those of stored entities are. Parquet's own reader takes
 * any column, but with a dozen calls for each cell.
 */
final class PlainPages {
    // The first version's name for a dictionary is still the usual one.
    @SuppressWarnings("deprecation")
    static final Set<Encoding> ENCODINGS =
            EnumSet.of(Encoding.PLAIN, Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY, Encoding.RLE);

    private static final Set<PrimitiveTypeName> TYPES = EnumSet.of(
            PrimitiveTypeName.INT32,
            PrimitiveTypeName.INT64,
            PrimitiveTypeName.DOUBLE,
            PrimitiveTypeName.BINARY,
            PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);

    private final ColumnDescriptor descriptor;
    private final PageReader pages;
    private final LeafConverter leaf;
    private int[] numbers = new int[0];

    /** The rows of a batch whose cells are not null. */
    private int[] present = new int[0];

    private ByteBuffer values = ByteBuffer.allocate(0);
    private HybridRuns levels = new HybridRuns(values, 1);
    private @Nullable HybridRuns ids;
    private int leftInPage;

    PlainPages(ColumnDescriptor descriptor, PageReader pages, LeafConverter leaf) throws IOException {
        this.descriptor = descriptor;
        this.pages = pages;
        this.leaf = leaf;
        DictionaryPage dictionary = pages.readDictionaryPage();
        if (dictionary != null) {
            leaf.setDictionary(dictionary.getEncoding().initDictionary(descriptor, dictionary));
        }
    }

    static boolean reads(ColumnDescriptor descriptor) {
        return descriptor.getMaxDefinitionLevel() == 1
                && TYPES.contains(descriptor.getPrimitiveType().getPrimitiveTypeName());
    }

    /** Leaves alone the cells that are null. */
    void fill(Lazy[][] rows, int column) {
        if (numbers.length < rows.length) {
            numbers = new int[rows.length];
            present = new int[rows.length];
        }
        for (int done = 0; done < rows.length; ) {
            while (leftInPage == 0) {
                startPage();
            }
            int count = Math.min(leftInPage, rows.length - done);
            levels.read(numbers, count);
            int found = 0;
            for (int i = 0; i < count; i++) {
                present[found] = done + i;
                found += numbers[i] == 1 ? 1 : 0;
            }
            read(rows, column, found);
            leftInPage -= count;
            done += count;
        }
    }

    private void read(Lazy[][] rows, int column, int count) {
        if (ids != null) {
            ids.read(numbers, count);
            for (int i = 0; i < count; i++) {
                rows[present[i]][column] = leaf.entry(numbers[i]);
            }
        } else if (leaf.holdsLongs()) {
            int start = values.position();
            for (int i = 0; i < count; i++) {
                rows[present[i]][column] = NumberValue.of(values.getLong(start + i * Long.BYTES));
            }
            values.position(start + count * Long.BYTES);
        } else {
            for (int i = 0; i < count; i++) {
                rows[present[i]][column] = next();
            }
        }
    }

    private Lazy next() {
        return switch (descriptor.getPrimitiveType().getPrimitiveTypeName()) {
            case INT32 -> leaf.whole(values.getInt());
            case INT64 -> leaf.whole(values.getLong());
            case DOUBLE -> NumberValue.of(values.getDouble());
            case BINARY -> leaf.bytes(take(values.getInt()));
            default -> leaf.bytes(take(descriptor.getPrimitiveType().getTypeLength()));
        };
    }

    private Binary take(int length) {
        int start = values.position();
        values.position(start + Objects.checkIndex(length, values.remaining() + 1));
        return Binary.fromConstantByteArray(values.array(), values.arrayOffset() + start, length);
    }

    private void startPage() {
        DataPage page = Objects.requireNonNull(pages.readPage(), "a column has too few values");
        Encoding encoding;
        if (page instanceof DataPageV2 split) {
            levels = new HybridRuns(bufferOf(split.getDefinitionLevels()), 1);
            values = bufferOf(split.getData());
            encoding = split.getDataEncoding();
        } else {
            DataPageV1 whole = (DataPageV1) page;
            require(whole.getDlEncoding() == Encoding.RLE);
            values = bufferOf(whole.getBytes());
            int length = values.getInt();
            levels = new HybridRuns(values.slice(Integer.BYTES, length), 1);
            values.position(Integer.BYTES + length);
            encoding = whole.getValueEncoding();
        }
        require(page.getValueCount() >= 0 && (encoding == Encoding.PLAIN || encoding.usesDictionary()));
        ids = encoding.usesDictionary() && values.hasRemaining() ? new HybridRuns(values, values.get()) : null;
        leftInPage = page.getValueCount();
    }

    private static void require(boolean asListed) {
        if (!asListed) {
            throw new IllegalArgumentException("a page is not as the footer says");
        }
    }

    private static ByteBuffer bufferOf(BytesInput bytes) {
        try {
            ByteBuffer buffer = bytes.toInputStream().slice((int) bytes.size());
            return (buffer.hasArray()
                            ? buffer.slice()
                            : ByteBuffer.allocate(buffer.remaining())
                                    .put(buffer)
                                    .flip())
                    .order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
