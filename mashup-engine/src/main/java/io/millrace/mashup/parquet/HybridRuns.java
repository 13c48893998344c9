package io.millrace.mashup.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/** Reads Parquet's hybrid of repeated and bit-packed numbers, many at a time. */
final class HybridRuns {
    private static final int GROUP = 8;

    private final ByteBuffer bytes;
    private final int width;
    private final BytePacker packer;
    private final int[] group = new int[GROUP];
    private int inGroup = GROUP;
    private long left;
    private boolean packed;
    private int repeated;

    HybridRuns(ByteBuffer bytes, int width) {
        this.bytes = bytes;
        this.width = width;
        this.packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
    }

    void read(int[] numbers, int count) {
        for (int done = 0; done < count; ) {
            if (left == 0) {
                startRun();
            }
            int taken = (int) Math.min(left, count - done);
            if (packed) {
                unpack(numbers, done, done + taken);
            } else {
                Arrays.fill(numbers, done, done + taken, repeated);
            }
            left -= taken;
            done += taken;
        }
    }

    private void startRun() {
        long header = 0;
        int next = 0x80;
        for (int shift = 0; (next & 0x80) != 0 && shift < Integer.SIZE; shift += 7) {
            next = bytes.get();
            header |= (long) (next & 0x7F) << shift;
        }
        left = (header & 1) == 1 ? GROUP * (header >>> 1) : header >>> 1;
        // Numbers of no bits are all zero, and the library's packer for them writes nothing.
        packed = (header & 1) == 1 && width > 0;
        repeated = 0;
        for (int shift = 0; !packed && shift < width; shift += Byte.SIZE) {
            repeated |= (bytes.get() & 0xFF) << shift;
        }
    }

    private void unpack(int[] numbers, int from, int to) {
        for (int at = from; at < to; ) {
            if (inGroup < GROUP) {
                numbers[at++] = group[inGroup++];
            } else if (to - at >= GROUP) {
                unpackGroup(numbers, at);
                at += GROUP;
            } else {
                unpackGroup(group, 0);
                inGroup = 0;
            }
        }
    }

    private void unpackGroup(int[] numbers, int at) {
        if (bytes.remaining() >= width) {
            packer.unpack8Values(bytes, bytes.position(), numbers, at);
            bytes.position(bytes.position() + width);
        } else {
            // Some writers leave out the padding of the last group.
            packer.unpack8Values(ByteBuffer.allocate(width).put(bytes.get()).put(bytes), 0, numbers, at);
        }
    }
}
