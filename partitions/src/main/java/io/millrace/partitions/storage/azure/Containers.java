package io.millrace.partitions.storage.azure;

import com.azure.core.credential.TokenCredential;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.identity.ManagedIdentityCredentialBuilder;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import java.time.Duration;

/** Makes the SDK's client for a container. Nothing is sent until it is used. */
final class Containers {
    private static final int ATTEMPTS = 4;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

    private Containers() {}

    static BlobContainerClient open(AzureSettings settings) {
        try {
            return signedIn(settings)
                    .retryOptions(new RequestRetryOptions(
                            RetryPolicyType.EXPONENTIAL, ATTEMPTS, null, FIRST_PAUSE, LONGEST_PAUSE, null))
                    .buildClient()
                    .getBlobContainerClient(settings.get("container"));
        } catch (RuntimeException malformed) {
            // The SDK's own message may quote the secret.
            throw AzureSettings.wrong(
                    "Its connection string, endpoint or sign-in cannot be understood. Copy it again from the storage account.");
        }
    }

    private static BlobServiceClientBuilder signedIn(AzureSettings settings) {
        BlobServiceClientBuilder client = new BlobServiceClientBuilder();
        String endpoint = settings.get("endpoint");
        return switch (settings.signIn()) {
            case CONNECTION_STRING -> client.connectionString(settings.get("connectionString"));
            case SAS -> client.endpoint(endpoint).sasToken(settings.get("sas").replaceFirst("^\\?", ""));
            case IDENTITY, USER_ASSIGNED_IDENTITY -> client.endpoint(endpoint).credential(identity(settings));
            case SERVICE_PRINCIPAL ->
                client.endpoint(endpoint)
                        .credential(new ClientSecretCredentialBuilder()
                                .tenantId(settings.get("tenantId"))
                                .clientId(settings.get("clientId"))
                                .clientSecret(settings.get("clientSecret"))
                                .build());
        };
    }

    /** Both identities ask the machine's metadata service, so they are used only when the settings name them. */
    private static TokenCredential identity(AzureSettings settings) {
        String clientId = settings.get("clientId").isEmpty() ? null : settings.get("clientId");
        if (settings.get("identity").equals("managed")) {
            return new ManagedIdentityCredentialBuilder().clientId(clientId).build();
        }
        DefaultAzureCredentialBuilder chain = new DefaultAzureCredentialBuilder();
        return (clientId == null ? chain : chain.managedIdentityClientId(clientId)).build();
    }
}
