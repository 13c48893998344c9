package io.millrace.partitions.table;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Fault;
import io.millrace.partitions.log.Lease;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.CheckedFiles;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.storage.Digest;
import io.millrace.partitions.storage.Storage;
import io.millrace.workspaces.model.EntityName;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The published versions of one workspace's data. Reading takes no lock. */
public final class WorkspaceStore {
    static final String MANIFESTS = "manifests";
    static final String DATA = "data";

    static final String UNFINISHED = "unfinished";

    private static final Pattern MANIFEST_KEY = Pattern.compile(MANIFESTS + "/\\d{12}\\.json");

    private final Storage storage;
    private final Clock clock;
    private final Map<String, String> dataflowNames;
    /** A manifest never changes, so a store that stays open reads the newest only once. */
    private volatile Manifest lastSeen = Manifest.EMPTY;

    /** @param dataflowNames the present name of each dataflow that has an id, by that id */
    public WorkspaceStore(Storage storage, Clock clock, Map<String, String> dataflowNames) {
        this.storage = storage;
        this.clock = clock;
        this.dataflowNames = Map.copyOf(dataflowNames);
    }

    public Storage storage() {
        return storage;
    }

    Clock clock() {
        return clock;
    }

    /** The newest version; an empty one if nothing was published yet. */
    public Manifest current() {
        while (true) {
            List<String> keys = manifestKeys();
            Manifest known = keys.isEmpty() ? Manifest.EMPTY : lastSeen;
            if (keys.isEmpty() || keys.get(keys.size() - 1).equals(manifestKey(known.version()))) {
                return known;
            }
            Optional<Manifest> newest = read(keys.get(keys.size() - 1));
            if (newest.isPresent()) {
                lastSeen = newest.get();
                return newest.get();
            }
            if (keys.equals(manifestKeys())) {
                throw new Fault(
                        Fault.Reason.STORAGE, "The newest manifest in " + place(MANIFESTS) + " cannot be read.");
            }
        }
    }

    /** The versions that are kept, oldest first. */
    public List<Manifest> versions() {
        return manifestKeys().stream().flatMap(key -> read(key).stream()).toList();
    }

    /** The version that a run published, if it did and that version is still kept. */
    public Optional<Manifest> publishedBy(String run) {
        return versions().stream().filter(version -> version.run().equals(run)).findFirst();
    }

    public StoredTable table(StoredEntity entity) {
        StoredEntity.Window window = entity.window();
        return new StoredTable(
                entity.key().entity(),
                entity.columns(),
                window == null ? null : window.policy().column(),
                entity.partitions().stream()
                        .map(partition -> part(entity.key().toString(), partition))
                        .toList());
    }

    public StoredTable table(String name, List<StoredColumn> columns, Partition partition) {
        return new StoredTable(name, columns, null, List.of(part(name, partition)));
    }

    private StoredTable.Part part(String owner, Partition partition) {
        Range range = Objects.requireNonNullElseGet(partition.range(), () -> new Range(LocalDate.MIN, LocalDate.MAX));
        return new StoredTable.Part(
                range.start(),
                range.end(),
                partition.rows(),
                () -> partition.files().stream().map(file -> file(owner, file)).toList());
    }

    /** A local path of one of an entity's files, once that is known to hold what was written. */
    public Path file(String entity, DataFile file) {
        return CheckedFiles.path(
                storage, file, entity, "Refresh it, which rebuilds what it can and otherwise says what is lost.");
    }

    /** The partitions that a first load finished before it failed. No reader sees them. */
    public Optional<StoredEntity> unfinished(EntityName key) {
        return read(unfinishedKey(key))
                .filter(record -> record.publishedAt().plus(CleanUp.RESUMABLE).isAfter(clock.instant()))
                .flatMap(manifest -> manifest.entity(key));
    }

    /** Starts writing on top of a version. Close the result, whether or not it was published. */
    public Transaction begin(String run, Manifest base) {
        return new Transaction(this, run, base, base.version());
    }

    /** Starts a transaction that will publish files of an older version, which clean-up then spares. */
    public Transaction beginRestoring(String run, Manifest base, Manifest older) {
        Transaction transaction = new Transaction(this, run, base, Math.min(base.version(), older.version()));
        try {
            if (read(manifestKey(older.version())).isEmpty()) {
                throw new Fault(
                        Fault.Reason.STORAGE,
                        "The data of run " + older.run() + " has just passed the retention. Choose a later run.");
            }
            return transaction;
        } catch (Fault fault) {
            transaction.close();
            throw fault;
        }
    }

    /**
     * Makes sure that a run whose process may still be alive publishes nothing from now on, and gives what it did publish.
     * Without its lease it tries no new version number, and an empty version takes the number that it may be trying.
     */
    public Optional<Manifest> fence(String run) {
        Lease.revoke(storage, run);
        try (Transaction fence = begin(run + "-fence", current())) {
            fence.publish(List.of(), List.of());
        }
        return publishedBy(run);
    }

    /** Deletes versions past the retention, and files that nothing needs. Gives the number of data files deleted. */
    public int cleanUp(int keptVersions, Duration gracePeriod) {
        return new CleanUp(this, keptVersions, gracePeriod).run();
    }

    /** When the oldest refresh that is under way began, or else now. It may be reading any file that was current then. */
    public static Instant oldestWriter(Storage storage, Instant now) {
        return Lease.holders(storage).stream()
                .filter(holder -> holder.isLive(now))
                .map(Lease.Holder::began)
                .filter(now::isAfter)
                .min(Comparator.naturalOrder())
                .orElse(now);
    }

    Optional<Manifest> read(String key) {
        return storage.read(key)
                .map(bytes -> ManifestJson.read(bytes, place(key)).withDataflowNames(dataflowNames));
    }

    List<String> manifestKeys() {
        return storage.list(MANIFESTS).stream()
                .map(Storage.Entry::key)
                .filter(key -> MANIFEST_KEY.matcher(key).matches())
                .toList();
    }

    private String place(String key) {
        return storage.localFolder().resolve(key).toString();
    }

    static String manifestKey(long version) {
        String digits = Long.toString(version);
        return MANIFESTS + "/" + "0".repeat(12 - digits.length()) + digits + ".json";
    }

    static String unfinishedKey(EntityName key) {
        return UNFINISHED + "/" + Digest.of(List.of(key.dataflow(), key.entity())) + ".json";
    }
}
