package io.millrace.partitions.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/**
 * What a file held when it was written.
 *
 * @param crc32c eight hexadecimal digits
 */
public record Checksum(long bytes, String crc32c) {
    private static final int BUFFER_BYTES = 1 << 18;

    public static Checksum of(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            CRC32C crc = new CRC32C();
            ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, channel.size() + 1));
            while (channel.read(buffer.clear()) >= 0) {
                crc.update(buffer.flip());
            }
            return new Checksum(channel.position(), digits(crc));
        } catch (IOException e) {
            throw LocalStorage.fault("read", file, e);
        }
    }

    /** The checksum of the first bytes of some content. */
    public static Checksum of(byte[] content, int length) {
        CRC32C crc = new CRC32C();
        crc.update(content, 0, length);
        return new Checksum(length, digits(crc));
    }

    private static String digits(CRC32C crc) {
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
