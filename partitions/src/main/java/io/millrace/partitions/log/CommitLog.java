package io.millrace.partitions.log;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.storage.Storage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Numbered entries, each written once. Of writers that race for a number one wins, and that holds after old entries
 * are deleted too: a floor is recorded first, and a writer that finds itself below it has lost.
 */
public final class CommitLog {
    private static final int DIGITS = 16;

    /** Entries are kept several times as long as this, which allows for clocks that differ. */
    private static final Duration SURELY_KEPT = Duration.ofSeconds(5);

    private final Storage storage;
    private final Clock clock;
    private final String entries;
    private final String floors;

    public record Numbered(long number, byte[] content) {}

    public CommitLog(Storage storage, String folder, Clock clock) {
        this.clock = clock;
        this.storage = storage;
        this.entries = folder + "/entries";
        this.floors = folder + "/floor";
    }

    public Optional<byte[]> read(long number) {
        return storage.read(key(entries, number));
    }

    public Optional<Numbered> newest() {
        for (long missing = 0; ; ) {
            long number = highest(entries);
            if (number == 0) {
                return Optional.empty();
            }
            Optional<byte[]> content = read(number);
            if (content.isPresent()) {
                return Optional.of(new Numbered(number, content.get()));
            }
            if (number == missing) {
                throw new Fault(Fault.Reason.STORAGE, place(number) + " is listed, but cannot be read.");
            }
            missing = number;
        }
    }

    /**
     * False if another writer had the number. No two writers may give the same content. If the writer was paused for so
     * long that its own entry may have been used and deleted, this fails, since writing it again could repeat it.
     */
    public boolean append(long number, byte[] content) {
        Instant began = clock.instant();
        // A request that the storage's client repeated finds its own first attempt.
        boolean stored = storage.create(key(entries, number), content)
                || read(number).filter(found -> Arrays.equals(found, content)).isPresent();
        if (number >= highest(floors)) {
            return stored;
        }
        if (began.plus(SURELY_KEPT).isBefore(clock.instant())) {
            throw new Fault(
                    Fault.Reason.STORAGE,
                    "Writing " + place(number) + " took so long that it is not known whether it counted. "
                            + "Look for its rows before you send them again.");
        }
        return false;
    }

    /** Deletes the entries before a number, except those written after some time, whose writers may yet look. */
    public void trim(long before, Instant writtenBy) {
        List<Storage.Entry> old = numbered(entries).stream()
                .takeWhile(
                        entry -> numberOf(entry) < before && !entry.modified().isAfter(writtenBy))
                .toList();
        if (old.isEmpty()) {
            return;
        }
        long floor = numberOf(old.get(old.size() - 1)) + 1;
        storage.create(key(floors, floor), new byte[0]);
        old.forEach(entry -> storage.delete(entry.key()));
        // The floor before this one stays, so that a listing made meanwhile cannot miss both.
        List<Storage.Entry> lower = numbered(floors).stream()
                .filter(entry -> numberOf(entry) < floor)
                .toList();
        lower.subList(0, Math.max(0, lower.size() - 1)).forEach(entry -> storage.delete(entry.key()));
    }

    public String place(long number) {
        return storage.localFolder().resolve(key(entries, number)).toString();
    }

    private long highest(String folder) {
        List<Storage.Entry> all = numbered(folder);
        return all.isEmpty() ? 0 : numberOf(all.get(all.size() - 1));
    }

    private List<Storage.Entry> numbered(String folder) {
        return storage.list(folder).stream()
                .filter(entry -> entry.key().length() == folder.length() + 1 + DIGITS
                        && entry.key().chars().skip(folder.length() + 1L).allMatch(Character::isDigit))
                .toList();
    }

    private static long numberOf(Storage.Entry entry) {
        return Long.parseLong(entry.key().substring(entry.key().length() - DIGITS));
    }

    private static String key(String folder, long number) {
        String digits = Long.toString(number);
        return folder + "/" + "0".repeat(DIGITS - digits.length()) + digits;
    }
}
