package io.millrace.mashup.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainPagesTest {
    @TempDir
    Path folder;

    @Test
    void pagesOfTheSecondVersionAreRead() throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional int64 n; }");
        Path path = folder.resolve("v2.parquet");
        List<String> expected = new ArrayList<>();
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withCodecFactory(new Codecs())
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withWriterVersion(WriterVersion.PARQUET_2_0)
                .withPageRowCountLimit(999)
                .build()) {
            for (long row = 0; row < 5000; row++) {
                writer.write(row % 3 == 0 ? new SimpleGroup(schema) : new SimpleGroup(schema).append("n", row % 37));
                expected.add(row % 3 == 0 ? "null" : Long.toString(row % 37));
            }
        }
        ParquetFile file = new ParquetFile(path, "v2");

        assertThat(PlainPages.ENCODINGS)
                .containsAll(
                        file.footer().getBlocks().get(0).getColumns().get(0).getEncodings());
        assertThat(file.rows(List.of("n"))
                        .map(row -> Literals.write(Lazy.forced(row[0])))
                        .toList())
                .isEqualTo(expected);
    }

    @Test
    void packedNumbersOfNoBitsAreZero() {
        int[] numbers = {1, 1, 1, 1, 1, 1, 1, 1, 1};
        new HybridRuns(ByteBuffer.wrap(new byte[] {2 << 1 | 1}), 0).read(numbers, numbers.length);
        assertThat(numbers).containsOnly(0);
    }

    @Test
    void theLastGroupMayLackItsPadding() {
        int[] numbers = new int[2];
        new HybridRuns(ByteBuffer.wrap(new byte[] {1 << 1 | 1, 0x35}), 4).read(numbers, numbers.length);
        assertThat(numbers).containsExactly(5, 3);
    }
}
