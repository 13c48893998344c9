package io.millrace.partitions.storage;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A JSON object whose last property is the checksum of the bytes before that property. */
public final class CheckedJson {
    /** The name of that property. */
    public static final String PROPERTY = "crc32c";

    private static final int ENDING_BYTES = ending(new byte[0], 0).length;

    private CheckedJson() {}

    /** Adds the checksum to an object that has properties, and nothing after its closing brace. */
    public static byte[] withChecksum(byte[] object) {
        int length = object.length - 1;
        return ByteBuffer.allocate(length + ENDING_BYTES)
                .put(object, 0, length)
                .put(ending(object, length))
                .array();
    }

    public static boolean isIntact(byte[] object) {
        int length = object.length - ENDING_BYTES;
        return length > 0 && Arrays.equals(object, length, object.length, ending(object, length), 0, ENDING_BYTES);
    }

    private static byte[] ending(byte[] object, int length) {
        return (",\"" + PROPERTY + "\":\"" + Checksum.of(object, length).crc32c() + "\"}")
                .getBytes(StandardCharsets.UTF_8);
    }
}
