package io.millrace.partitions.table;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Fault;
import io.millrace.partitions.log.CleanUp;
import io.millrace.partitions.log.CommitLog;
import io.millrace.partitions.log.LeaseFile;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The published versions of one workspace's data. Reading takes no lock. */
public final class WorkspaceStore {

    static final String DATA = "data";

    static final String UNFINISHED = "unfinished";

    private final Storage storage;
    private final Clock clock;
    private final CommitLog log;
    private final Map<String, String> dataflowNames;
    /** A manifest never changes, so a store that stays open reads the newest only once. */
    private volatile Manifest lastSeen = Manifest.EMPTY;
    /** The run of each version that was searched, so that a store that stays open searches it only once. */
    private final Map<CommitLog.Listed, String> publishers = new ConcurrentHashMap<>();

    /** @param dataflowNames the present name of each dataflow that has an id, by that id */
    public WorkspaceStore(Storage storage, Clock clock, Map<String, String> dataflowNames) {
        this.storage = storage;
        this.clock = clock;
        this.log = CommitLog.manifests(storage, clock);
        this.dataflowNames = Map.copyOf(dataflowNames);
    }

    public Storage storage() {
        return storage;
    }

    public Clock clock() {
        return clock;
    }

    CommitLog log() {
        return log;
    }

    /** The newest version; an empty one if nothing was published yet. */
    public Manifest current() {
        long newest = log.newestNumber();
        Manifest known = lastSeen;
        if (known.version() != newest) {
            known = log.newestFrom(newest).map(this::parse).orElse(Manifest.EMPTY);
            lastSeen = known;
        }
        return known;
    }

    /** The versions that are kept, newest first. Each is read when its turn comes, as a busy workspace has hundreds. */
    public Stream<Manifest> versions() {
        return log.listing().stream().flatMap(listed -> version(listed.number()).stream());
    }

    /** The version that a run published, if it did and that version is still kept. */
    public Optional<Manifest> publishedBy(String run) {
        List<CommitLog.Listed> listing = log.listing();
        publishers.keySet().retainAll(Set.copyOf(listing));
        for (CommitLog.Listed listed : listing) {
            if (publishers.getOrDefault(listed, run).equals(run)) {
                Optional<Manifest> version = version(listed.number());
                version.ifPresent(read -> publishers.put(listed, read.run()));
                if (version.isPresent() && version.get().run().equals(run)) {
                    return version;
                }
            }
        }
        return Optional.empty();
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
        return resumable(unfinishedKey(key), key);
    }

    public void forgetUnfinished(EntityName key) {
        storage.delete(unfinishedKey(key));
    }

    Optional<StoredEntity> resumable(String place, EntityName key) {
        return readUnfinished(place)
                .filter(record -> record.publishedAt().plus(Retention.RESUMABLE).isAfter(clock.instant()))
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
            if (version(older.version()).isEmpty()) {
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
     * Stops a run whose process may still be alive from publishing, and gives what it has published already. Revoking
     * its lease keeps it from trying another version number. An empty version then takes the number that it may be
     * trying now.
     */
    public Optional<Manifest> fence(String run) {
        LeaseFile.revoke(storage, run);
        try (Transaction fence = begin(run + "-fence", current())) {
            fence.publish(List.of(), List.of());
        }
        return publishedBy(run);
    }

    /**
     * Deletes versions past the retention, and files that no version or run needs. Gives the number of data files
     * deleted.
     */
    public int cleanUp(int keptVersions, Duration gracePeriod) {
        Instant now = clock.instant();
        return new Retention(this, keptVersions, new CleanUp(storage, now), now.minus(gracePeriod)).run();
    }

    Optional<Manifest> version(long number) {
        return log.read(number).map(this::parse);
    }

    private Manifest parse(CommitLog.Entry entry) {
        return ManifestJson.read(entry.content(), log.place(entry.number())).withDataflowNames(dataflowNames);
    }

    /** Reads the record of unpublished work, which has the form of a manifest. */
    Optional<Manifest> readUnfinished(String key) {
        String place = storage.localFolder().resolve(key).toString();
        return storage.read(key).map(bytes -> ManifestJson.read(bytes, place).withDataflowNames(dataflowNames));
    }

    static String unfinishedKey(EntityName key) {
        return UNFINISHED + "/" + Digest.of(List.of(key.dataflow(), key.entity())) + ".json";
    }
}
