package io.millrace.streaming.input;

import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.value.Fault;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.Micros;
import io.millrace.streaming.event.EventDecoder;
import io.millrace.streaming.process.Message;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Reads files in the order of their names, and whatever is appended to them later. */
record FileConnector(EventFiles files, PathMatcher pattern, LongSupplier clock) implements EventSource {
    private static final int BYTES_AT_ONCE = 1 << 20;
    private static final int LARGEST_DOCUMENT = 256 << 20;
    private static final int SIGNED_BYTES = 256;
    private static final long SHORTEST_PAUSE = Micros.SECOND / 2;

    /** After this long, a file that ends half-way through an event is broken rather than being written. */
    private static final long SETTLED = 60 * Micros.SECOND;

    /** A folder that is empty for a moment, as when a mount fails, must not make every file new. */
    private static final long FORGOTTEN = 3600 * Micros.SECOND;

    /** @param signature of the bytes that were read, by which a file that was replaced is known */
    private record Place(long offset, long modified, long signature) {
        static final Place START = new Place(0, 0, 0);

        static Place parse(String text) {
            long[] parts = Stream.of(text.split(" ")).mapToLong(Long::parseLong).toArray();
            return new Place(parts[0], parts[1], parts[2]);
        }

        String text() {
            return offset + " " + modified + " " + signature;
        }
    }

    private List<EventFiles.Listed> matching() {
        return files.list().stream()
                .filter(file -> pattern.matches(Path.of(file.name())))
                .sorted(Comparator.comparing(EventFiles.Listed::name))
                .toList();
    }

    @Override
    public Reading open(Map<String, String> positions, Map<String, String> memory) {
        return new Watch(memory);
    }

    @Override
    public List<Message> sample(int count) {
        return matching().stream()
                .filter(file -> file.size() > 0)
                .max(Comparator.comparingLong(EventFiles.Listed::modified))
                .map(file -> List.of(new Message(nextPiece(file, 0, true), Message.NO_ARRIVAL)))
                .orElse(List.of());
    }

    /** Whole lines of a file of JSON Lines, or else all the rest. Empty while that is still being written. */
    private byte[] nextPiece(EventFiles.Listed file, long offset, boolean settled) {
        long rest = file.size() - offset;
        byte[] bytes = files.read(file.name(), offset, (int) Math.min(rest, BYTES_AT_ONCE));
        if (rest == bytes.length
                && rest > 0
                && bytes[bytes.length - 1] != '\n'
                && EventDecoder.syntaxError(bytes).isEmpty()) {
            return bytes;
        }
        int lines = bytes.length;
        while (lines > 0 && bytes[lines - 1] != '\n') {
            lines--;
        }
        if (lines > 0 && EventDecoder.looksLikeLines(bytes)) {
            return Arrays.copyOf(bytes, lines);
        }
        if (rest > LARGEST_DOCUMENT) {
            throw new Fault(
                    Fault.Reason.LIMIT,
                    file.name() + " is one JSON document of more than 256 MB. Replace it with JSON Lines.");
        }
        byte[] whole = rest > bytes.length ? files.read(file.name(), offset, (int) rest) : bytes;
        return settled || EventDecoder.syntaxError(whole).isEmpty() ? whole : new byte[0];
    }

    private long signature(String name, long offset) {
        int length = (int) Math.min(offset, SIGNED_BYTES);
        CRC32 sum = new CRC32();
        if (length > 0) {
            sum.update(files.read(name, 0, length));
            sum.update(files.read(name, offset - length, length));
        }
        return sum.getValue();
    }

    private final class Watch implements Reading {
        private final Map<String, Place> places = new HashMap<>();
        private final Map<String, Long> missingSince = new HashMap<>();
        private final Deque<EventFiles.Listed> unread = new ArrayDeque<>();
        private long pause = SHORTEST_PAUSE;
        private long nextListing = Micros.DAWN;

        Watch(Map<String, String> memory) {
            memory.forEach((name, place) -> places.put(name, Place.parse(place)));
        }

        @Override
        public List<Slice> poll(Set<String> held) throws InterruptedException {
            long now = clock.getAsLong();
            if (!held.isEmpty() || (unread.isEmpty() && now < nextListing)) {
                Thread.sleep(100);
                return List.of();
            }
            Map<String, String> remember = new HashMap<>();
            if (unread.isEmpty()) {
                list(now, remember);
            }
            List<Message> messages = unread.isEmpty() ? List.of() : read(unread.removeFirst(), now, remember);
            long backlog = unread.stream()
                    .limit(1000)
                    .mapToLong(file -> Math.max(1, file.size() - placeOf(file).offset()))
                    .sum();
            return List.of(new Slice(LiveCommit.InputState.SOLE, messages, "", backlog, remember, ""));
        }

        private Place placeOf(EventFiles.Listed file) {
            return places.getOrDefault(file.name(), Place.START);
        }

        private void list(long now, Map<String, String> remember) {
            Set<String> missing = new HashSet<>(places.keySet());
            for (EventFiles.Listed file : matching()) {
                missing.remove(file.name());
                if (file.size() > 0
                        && (file.size() != placeOf(file).offset()
                                || file.modified() != placeOf(file).modified())) {
                    unread.add(file);
                }
            }
            missingSince.keySet().retainAll(missing);
            for (String name : missing) {
                if (now - missingSince.computeIfAbsent(name, first -> now) > FORGOTTEN) {
                    places.remove(name);
                    remember.put(name, "");
                }
            }
            pause = unread.isEmpty() ? Math.min(2 * pause, files.longestPause()) : SHORTEST_PAUSE;
            nextListing = now + pause;
        }

        private List<Message> read(EventFiles.Listed file, long now, Map<String, String> remember) {
            Place known = placeOf(file);
            boolean same = known.offset() <= file.size() && signature(file.name(), known.offset()) == known.signature();
            long offset = same ? known.offset() : 0;
            byte[] piece =
                    offset == file.size() ? new byte[0] : nextPiece(file, offset, now - file.modified() > SETTLED);
            if (piece.length == 0 && offset < file.size()) {
                return List.of();
            }
            Place place =
                    new Place(offset + piece.length, file.modified(), signature(file.name(), offset + piece.length));
            places.put(file.name(), place);
            remember.put(file.name(), place.text());
            if (place.offset() < file.size()) {
                unread.addFirst(file);
            }
            return piece.length == 0 ? List.of() : List.of(new Message(piece, now));
        }
    }
}
