package io.millrace.connectors.servers;

import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.UUID;

/** Azure's Blob storage emulator on loopback, with one account whose key is made up for the occasion. */
public final class Azurite implements AutoCloseable {
    public static final String ACCOUNT = "mill";

    private final ServerProcess process = new ServerProcess();
    private final String key =
            Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8));

    public Azurite() throws IOException, InterruptedException {
        process.start(
                "env AZURITE_ACCOUNTS=" + ACCOUNT + ":" + key
                        + " azurite-blob --blobHost 127.0.0.1 --disableTelemetry --skipApiVersionCheck --inMemoryPersistence --blobPort "
                        + process.port(),
                () -> new Socket("127.0.0.1", process.port()));
    }

    public String key() {
        return key;
    }

    public String endpoint() {
        return "http://127.0.0.1:" + process.port() + "/" + ACCOUNT;
    }

    public String connectionString() {
        return "DefaultEndpointsProtocol=http;AccountName=" + ACCOUNT + ";AccountKey=" + key + ";BlobEndpoint="
                + endpoint();
    }

    @Override
    public void close() throws IOException, InterruptedException {
        process.close();
    }
}
