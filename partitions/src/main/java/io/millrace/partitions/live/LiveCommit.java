package io.millrace.partitions.live;

import io.millrace.partitions.storage.Checksum;
import io.millrace.partitions.storage.Digest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One commit of a stream or a push dataset. It lists rows, positions and state, so they change together or not at all.
 *
 * @param number counts from 1; 0 is the state before any commit
 * @param writer tells apart commits that race for one number
 * @param at in microseconds, as every time here is
 * @param lease null unless a node runs the stream
 * @param inputs by their identity. An input that an edit removed keeps its entry, in case a later edit restores it
 * @param failure why the stream stopped by itself; empty if it did not
 */
public record LiveCommit(
        int format,
        long number,
        String writer,
        long at,
        @Nullable LeaseHolder lease,
        String failure,
        Map<String, LiveTable> tables,
        Map<String, InputState> inputs,
        @Nullable SavedState state) {
    static final int FORMAT = 1;
    static final LiveCommit NONE = new LiveCommit(FORMAT, 0, "", 0, null, "", Map.of(), Map.of(), null);

    /** The table of a stream's runtime errors. */
    public static final String ERRORS = "#errors";

    /** The node that runs a stream, and since when. The commit's own time is the lease's last renewal. */
    public record LeaseHolder(String node, long since) {}

    /**
     * @param problem why the source cannot be read just now; empty if it can
     */
    public record InputState(
            long watermark,
            Map<String, PartitionState> partitions,
            Counts counts,
            double eventsPerSecond,
            long backlog,
            String problem) {
        public static final InputState NEW = new InputState(Micros.DAWN, Map.of(), Counts.ZERO, 0, 0, "");

        /** The one partition of an input that has no others. */
        public static final String SOLE = "0";

        /** An input that has read nothing, and starts at a position. */
        public static InputState at(String position) {
            return new InputState(
                    Micros.DAWN, Map.of(SOLE, new PartitionState(position, Micros.DAWN, 0)), Counts.ZERO, 0, 0, "");
        }

        public Map<String, String> positions() {
            return partitions.entrySet().stream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, partition -> partition.getValue().position()));
        }
    }

    /** @param delay how long after its arrival the last event was read */
    public record PartitionState(String position, long watermark, long delay) {}

    public record Counts(long events, long bytes, long late, long outOfOrder, long early, long dropped) {
        static final Counts ZERO = new Counts(0, 0, 0, 0, 0, 0);
    }

    /**
     * The operators' state: a snapshot, and then journals of what has happened since.
     *
     * @param inline the snapshot, if it is small
     * @param file otherwise its key. Journal n is at this key, a dash and n
     * @param open the state key of each step that holds events
     * @param digest of the snapshot's file and the journals; null if there are none, or an older Millrace wrote them
     */
    public record SavedState(
            byte @Nullable [] inline,
            String file,
            int journals,
            Map<String, String> open,
            @Nullable String digest) {
        /** The digest after one more file. */
        public static String digest(@Nullable String before, byte[] file) {
            return Digest.of(List.of(
                    String.valueOf(before), Checksum.of(file, file.length).crc32c()));
        }

        public String journal(int number) {
            return file + "-" + number;
        }

        public Stream<String> files() {
            return file.isEmpty()
                    ? Stream.empty()
                    : Stream.concat(
                            Stream.of(file), IntStream.rangeClosed(1, journals).mapToObj(this::journal));
        }
    }

    public LiveCommit withTables(Map<String, LiveTable> newTables) {
        return new LiveCommit(format, number, writer, at, lease, failure, newTables, inputs, state);
    }

    public LiveCommit withLease(@Nullable LeaseHolder newLease, String newFailure) {
        return new LiveCommit(format, number, writer, at, newLease, newFailure, tables, inputs, state);
    }

    public LiveCommit withProgress(Map<String, InputState> newInputs, @Nullable SavedState newState) {
        return new LiveCommit(format, number, writer, at, lease, failure, tables, newInputs, newState);
    }

    public boolean hasPositions(String identity) {
        return !inputs.getOrDefault(identity, InputState.NEW).partitions().isEmpty();
    }

    /** The tables that readers see. */
    public Map<String, LiveTable> entities() {
        Map<String, LiveTable> visible = new LinkedHashMap<>(tables);
        visible.remove(ERRORS);
        return visible;
    }

    Set<String> files() {
        return Stream.concat(
                        tables.values().stream()
                                .flatMap(table -> table.allChunks().stream())
                                .map(LiveTable.Chunk::file),
                        state == null ? Stream.empty() : state.files())
                .collect(Collectors.toSet());
    }
}
