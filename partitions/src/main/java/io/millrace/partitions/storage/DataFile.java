package io.millrace.partitions.storage;

import org.jspecify.annotations.Nullable;

/**
 * A Parquet file as a manifest or a commit lists it.
 *
 * @param checksum null for a file that was written before checksums were recorded
 */
public record DataFile(String key, @Nullable Checksum checksum) {
    /** Identifies the file's content by its size and checksum, or by its key if it has no checksum. */
    public String content() {
        return checksum == null ? key : checksum.bytes() + ":" + checksum.crc32c();
    }
}
