package io.millrace.partitions.log;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.storage.Storage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbered entries, each written once. Of several writers that race for a number, one wins. A workspace's manifests, a
 * stream's commits and an inbox's requests are each such a log.
 *
 * <p>A deleted entry's number must not be won again. A {@linkplain #trimmed trimmed} log records a floor before it
 * deletes, and a writer that finds itself below the floor has lost. In the log of {@linkplain #manifests manifests}, a
 * writer's lease keeps every version after the one that it read.
 */
public record CommitLog(
        Storage storage,
        Clock clock,
        Numbering entries,
        @Nullable Numbering floors) {
    /** Trimming keeps entries several times as long as this, which allows for clocks that differ. */
    private static final Duration SURELY_KEPT = Duration.ofSeconds(5);

    public record Entry(long number, byte[] content) {}

    /** An entry as a listing shows it. One that was deleted and written again under its number is not equal. */
    public record Listed(long number, Storage.Entry stored) {}

    /** Keys that are a number, padded with zeros so that a listing is in order. */
    record Numbering(String folder, int digits, String suffix) {
        String key(long number) {
            String written = Long.toString(number);
            return folder + "/" + "0".repeat(digits - written.length()) + written + suffix;
        }

        long numberOf(Storage.Entry stored) {
            return Long.parseLong(stored.key(), folder.length() + 1, folder.length() + 1 + digits, 10);
        }

        List<Storage.Entry> list(Storage storage) {
            Pattern form = Pattern.compile(Pattern.quote(folder) + "/\\d{" + digits + "}" + Pattern.quote(suffix));
            return storage.list(folder).stream()
                    .filter(stored -> form.matcher(stored.key()).matches())
                    .toList();
        }

        long highest(Storage storage) {
            List<Storage.Entry> all = list(storage);
            return all.isEmpty() ? 0 : numberOf(all.get(all.size() - 1));
        }
    }

    public static CommitLog manifests(Storage storage, Clock clock) {
        return new CommitLog(storage, clock, new Numbering("manifests", 12, ".json"), null);
    }

    /** A log whose oldest entries can be {@linkplain #trim deleted} while others write to it. */
    public static CommitLog trimmed(Storage storage, Clock clock, String folder) {
        return new CommitLog(
                storage, clock, new Numbering(folder + "/entries", 16, ""), new Numbering(folder + "/floor", 16, ""));
    }

    /** The entries that are kept, newest first. */
    public List<Listed> listing() {
        return entries.list(storage).stream()
                .map(stored -> new Listed(entries.numberOf(stored), stored))
                .sorted(Comparator.comparingLong(Listed::number).reversed())
                .toList();
    }

    /** 0 if the log is empty. */
    public long newestNumber() {
        return entries.highest(storage);
    }

    public Optional<Entry> read(long number) {
        return storage.read(entries.key(number)).map(content -> new Entry(number, content));
    }

    public Optional<Entry> newest() {
        return newestFrom(newestNumber());
    }

    /** The newest entry, given the highest number of a listing. Another writer may have replaced that one since. */
    public Optional<Entry> newestFrom(long listed) {
        Optional<Entry> entry = listed == 0 ? Optional.empty() : read(listed);
        if (listed == 0 || entry.isPresent()) {
            return entry;
        }
        long again = newestNumber();
        if (again == listed) {
            throw new Fault(Fault.Reason.STORAGE, place(listed) + " is listed, but cannot be read.");
        }
        return newestFrom(again);
    }

    /**
     * Writes an entry, and gives whether it counts: false if another writer had the number. A writer knows its entry by
     * its content, so no two writers may give the same. After a fault, see {@link #isOutcomeUnknown}.
     */
    public boolean append(long number, byte[] content) {
        Instant began = clock.instant();
        Fault failure = null;
        boolean stored = false;
        try {
            stored = storage.create(entries.key(number), content);
        } catch (Fault fault) {
            failure = fault;
        }
        boolean belowFloor;
        try {
            // The answer may have been lost, or the storage's client may have repeated the request and met its own
            // entry.
            stored = stored
                    || read(number)
                            .filter(found -> Arrays.equals(found.content(), content))
                            .isPresent();
            belowFloor = floors != null && number < floors.highest(storage);
        } catch (Fault unanswered) {
            throw new Fault(Fault.Reason.STORAGE, unanswered.summary(), new UnknownOutcome(unanswered));
        }
        if (belowFloor && began.plus(SURELY_KEPT).isBefore(clock.instant())) {
            // The entry may have been used and trimmed meanwhile, so writing it again could repeat its rows.
            throw new Fault(
                    Fault.Reason.STORAGE,
                    "Writing " + place(number) + " took so long that it is not known whether it counted. "
                            + "Look for its rows before you send them again.",
                    new UnknownOutcome(failure));
        }
        if (failure != null && !stored) {
            throw failure;
        }
        return stored && !belowFloor;
    }

    /** Whether an append that threw this may count all the same. */
    public static boolean isOutcomeUnknown(Fault failure) {
        return failure.getCause() instanceof UnknownOutcome;
    }

    /** Deletes one entry, which the caller knows that no writer may still try to create. */
    public void delete(long number) {
        storage.delete(entries.key(number));
    }

    /** Deletes the entries before a number. Those written after some time stay, since their writers may still check them. */
    public void trim(long before, Instant writtenBy) {
        Numbering marks = Objects.requireNonNull(floors, "not a trimmed log");
        List<Storage.Entry> old = entries.list(storage).stream()
                .takeWhile(entry ->
                        entries.numberOf(entry) < before && !entry.modified().isAfter(writtenBy))
                .toList();
        if (old.isEmpty()) {
            return;
        }
        long floor = entries.numberOf(old.get(old.size() - 1)) + 1;
        storage.create(marks.key(floor), new byte[0]);
        old.forEach(entry -> storage.delete(entry.key()));
        // The floor before this one stays, so that a listing made meanwhile cannot miss both.
        List<Storage.Entry> lower = marks.list(storage).stream()
                .filter(entry -> marks.numberOf(entry) < floor)
                .toList();
        lower.subList(0, Math.max(0, lower.size() - 1)).forEach(entry -> storage.delete(entry.key()));
    }

    /** Where an entry is, for messages. */
    public String place(long number) {
        return storage.localFolder().resolve(entries.key(number)).toString();
    }

    private static final class UnknownOutcome extends Exception {
        private static final long serialVersionUID = 1L;

        UnknownOutcome(@Nullable Fault cause) {
            super(cause);
        }
    }
}
