package io.millrace.partitions.storage.azure;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.models.ParallelTransferOptions;
import io.millrace.mashup.source.Addresses;
import io.millrace.mashup.value.Fault;
import io.millrace.partitions.storage.Storage;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Storage in a folder of a blob container. A blob appears whole, and a conditional write has exactly one winner. */
public final class AzureStorage implements Storage {
    private static final long BLOCK_BYTES = 8L << 20;
    private static final int PARALLEL_BLOCKS = 4;

    private final BlobContainerClient container;
    private final String prefix;
    private final FileCache cache;

    private AzureStorage(AzureSettings settings, String workspaceKey, Path cacheFolder) {
        this.prefix = settings.prefix(workspaceKey);
        this.cache = new FileCache(cacheFolder, settings.cacheBytes(), Clock.systemUTC());
        this.container = Containers.open(settings);
    }

    /**
     * @param settings what lies under {@code storage.azure}, with environment variables filled in
     * @param workspaceKey the folder in the container, unless the settings name one
     * @param cacheFolder holds copies of data files, and must hold nothing else
     */
    public static Storage open(Map<String, String> settings, String workspaceKey, Path cacheFolder) {
        return new AzureStorage(new AzureSettings(settings), workspaceKey, cacheFolder);
    }

    /** Where requests would go with these settings. Nothing is sent. */
    public static URI endpoint(Map<String, String> settings) {
        return URI.create(Containers.open(new AzureSettings(settings)).getAccountUrl());
    }

    @Override
    public Optional<byte[]> read(String key) {
        return attempt(
                "read",
                key,
                () -> unlessAbsent(() -> blob(key).downloadContent().toBytes()));
    }

    @Override
    public boolean create(String key, byte[] content) {
        return attempt("write", key, () -> {
            try {
                return write(() -> blob(key).upload(BinaryData.fromBytes(content), false));
            } catch (BlobStorageException e) {
                if (BlobErrorCode.BLOB_ALREADY_EXISTS.equals(e.getErrorCode())
                        || BlobErrorCode.CONDITION_NOT_MET.equals(e.getErrorCode())) {
                    return false;
                }
                throw e;
            }
        });
    }

    @Override
    public void replace(String key, byte[] content) {
        attempt("write", key, () -> write(() -> blob(key).upload(BinaryData.fromBytes(content), true)));
    }

    @Override
    public Path stage(String key) {
        return cache.stage(key);
    }

    @Override
    public void commit(String key) {
        ParallelTransferOptions blocks = new ParallelTransferOptions()
                .setBlockSizeLong(BLOCK_BYTES)
                .setMaxSingleUploadSizeLong(BLOCK_BYTES)
                .setMaxConcurrency(PARALLEL_BLOCKS);
        String staged = cache.stage(key).toString();
        attempt(
                "write",
                key,
                () -> write(() -> blob(key).uploadFromFile(staged, blocks, null, null, null, null, null)));
        cache.keep(key);
    }

    @Override
    public Path file(String key) {
        return cache.get(key, copy -> attempt("read", key, () -> blob(key).downloadToFile(copy.toString())));
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void dropCopy(String key) {
        cache.remove(key);
    }

    @Override
    public Runnable holdCopies() {
        return cache.hold();
    }

    @Override
    public Path localFolder() {
        return cache.folder();
    }

    @Override
    public List<Entry> list(String folder) {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(folder.isEmpty() ? prefix : prefix + folder + "/")
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        Supplier<List<Entry>> listing = () -> container.listBlobs(options, null).stream()
                // An account with a hierarchical namespace lists its folders as blobs.
                .filter(blob ->
                        blob.getMetadata() == null || !blob.getMetadata().containsKey("hdi_isfolder"))
                .map(blob -> new Entry(
                        blob.getName().substring(prefix.length()),
                        blob.getProperties().getLastModified().toInstant(),
                        blob.getProperties().getContentLength()))
                .sorted(Comparator.comparing(Entry::key))
                .toList();
        return attempt("list", folder, () -> unlessAbsent(listing).orElse(List.of()));
    }

    @Override
    public void delete(String key) {
        cache.remove(key);
        attempt("delete", key, () -> unlessAbsent(() -> blob(key).deleteIfExists()));
    }

    private BlobClient blob(String key) {
        if (key.startsWith("/") || List.of(key.split("/")).contains("..")) {
            throw new Fault(Fault.Reason.STORAGE, "The storage key '" + key + "' leads outside " + prefix + ".");
        }
        return container.getBlobClient(prefix + key);
    }

    /** The container is made only when a write misses it, so a sign-in for an existing one needs no wider right. */
    private boolean write(Runnable upload) {
        try {
            upload.run();
        } catch (BlobStorageException e) {
            if (!BlobErrorCode.CONTAINER_NOT_FOUND.equals(e.getErrorCode())) {
                throw e;
            }
            container.createIfNotExists();
            upload.run();
        }
        return true;
    }

    /** Any other 404, such as a proxy's, must not pass for a workspace without data. */
    private static <T> Optional<T> unlessAbsent(Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (BlobStorageException e) {
            if (BlobErrorCode.BLOB_NOT_FOUND.equals(e.getErrorCode())
                    || BlobErrorCode.CONTAINER_NOT_FOUND.equals(e.getErrorCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The SDK's exception is not kept as the cause, because it may quote a signature. */
    private <T> T attempt(String verb, String key, Supplier<T> request) {
        try {
            return request.get();
        } catch (Fault fault) {
            throw fault;
        } catch (RuntimeException e) {
            String place = Addresses.shown(container.getBlobContainerUrl()) + "/" + prefix + key;
            throw new Fault(Fault.Reason.STORAGE, "Could not " + verb + " " + place + ": " + explain(e));
        }
    }

    private static String explain(Throwable failure) {
        if (failure instanceof BlobStorageException refusal) {
            int status = refusal.getStatusCode();
            String advice = status == 401 || status == 403
                    ? "Check the sign-in under storage in workspace.yaml, and that it may read, write, list and delete."
                    : status >= 500
                            ? "Try again later."
                            : "Check storage in workspace.yaml, and that nothing else changes the container.";
            return "status " + status + (refusal.getErrorCode() == null ? "" : ", " + refusal.getErrorCode()) + ". "
                    + advice;
        }
        if (failure.getCause() != null) {
            return explain(failure.getCause());
        }
        String said = Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
        return said.replaceAll("(?i)sig=[^&\\s]*", "sig=...") + ". Check the network, and storage in workspace.yaml.";
    }
}
