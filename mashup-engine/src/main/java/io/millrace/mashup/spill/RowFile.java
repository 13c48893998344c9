package io.millrace.mashup.spill;

import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Value;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows on disk, each at an address, and with some numbers beside it that can be changed. One thread adds rows, and after that any
 * may read them.
 */
final class RowFile {
    /** No row has this address. */
    static final long NONE = 0;

    /** The number by which a row names the next of its {@link #chain}. */
    static final int NEXT = 0;

    private static final int FIRST_BYTES = 1 << 16;
    private static final int MOST_BYTES = 1 << 25;

    private final Segments source;
    private final int numbers;
    private final CellCodec codec = new CellCodec();
    private final List<ByteBuffer> segments = new ArrayList<>();
    private int width;

    /** @param numbers how many each row has beside it */
    RowFile(Segments source, int numbers) {
        this.source = source;
        this.numbers = numbers;
    }

    /** Evaluates a row's cells, and gives its address. An error is kept for whoever reads its cell. */
    long add(Lazy[] row) {
        width = row.length;
        ByteBuffer bytes = codec.encode(evaluated(row));
        int size = numbers * Long.BYTES + Integer.BYTES + bytes.limit();
        if (segments.isEmpty() || last().remaining() < size) {
            segments.add(source.create(Math.max(
                    size, segments.isEmpty() ? FIRST_BYTES : 4 * Math.min(last().capacity(), MOST_BYTES / 4))));
        }
        int start = last().position();
        last().position(start + numbers * Long.BYTES).putInt(bytes.limit()).put(bytes);
        return (long) segments.size() << Integer.SIZE | start;
    }

    private static Lazy[] evaluated(Lazy[] row) {
        Lazy[] cells = row;
        for (int i = 0; i < row.length; i++) {
            if (!(row[i] instanceof Value || row[i] instanceof Lazy.Link)) {
                cells = cells == row ? Arrays.copyOf(row, row.length, Lazy[].class) : cells;
                cells[i] = Lazy.attempt(row[i]);
            }
        }
        return cells;
    }

    /** Adds a row to the chain that ends at an address, or starts one after {@link #NONE}. */
    long addAfter(long previous, Lazy[] row) {
        long address = add(row);
        if (previous != NONE) {
            set(previous, NEXT, address);
        }
        return address;
    }

    private ByteBuffer last() {
        return segments.get(segments.size() - 1);
    }

    private ByteBuffer segmentOf(long address) {
        return segments.get((int) (address >>> Integer.SIZE) - 1);
    }

    long get(long address, int number) {
        return segmentOf(address).getLong((int) address + number * Long.BYTES);
    }

    void set(long address, int number, long value) {
        segmentOf(address).putLong((int) address + number * Long.BYTES, value);
    }

    Lazy[] row(long address) {
        ByteBuffer segment = segmentOf(address);
        int start = (int) address + numbers * Long.BYTES;
        byte[] bytes = new byte[segment.getInt(start)];
        segment.get(start + Integer.BYTES, bytes);
        return codec.decode(width, bytes);
    }

    /** The address of the row that was added first, or {@link #NONE}. */
    long first() {
        return segments.isEmpty() ? NONE : 1L << Integer.SIZE;
    }

    /** The address of the row that was added after another, or {@link #NONE}. */
    long after(long address) {
        ByteBuffer segment = segmentOf(address);
        int start = (int) address + numbers * Long.BYTES;
        int end = start + Integer.BYTES + segment.getInt(start);
        long index = address >>> Integer.SIZE;
        return end < segment.position()
                ? index << Integer.SIZE | end
                : index < segments.size() ? (index + 1) << Integer.SIZE : NONE;
    }

    /** Rows that name each other, as a list that reads them when asked. */
    List<Lazy[]> chain(long first, int count) {
        return new Chain(first, count);
    }

    private final class Chain extends AbstractList<Lazy[]> {
        private final long first;
        private final int count;
        private volatile long @Nullable [] addresses;

        Chain(long first, int count) {
            this.first = first;
            this.count = count;
        }

        @Override
        public int size() {
            return count;
        }

        @Override
        public Lazy[] get(int index) {
            if (Objects.checkIndex(index, count) == 0) {
                return row(first);
            }
            long[] known = addresses;
            if (known == null) {
                known = LongStream.iterate(first, address -> RowFile.this.get(address, NEXT))
                        .limit(count)
                        .toArray();
                addresses = known;
            }
            return row(known[index]);
        }

        @Override
        public Iterator<Lazy[]> iterator() {
            return new Iterator<>() {
                private long address = first;

                @Override
                public boolean hasNext() {
                    return address != NONE;
                }

                @Override
                public Lazy[] next() {
                    Lazy[] row = row(address);
                    address = RowFile.this.get(address, NEXT);
                    return row;
                }
            };
        }
    }
}
