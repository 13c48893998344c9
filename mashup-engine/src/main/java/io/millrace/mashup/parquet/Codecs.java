package io.millrace.mashup.parquet;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;

/** Page compression in pure Java, which spares us Hadoop's runtime and the unpacking of native libraries. */
public final class Codecs implements CompressionCodecFactory {
    /** Always Snappy. */
    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName name) {
        SnappyCompressor snappy = new SnappyCompressor();
        return new BytesInputCompressor() {
            @Override
            public BytesInput compress(BytesInput page) throws IOException {
                byte[] plain = bytesOf(page);
                byte[] packed = new byte[snappy.maxCompressedLength(plain.length)];
                return BytesInput.from(packed, 0, snappy.compress(plain, 0, plain.length, packed, 0, packed.length));
            }

            @Override
            public CompressionCodecName getCodecName() {
                return CompressionCodecName.SNAPPY;
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
        Unpacker unpacker = unpacker(name);
        return new BytesInputDecompressor() {
            @Override
            public BytesInput decompress(BytesInput page, int size) throws IOException {
                return BytesInput.from(size == 0 ? new byte[0] : unpacker.unpack(bytesOf(page), size));
            }

            @Override
            public void decompress(ByteBuffer input, int packedSize, ByteBuffer output, int size) throws IOException {
                byte[] packed = new byte[packedSize];
                input.get(packed);
                output.put(unpacker.unpack(packed, size));
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public void release() {}

    private interface Unpacker {
        byte[] unpack(byte[] packed, int size) throws IOException;
    }

    private static Unpacker unpacker(CompressionCodecName name) {
        return switch (name) {
            case UNCOMPRESSED -> (packed, size) -> packed;
            case SNAPPY -> block(new SnappyDecompressor());
            case ZSTD -> block(new ZstdDecompressor());
            case LZ4_RAW -> block(new Lz4Decompressor());
            case LZ4 -> hadoopFrames(new Lz4Decompressor());
            case LZO -> hadoopFrames(new LzoDecompressor());
            case GZIP -> (packed, size) -> readAll(new GZIPInputStream(new ByteArrayInputStream(packed)), size);
            case BROTLI -> (packed, size) -> readAll(new BrotliInputStream(new ByteArrayInputStream(packed)), size);
        };
    }

    private static Unpacker block(Decompressor codec) {
        return (packed, size) -> {
            byte[] plain = new byte[size];
            checkSize(codec.decompress(packed, 0, packed.length, plain, 0, size), size);
            return plain;
        };
    }

    /** Hadoop puts lengths before each block. Some writers leave them out under the same codec name. */
    private static Unpacker hadoopFrames(Decompressor codec) {
        return (packed, size) -> {
            ByteBuffer in = ByteBuffer.wrap(packed);
            if (packed.length < 8 || in.getInt(0) <= 0 || in.getInt(0) > size || in.getInt(4) > packed.length - 8) {
                return block(codec).unpack(packed, size);
            }
            byte[] plain = new byte[size];
            int filled = 0;
            while (filled < size) {
                int frameEnd = filled + in.getInt();
                while (filled < frameEnd) {
                    int length = in.getInt();
                    filled += codec.decompress(packed, in.position(), length, plain, filled, size - filled);
                    in.position(in.position() + length);
                }
            }
            return plain;
        };
    }

    private static byte[] readAll(InputStream stream, int size) throws IOException {
        try (stream) {
            byte[] plain = stream.readNBytes(size);
            checkSize(plain.length, size);
            return plain;
        }
    }

    private static void checkSize(int found, int expected) throws IOException {
        if (found != expected) {
            throw new IOException("a page holds " + found + " bytes instead of " + expected);
        }
    }

    private static byte[] bytesOf(BytesInput page) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream((int) page.size()) {
            /** It is full, so no copy is needed. */
            @Override
            public synchronized byte[] toByteArray() {
                return buf;
            }
        };
        page.writeAllTo(out);
        return out.toByteArray();
    }
}
