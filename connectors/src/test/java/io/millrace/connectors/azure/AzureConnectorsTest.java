package io.millrace.connectors.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.SourceFixture;
import io.millrace.connectors.access.Observations;
import io.millrace.connectors.servers.MockWeb;
import io.millrace.mashup.value.Fault;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What needs no emulator. The partitions module, which has Azure's SDK to fill one, tests the rest. */
class AzureConnectorsTest extends SourceFixture {
    private static MockWeb.Answer listing(String blobs, String marker) {
        return MockWeb.answer(
                200,
                "<EnumerationResults><Blobs>" + blobs + "</Blobs><NextMarker>" + marker
                        + "</NextMarker></EnumerationResults>");
    }

    private static String blob(String name, String metadata) {
        return "<Blob><Name>" + name + "</Name><Properties><Content-Length>1</Content-Length></Properties><Metadata>"
                + metadata + "</Metadata></Blob>";
    }

    @Test
    void anAccountsNameIsEnough() {
        assertThat(AzureConnectors.url("sales", "blob")).isEqualTo("https://sales.blob.core.windows.net");
        assertThat(AzureConnectors.url("sales.dfs.example/raw", "dfs")).isEqualTo("https://sales.dfs.example/raw");
    }

    @Test
    void everyPageOfAListingIsReadWithoutItsFolderMarkers() {
        web.on(
                "/account/raw",
                listing(blob("a", "<hdi_isfolder>true</hdi_isfolder>"), "m1"),
                listing("", "m2"),
                listing(blob("a/b.csv", ""), ""));
        assertThat(json("AzureStorage.DataLake('~/account/raw?sig=s')[Name]")).isEqualTo("['b.csv']");
        assertThat(web.targets())
                .allMatch(target -> target.contains("?sig=s&"))
                .last()
                .asString()
                .contains("&marker=m2");
    }

    @Test
    void aListingThatRepeatsAPageOrBreaksOffIsAFault() {
        web.on("/account/raw", listing(blob("a.csv", ""), "m1"));
        assertFault(Fault.Reason.DATA, "Table.RowCount(AzureStorage.Blobs('~/account/raw'))")
                .hasMessageContaining("repeats a page");
        web.on("/account/raw", listing(blob("a.csv", ""), "m1"), MockWeb.answer(403, ""));
        assertFault(Fault.Reason.DENIED, "Table.RowCount(AzureStorage.Blobs('~/account/raw'))");
        web.on("/account/", MockWeb.answer(403, ""));
        assertFault(Fault.Reason.DENIED, "Table.RowCount(AzureStorage.Blobs('~/account'))");
        assertThat(observed).containsExactly(Observations.LIVE);
    }

    @Test
    void anotherKindOfAnswerIsNotAnEmptyListing() {
        web.on("/account/raw", "<html/>");
        assertThatThrownBy(() -> json("AzureStorage.Blobs('~/account/raw')"))
                .hasMessageContaining("not a storage account's listing");
    }

    @Test
    void anAccountCanBeMappedToAFolder() throws IOException {
        write("lake/raw/2024/a.csv", "a");
        map.put(web.url("/account"), "lake");
        assertThat(
                        json(
                                "Text.FromBinary(AzureStorage.Blobs('~/account'){[Name = 'raw']}[Data]{[Name = '2024/a.csv']}[Content])"))
                .isEqualTo("'a'");
        assertThat(
                        json(
                                "{AzureStorage.DataLake('~/account/raw')[Name], Text.FromBinary(AzureStorage.DataLakeContents('~/account/raw/2024/a.csv'))}"))
                .isEqualTo("[['a.csv'],'a']");
        assertThat(json("Text.FromBinary(AzureStorage.BlobContents('~/account/raw/2024/a.csv'))"))
                .isEqualTo("'a'");
        assertThat(observed).isNotEmpty().allMatch(Observations::stillHolds);
        assertThat(web.requests()).isEmpty();
    }
}
