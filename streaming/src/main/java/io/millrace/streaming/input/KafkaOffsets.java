package io.millrace.streaming.input;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Finds where to go on in a partition that no longer has the offset that was asked for. */
final class KafkaOffsets {
    private KafkaOffsets() {}

    /** @param why for the runtime errors */
    record Resumption(long offset, String why) {}

    /** @param latestRead the latest timestamp of the messages that were read; null if that is not known */
    static Resumption after(
            OffsetOutOfRangeException gone,
            TopicPartition partition,
            @Nullable Long latestRead,
            Consumer<?, ?> consumer) {
        OffsetAndMetadata divergent = gone instanceof LogTruncationException cut
                ? cut.divergentOffsets().get(partition)
                : null;
        if (divergent != null) {
            return new Resumption(divergent.offset(), "The broker cut its log back, and may have lost messages.");
        }
        List<TopicPartition> one = List.of(partition);
        long start = consumer.beginningOffsets(one).getOrDefault(partition, 0L);
        if (gone.offsetOutOfRangePartitions().getOrDefault(partition, 0L) < start) {
            return new Resumption(start, "The broker discarded messages before they were read.");
        }
        String why = "The broker cut its log back, or the topic was made again.";
        if (latestRead == null) {
            return new Resumption(start, why);
        }
        // In either case, the messages that were not read are those that came after the last that was.
        long end = consumer.endOffsets(one).getOrDefault(partition, start);
        OffsetAndTimestamp later =
                consumer.offsetsForTimes(Map.of(partition, latestRead + 1)).get(partition);
        return new Resumption(later == null ? end : later.offset(), why);
    }
}
