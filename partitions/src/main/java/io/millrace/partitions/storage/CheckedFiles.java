package io.millrace.partitions.storage;

import io.millrace.mashup.value.Fault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Checks a data file against its recorded size and checksum before an engine is given its path. */
public final class CheckedFiles {
    /** Holds an empty file for each data file that a reader found damaged, so that the next refresh looks at it. */
    public static final String REPORTS = "damaged";

    private static final int MOST_REMEMBERED = 20_000;

    /** A failing disk can change a file without changing its times, so a file is checked again after this long. */
    private static final Duration CHECK_HOLDS = Duration.ofMinutes(10);

    /** The time of the last status change cannot be set back, as the time of modification can. */
    private static final String STAMP =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
                    ? "unix:size,ctime,ino"
                    : "size,lastModifiedTime";

    private static final Map<Path, Passed> PASSED = new ConcurrentHashMap<>();

    private record Passed(Checksum checksum, Map<String, Object> stamp, long atNanos) {}

    private CheckedFiles() {}

    /**
     * @param owner what the file holds the data of
     * @param advice what to do if it is damaged
     */
    public static Path path(Storage storage, DataFile file, String owner, String advice) {
        Path path = storage.file(file.key());
        Optional<String> damage = damage(path, file);
        if (damage.isPresent()) {
            damage = damageAtOrigin(storage, file);
        }
        if (damage.isEmpty()) {
            return path;
        }
        Fault fault = new Fault(
                Fault.Reason.STORAGE, "The stored data of " + owner + " is damaged: " + damage.get() + ". " + advice);
        try {
            storage.replace(reportKey(file.key()), new byte[0]);
        } catch (Fault readOnly) {
            fault.addSuppressed(readOnly);
        }
        throw fault;
    }

    /** What is wrong with the file in the storage itself, and not only with a copy of it. */
    public static Optional<String> damageAtOrigin(Storage storage, DataFile file) {
        storage.dropCopy(file.key());
        return damage(storage.file(file.key()), file);
    }

    public static String reportKey(String key) {
        return REPORTS + "/" + key;
    }

    public static Optional<String> wrongSize(DataFile file, long bytes) {
        return Optional.ofNullable(file.checksum())
                .filter(written -> written.bytes() != bytes)
                .map(written -> file.key() + " has " + bytes + " bytes instead of " + written.bytes());
    }

    public static Optional<String> missing(DataFile file) {
        return Optional.of(file.key() + " is missing");
    }

    private static Optional<String> damage(Path path, DataFile file) {
        try {
            Map<String, Object> stamp = Files.readAttributes(path, STAMP);
            Checksum written = file.checksum();
            if (written == null) {
                return endsAsParquet(path) ? Optional.empty() : Optional.of(file.key() + " is cut short");
            }
            Passed passed = PASSED.get(path);
            if (passed != null
                    && passed.checksum().equals(written)
                    && passed.stamp().equals(stamp)
                    && System.nanoTime() - passed.atNanos() < CHECK_HOLDS.toNanos()) {
                return Optional.empty();
            }
            Checksum found = Checksum.of(path);
            if (!found.equals(written)) {
                return wrongSize(file, found.bytes())
                        .or(() -> Optional.of(file.key() + " does not match its checksum"));
            }
            remember(path, written, stamp);
            return Optional.empty();
        } catch (NoSuchFileException e) {
            return missing(file);
        } catch (IOException e) {
            throw LocalStorage.fault("read", path, e);
        }
    }

    /** The checksum of a file that has just been written. Reading it for that counts as its first check. */
    public static Checksum checksumOfNew(Path path) {
        try {
            Map<String, Object> stamp = Files.readAttributes(path, STAMP);
            Checksum checksum = Checksum.of(path);
            remember(path, checksum, stamp);
            return checksum;
        } catch (IOException e) {
            throw LocalStorage.fault("read", path, e);
        }
    }

    private static void remember(Path path, Checksum checksum, Map<String, Object> stamp) {
        if (PASSED.size() >= MOST_REMEMBERED) {
            PASSED.clear();
        }
        PASSED.put(path, new Passed(checksum, stamp, System.nanoTime()));
    }

    private static boolean endsAsParquet(Path path) throws IOException {
        ByteBuffer magic = StandardCharsets.US_ASCII.encode("PAR1");
        ByteBuffer end = ByteBuffer.allocate(magic.limit());
        try (FileChannel channel = FileChannel.open(path)) {
            channel.read(end, Math.max(0, channel.size() - end.limit()));
            return channel.size() > end.capacity() && end.flip().equals(magic);
        }
    }
}
