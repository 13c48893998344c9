package io.millrace.partitions.log;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.storage.Storage;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;

/**
 * The stored {@link Lease} of a refresh. While it is live, clean-up spares the run's files and the versions that it reads.
 * The claim is written once and renewals go to another key, so a late renewal cannot undo a revocation.
 */
public final class LeaseFile implements AutoCloseable {
    public static final Duration TERM = Duration.ofMinutes(5);
    private static final long RENEWAL_MILLIS = TERM.toMillis() / 5;
    private static final String FOLDER = "leases";
    private static final String RENEWAL = ".renewed";

    private final Storage storage;
    private final String run;
    private final Timer timer;
    private boolean closed;

    public LeaseFile(Storage storage, String run, long oldestVersion) {
        this.storage = storage;
        this.run = run;
        storage.replace(key(run), Long.toString(oldestVersion).getBytes(StandardCharsets.UTF_8));
        this.timer = new Timer("lease", true);
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        renew();
                    }
                },
                RENEWAL_MILLIS,
                RENEWAL_MILLIS);
    }

    static List<Lease> all(Storage storage) {
        Map<String, Lease> byRun = new HashMap<>();
        for (Storage.Entry entry : storage.list(FOLDER)) {
            String name = entry.key().substring(FOLDER.length() + 1);
            String run = name.endsWith(RENEWAL) ? name.substring(0, name.length() - RENEWAL.length()) : name;
            // A listing is ordered by key, so a claim comes before its renewal.
            byRun.merge(
                    run,
                    new Lease(run, entry.modified(), entry.modified(), TERM),
                    (claim, renewal) -> new Lease(run, claim.since(), renewal.renewed(), TERM));
        }
        return List.copyOf(byRun.values());
    }

    public static void revoke(Storage storage, String run) {
        storage.delete(key(run));
        storage.delete(key(run) + RENEWAL);
    }

    /** The oldest version that a run reads; empty if it has finished. A lease of storage format 1 names none. */
    static Optional<Long> oldestVersion(Storage storage, String run) {
        return storage.read(key(run))
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8))
                .map(text -> text.matches("\\d{1,12}") ? Long.parseLong(text) : 0);
    }

    private static String key(String run) {
        return FOLDER + "/" + run;
    }

    /** False once clean-up or a fence has revoked it. */
    public boolean isHeld() {
        return storage.read(key(run)).isPresent();
    }

    public synchronized void renew() {
        try {
            if (!closed && isHeld()) {
                storage.replace(key(run) + RENEWAL, new byte[0]);
            }
        } catch (Fault missed) {
            // The term outlasts several renewals, and publishing checks that the lease is still held.
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        revoke(storage, run);
    }
}
