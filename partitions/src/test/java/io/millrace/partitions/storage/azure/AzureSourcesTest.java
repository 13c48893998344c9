package io.millrace.partitions.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.connectors.servers.Azurite;
import io.millrace.mashup.Queries;
import io.millrace.mashup.source.Credential;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MError;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The AzureStorage functions of M. They are tested here because this module has the SDK to fill an account. */
@Tag("servers")
class AzureSourcesTest {
    private static Azurite azurite;
    private static BlobContainerClient container;

    private Credential credential = new Credential.Key(azurite.key());

    @BeforeAll
    static void start() throws Exception {
        azurite = new Azurite();
        container = new BlobServiceClientBuilder()
                .connectionString(azurite.connectionString())
                .buildClient()
                .createBlobContainer("raw");
        Map.of("a.csv", "a", "my year/b+#%20.csv", "b", "my year/q1/c.csv", "c", "my years.csv", "d")
                .forEach((name, content) -> container.getBlobClient(name).upload(BinaryData.fromString(content)));
    }

    @AfterAll
    static void stop() throws Exception {
        azurite.close();
    }

    /** In a query and its result, ' stands for " and ~ for the account's URL. */
    private String json(String query) {
        try (WorkspaceSources sources =
                new WorkspaceSources(Path.of(""), Map.of(), Map.of(azurite.endpoint(), () -> credential))) {
            return Queries.json(sources, query.replace('\'', '"').replace("~", azurite.endpoint()))
                    .replace(azurite.endpoint(), "~");
        }
    }

    private String files(String table) {
        return json("Table.TransformRows(" + table
                + ", each [Folder Path] & '|' & [Name] & '|' & Text.FromBinary([Content]))");
    }

    @Test
    void blobsAreNamedByTheirWholePath() {
        assertThat(json("AzureStorage.Blobs('~')[Name]")).isEqualTo("['raw']");
        assertThat(files("AzureStorage.Blobs('~/'){[Name = 'raw']}[Data]"))
                .isEqualTo(
                        "['~/raw/|a.csv|a','~/raw/|my year/b+#%20.csv|b','~/raw/|my year/q1/c.csv|c','~/raw/|my years.csv|d']");
        assertThat(
                        json(
                                "let B = AzureStorage.Blobs('~/raw'){0} in {B[Attributes][Size], B[Date modified] is datetime, B[Extension]}"))
                .isEqualTo("[1,true,'.csv']");
    }

    @Test
    void aDataLakeListsAFolderAFileOrATree() {
        assertThat(files("AzureStorage.DataLake('~/raw/my%20year')"))
                .isEqualTo("['~/raw/my year/|b+#%20.csv|b','~/raw/my year/q1/|c.csv|c']");
        assertThat(files("AzureStorage.DataLake('~/raw/a.csv')")).isEqualTo("['~/raw/|a.csv|a']");
        assertThat(json("Table.RowCount(AzureStorage.DataLake('~'))")).isEqualTo("4");
        assertThat(
                        json(
                                "AzureStorage.DataLake('~/raw', [HierarchicalNavigation = true]){[Name = 'my year']}[Content][Name]"))
                .isEqualTo("['q1','b+#%20.csv']");
        assertThat(json("Text.FromBinary(AzureStorage.DataLakeContents('~/raw/my year/q1/c.csv'))"))
                .isEqualTo("'c'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DataLake('~/raw/my')", "Blobs('~/none')", "BlobContents('~/raw/none.csv')"})
    void whatIsMissingIsAnError(String call) {
        assertThatThrownBy(() -> json("AzureStorage." + call))
                .isInstanceOf(MError.class)
                .hasMessageContaining("404");
    }

    @Test
    void aSasForOneContainerIsEnough() {
        credential = new Credential.Token(container.generateSas(new BlobServiceSasSignatureValues(
                OffsetDateTime.now().plusHours(1), BlobContainerSasPermission.parse("rl"))));
        assertThat(json("Text.FromBinary(AzureStorage.Blobs('~'){[Name = 'raw']}[Data]{0}[Content])"))
                .isEqualTo("'a'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"d3Jvbmcta2V5", "not base64!"})
    void aWrongKeyIsAFaultThatDoesNotShowIt(String key) {
        credential = new Credential.Key(key);
        assertThatThrownBy(() -> json("try AzureStorage.Blobs('~/raw'){0}"))
                .isInstanceOf(Fault.class)
                .hasMessageContaining("credentials")
                .hasMessageNotContaining(key);
    }
}
