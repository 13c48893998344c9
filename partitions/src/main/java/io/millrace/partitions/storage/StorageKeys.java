package io.millrace.partitions.storage;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Parts of storage keys. */
public final class StorageKeys {
    private static final int LONGEST = 40;

    private StorageKeys() {}

    static String random() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    /** A recognisable form of a name that every file system and every glob takes literally. It is not unique. */
    public static String plain(String name) {
        String plain = name.replaceAll("[^A-Za-z0-9_-]", "_");
        return plain.substring(0, Math.min(plain.length(), LONGEST));
    }
}
