package io.millrace.partitions.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import io.millrace.connectors.servers.Azurite;
import io.millrace.mashup.value.Fault;
import io.millrace.partitions.storage.Storage;
import io.millrace.partitions.storage.StorageContract;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class AzureStorageTest extends StorageContract {
    private static Azurite azurite;

    private final String container = "c" + UUID.randomUUID();

    @BeforeAll
    static void start() throws Exception {
        azurite = new Azurite();
    }

    @AfterAll
    static void stop() throws Exception {
        azurite.close();
    }

    @Override
    protected Storage open() {
        return open("sales", Map.of("connectionString", azurite.connectionString()));
    }

    private Storage open(String workspace, Map<String, String> signIn) {
        Map<String, String> settings = new HashMap<>(signIn);
        settings.put("container", container);
        return AzureStorage.open(
                settings, workspace, folder.resolve(UUID.randomUUID().toString()));
    }

    private String sas(String permissions) {
        BlobContainerClient client = new BlobServiceClientBuilder()
                .connectionString(azurite.connectionString())
                .buildClient()
                .createBlobContainerIfNotExists(container);
        return client.generateSas(new BlobServiceSasSignatureValues(
                OffsetDateTime.now().plusHours(1), BlobContainerSasPermission.parse(permissions)));
    }

    private static void assertFailsWithout(String secret, String message, Runnable work) {
        assertThatThrownBy(work::run)
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.reason()).isEqualTo(Fault.Reason.STORAGE))
                .hasMessageContaining(message)
                .satisfies(fault -> assertThat(Throwables.getStackTrace(fault)).doesNotContain(secret));
    }

    @Test
    void aSasForOneContainerIsEnough() {
        Storage signed = open("sales", Map.of("endpoint", azurite.endpoint(), "sas", "?" + sas("rwdl")));
        assertThat(signed.create("a/b", bytes("x"))).isTrue();
        assertThat(signed.list("a")).hasSize(1);
        assertThat(storage.read("a/b")).contains(bytes("x"));
    }

    @Test
    void aRefusalIsAFaultThatShowsNoSecret() {
        Storage readOnly = open("sales", Map.of("endpoint", azurite.endpoint(), "sas", sas("rl")));
        assertFailsWithout("sig=", "Check the sign-in", () -> readOnly.create("a/b", bytes("x")));
        Storage wrongKey = open(
                "sales", Map.of("connectionString", azurite.connectionString().replace(azurite.key(), "d3Jvbmcta2V5")));
        assertFailsWithout("d3Jvbmcta2V5", "status 403", () -> wrongKey.list("manifests"));
    }

    @Test
    void aServerThatIsDownIsNotAnEmptyStorage() throws Exception {
        Storage lost;
        try (Azurite gone = new Azurite()) {
            lost = open("sales", Map.of("endpoint", gone.endpoint(), "sas", "sv=1&sig=secret"));
        }
        assertFailsWithout("secret", "Check the network", () -> lost.list("manifests"));
    }

    @Test
    void workspacesShareAContainerByFolder() {
        storage.replace("a/b", bytes("x"));
        assertThat(open("other", Map.of("connectionString", azurite.connectionString()))
                        .list("a"))
                .isEmpty();
        assertThat(open("other", Map.of("connectionString", azurite.connectionString(), "folder", "sales"))
                        .list("a"))
                .hasSize(1);
    }

    @Test
    void aDataFileThatIsGoneIsAFault() {
        storage.replace("a/b", bytes("x"));
        assertFailsWithout(azurite.key(), "BlobNotFound", () -> storage.file("data/gone.parquet"));
    }
}
