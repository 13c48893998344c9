package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.specialized.AppendBlobClient;
import io.millrace.connectors.servers.Azurite;
import io.millrace.partitions.storage.azure.AzureStorage;
import io.millrace.streaming.run.LiveStream;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class BlobInputTest {
    @Test
    void newAndAppendedBlobsAreReadOnceIntoAzureStorage(@TempDir Path folder) throws Exception {
        try (Azurite azurite = new Azurite();
                Bench bench = new Bench(
                        folder,
                        Bench.copying("type: blob, connectionString: ${BLOBS}, container: events, prefix: in/"))) {
            bench.variables.put("BLOBS", azurite.connectionString());
            bench.storage = AzureStorage.open(
                    Map.of("connectionString", azurite.connectionString(), "container", "data"),
                    "w",
                    folder.resolve("cache"));
            BlobContainerClient container = new BlobServiceClientBuilder()
                    .connectionString(azurite.connectionString())
                    .buildClient()
                    .createBlobContainer("events");
            container.getBlobClient("in/2024/a.json").upload(BinaryData.fromString("[{\"n\":0},{\"n\":1}]"));
            container.getBlobClient("elsewhere/a.json").upload(BinaryData.fromString("{\"n\":-1}"));
            AppendBlobClient log = container.getBlobClient("in/2024/b.jsonl").getAppendBlobClient();
            log.create();
            log.appendBlock(new ByteArrayInputStream(Bench.numbers(2, 4)), Bench.numbers(2, 4).length);

            LiveStream stream = bench.started();
            bench.awaitRows(4);
            stream.stop();
            log.appendBlock(new ByteArrayInputStream(Bench.numbers(4, 6)), Bench.numbers(4, 6).length);
            stream.start(false);
            assertThat(bench.awaitRows(6)).isEqualTo(Bench.range(0, 6));
        }
    }
}
