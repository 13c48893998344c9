package io.millrace.connectors.access;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AzureAccountsTest {
    @Test
    void theAccountIsInTheHostOrForAnEmulatorInThePath() {
        assertThat(AzureAccounts.root("https://sales.blob.example/raw/a?x")).isEqualTo("https://sales.blob.example");
        assertThat(AzureAccounts.root("https://1sales.blob.example/raw")).isEqualTo("https://1sales.blob.example");
        assertThat(AzureAccounts.root("http://127.0.0.1:10000/sales/raw")).isEqualTo("http://127.0.0.1:10000/sales");
    }

    @Test
    void aDataLakeIsReadAtItsBlobEndpoint() {
        assertThat(AzureAccounts.atBlobEndpoint("https://dfs.dfs.example/a.dfs.csv"))
                .isEqualTo("https://dfs.blob.example/a.dfs.csv");
    }
}
