package io.millrace.streaming.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class KafkaOffsetsTest {
    @Test
    void aTruncatedLogGoesOnWhereItDiverged() {
        TopicPartition partition = new TopicPartition("topic", 0);
        LogTruncationException cut =
                new LogTruncationException(Map.of(partition, 90L), Map.of(partition, new OffsetAndMetadata(70)));
        try (MockConsumer<byte[], byte[]> consumer = new MockConsumer<>("none")) {
            consumer.updateBeginningOffsets(Map.of(partition, 5L));
            assertThat(KafkaOffsets.after(cut, partition, null, consumer).offset())
                    .isEqualTo(70);
        }
    }
}
