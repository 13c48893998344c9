package io.millrace.partitions.live;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.log.CleanUp;
import io.millrace.partitions.log.CommitLog;
import io.millrace.partitions.log.Lease;
import io.millrace.partitions.storage.CheckedJson;
import io.millrace.partitions.storage.Digest;
import io.millrace.partitions.storage.Storage;
import io.millrace.partitions.storage.StorageKeys;
import io.millrace.partitions.table.ColumnJson;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The commit log of one stream or push dataset, and the files that its commits list. Reading takes no lock. */
public final class LiveStore {
    private static final JsonMapper JSON =
            JsonMapper.builder().addModule(ColumnJson.module()).build();
    private static final Duration LEASE_TERM = Duration.ofSeconds(30);
    private static final Duration COMMITS_KEPT = Duration.ofSeconds(20);
    private static final Duration SHORTEST_GRACE = Duration.ofMinutes(5);

    private final Storage storage;
    private final Clock clock;
    private final String folder;
    private final CommitLog log;
    private final Object appends = new Object();
    private LiveCommit appended = LiveCommit.NONE;
    private final Map<String, Inbox> inboxes = new ConcurrentHashMap<>();
    private final Map<String, Instant> unlistedSince = new HashMap<>();

    /** @param id what the data is kept under, whatever its owner is called */
    public LiveStore(Storage storage, Clock clock, String id) {

        this.storage = storage;
        this.clock = clock;
        this.folder =
                "live/" + StorageKeys.plain(id) + "-" + Digest.of(List.of(id)).substring(0, 8);
        this.log = CommitLog.trimmed(storage, clock, folder + "/log");
    }

    public Storage storage() {
        return storage;
    }

    public long now() {
        return Micros.of(clock.instant());
    }

    public LiveCommit newest() {
        return log.newest().map(this::parse).orElse(LiveCommit.NONE);
    }

    private LiveCommit parse(CommitLog.Entry entry) {
        try {
            JsonNode tree = JSON.readTree(entry.content());
            if (tree.path("format").asInt(0) > LiveCommit.FORMAT) {
                throw new Fault(
                        Fault.Reason.STORAGE,
                        log.place(entry.number()) + " was written by a newer Millrace. Upgrade this one.");
            }
            if (tree.has(CheckedJson.PROPERTY) && !CheckedJson.isIntact(entry.content())) {
                throw new IllegalArgumentException("its checksum does not match");
            }
            return Objects.requireNonNull(JSON.treeToValue(tree, LiveCommit.class));
        } catch (JacksonException | IllegalArgumentException | NullPointerException e) {
            throw new Fault(
                    Fault.Reason.STORAGE,
                    log.place(entry.number()) + " is damaged. Restore the storage from a backup.",
                    e);
        }
    }

    /** Stores a changed commit as the one that follows it. Empty if another writer got there first. */
    public Optional<LiveCommit> append(LiveCommit changed) {
        LiveCommit next = new LiveCommit(
                LiveCommit.FORMAT,
                changed.number() + 1,
                UUID.randomUUID().toString(),
                now(),
                changed.lease(),
                changed.failure(),
                changed.tables(),
                changed.inputs(),
                changed.state());
        if (!log.append(next.number(), CheckedJson.withChecksum(JSON.writeValueAsBytes(next)))) {
            return Optional.empty();
        }
        synchronized (appends) {
            appended = next;
            appends.notifyAll();
        }
        return Optional.of(next);
    }

    /** The number of the last commit that this node made. */
    public long lastAppended() {
        synchronized (appends) {
            return appended.number();
        }
    }

    /** Waits until this node commits after a known commit, or until the time is up. Then gives the newest commit. */
    public LiveCommit awaitAfter(LiveCommit known, Duration longest) throws InterruptedException {
        synchronized (appends) {
            if (appended.number() <= known.number()) {
                appends.wait(longest.toMillis());
            }
            if (appended.number() > known.number()) {
                return appended;
            }
        }
        return newest();
    }

    /** Applies a change to the newest commit, again and again until no other writer is in the way. */
    public LiveCommit update(UnaryOperator<LiveCommit> change) {
        while (true) {
            Optional<LiveCommit> done = append(change.apply(newest()));
            if (done.isPresent()) {
                return done.get();
            }
        }
    }

    /** Whether, as of a commit, a node other than this one holds a live lease on the stream. */
    public boolean isLeasedElsewhere(LiveCommit commit, String node) {
        return Optional.ofNullable(commit.lease())
                .map(held ->
                        new Lease(held.node(), Micros.instant(held.since()), Micros.instant(commit.at()), LEASE_TERM))
                .filter(lease -> !lease.holder().equals(node) && lease.isLive(clock.instant()))
                .isPresent();
    }

    /** The commit by which a node takes the lease. Empty if another node holds it, or has just committed. */
    public Optional<LiveCommit> takeLease(String node) {
        LiveCommit newest = newest();
        return isLeasedElsewhere(newest, node)
                ? Optional.empty()
                : append(newest.withLease(new LiveCommit.LeaseHolder(node, now()), ""));
    }

    /** Gives up the lease of a run that failed, unless another node has committed since that run's last commit. */
    public void releaseLease(long lastCommit, String failure) {
        try {
            LiveCommit newest = newest();
            if (newest.number() == lastCommit) {
                append(newest.withLease(null, failure));
            }
        } catch (Fault unreachable) {
            // The lease lapses by itself.
        }
    }

    /** Where the local copies of its files lie. */
    public Path localFolder() {
        return storage.localFolder().resolve(folder);
    }

    public String newFile(String extension) {
        return folder + "/data/" + UUID.randomUUID() + extension;
    }

    /** A small setting that is kept beside the log. */
    public Optional<String> note(String name) {
        return storage.read(folder + "/" + name).map(bytes -> new String(bytes, StandardCharsets.UTF_8));
    }

    public void note(String name, String value) {
        storage.replace(folder + "/" + name, value.getBytes(StandardCharsets.UTF_8));
    }

    public Inbox inbox(String input) {
        return inboxes.computeIfAbsent(
                input,
                name -> new Inbox(
                        CommitLog.trimmed(
                                storage,
                                clock,
                                folder + "/inbox/" + Digest.of(List.of(name)).substring(0, 16)),
                        clock));
    }

    public void trimLog(LiveCommit newest) {
        log.trim(newest.number(), clock.instant().minus(COMMITS_KEPT));
    }

    /**
     * Deletes the files that commits stopped listing at least a grace period ago. While refreshes run, the period is
     * counted back from the start of the oldest, since it may still read them.
     */
    public synchronized void sweep(Duration gracePeriod) {
        List<Storage.Entry> files = storage.list(folder + "/data");
        Set<String> listed = newest().files();
        Set<String> unlisted = files.stream()
                .map(Storage.Entry::key)
                .filter(key -> !listed.contains(key))
                .collect(Collectors.toSet());
        Instant now = clock.instant();
        unlistedSince.keySet().retainAll(unlisted);
        unlisted.forEach(key -> unlistedSince.putIfAbsent(key, now));
        CleanUp cleanUp = new CleanUp(storage, now);
        Instant graceBegan = cleanUp.oldestRefreshBegan().minus(Collections.max(List.of(gracePeriod, SHORTEST_GRACE)));
        cleanUp.delete(files, listed, file -> unlistedSince.getOrDefault(file.key(), now), graceBegan);
    }

    /**
     * Deletes all rows and state. The logs go on counting, since another node may remember where they ended.
     *
     * @param kept the positions that stay
     */
    public void erase(Map<String, LiveCommit.InputState> kept) {
        LiveCommit empty = update(
                commit -> commit.withTables(Map.of()).withProgress(kept, null).withLease(null, ""));
        storage.list(folder + "/data").forEach(entry -> storage.delete(entry.key()));
        trimLog(empty);
    }
}
