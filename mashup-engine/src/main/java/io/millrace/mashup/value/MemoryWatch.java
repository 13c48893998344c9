package io.millrace.mashup.value;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * Keeps the heap from filling. When it nearly has, this stops the evaluation that holds the most, of the owner that holds
 * the most, and the others wait for the room. It has a thread, because some work, such as SQL on H2, never asks.
 */
final class MemoryWatch {
    /** An owner whose estimate is less of the heap than this is not taken for the cause. */
    private static final double TELLING_SHARE = 0.1;

    /** Below this share, something that no estimate shows may hold more. */
    private static final double CERTAIN_SHARE = 0.3;

    private static final HeapGauge HEAP = new HeapGauge();
    private static final long BUSY_BYTES = 1 << 20;
    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final Set<MemoryAccount> ACCOUNTS = ConcurrentHashMap.newKeySet();
    private static final Thread WATCHER = new Thread(null, MemoryWatch::watch, "memory watch", 0, false);

    static {
        WATCHER.setDaemon(true);
        WATCHER.start();
    }

    private MemoryWatch() {}

    static void open(MemoryAccount account) {
        ACCOUNTS.add(account);
        if (ACCOUNTS.size() == 1) {
            LockSupport.unpark(WATCHER);
        }
    }

    private static void watch() {
        while (true) {
            try {
                ACCOUNTS.removeIf(MemoryAccount::isSettled);
                if (ACCOUNTS.stream().anyMatch(MemoryAccount::isWorking)
                        && HEAP.seemsFull()
                        && relieve() == Finding.UNEXPLAINED) {
                    // Nothing grows, and collecting again at once would only stall everything.
                    LockSupport.parkNanos(PAUSE.toNanos() * 100);
                }
            } catch (OutOfMemoryError e) {
                // Whoever filled the heap gets one too.
            }
            LockSupport.parkNanos(PAUSE.toNanos() * (ACCOUNTS.isEmpty() ? 20 : 1));
        }
    }

    /** Returns when the heap has room. Throws if the asker is the one that must make it. */
    static void awaitRoom(MemoryAccount asker) {
        check(asker);
        while (HEAP.seemsFull()) {
            check(asker);
            Finding finding = relieve();
            check(asker);
            if (finding == Finding.ROOM) {
                return;
            }
            if (finding == Finding.UNEXPLAINED) {
                asker.stop(reasonInDoubt(asker));
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private static void check(MemoryAccount asker) {
        asker.stopIfDue();
        Evaluation.checkpoint();
    }

    /** A refresh that is not known to hold the memory is tried again, if another owner's work may have held it. */
    static Fault.Reason reasonInDoubt(MemoryAccount account) {
        return !account.isInteractive() && ACCOUNTS.stream().anyMatch(other -> other.hasAnotherOwnerThan(account))
                ? Fault.Reason.TRANSIENT
                : Fault.Reason.LIMIT;
    }

    private enum Finding {
        ROOM,
        COMING_FREE,
        UNEXPLAINED
    }

    private static synchronized Finding relieve() {
        ACCOUNTS.removeIf(MemoryAccount::isSettled);
        if (!HEAP.seemsFull()) {
            return Finding.ROOM;
        }
        if (ACCOUNTS.stream().anyMatch(MemoryAccount::isStopping)) {
            return Finding.COMING_FREE;
        }
        if (!HEAP.isFull()) {
            return Finding.ROOM;
        }
        return stopLargest() || stopFastestGrowing() ? Finding.COMING_FREE : Finding.UNEXPLAINED;
    }

    /** False if no owner is seen to hold much. */
    private static boolean stopLargest() {
        Map<MemoryAccount, Long> bytes = new HashMap<>();
        ACCOUNTS.forEach(account -> bytes.put(account, account.estimatedBytes()));
        List<MemoryAccount> suspects =
                bytes.keySet().stream().collect(Collectors.groupingBy(MemoryAccount::group)).values().stream()
                        .max(Comparator.comparingLong(group -> total(group, bytes)))
                        .orElse(List.of());
        if (total(suspects, bytes) < TELLING_SHARE * Runtime.getRuntime().maxMemory()) {
            return false;
        }
        MemoryAccount largest = Collections.max(suspects, Comparator.comparing(bytes::get));
        boolean certain =
                total(suspects, bytes) >= CERTAIN_SHARE * Runtime.getRuntime().maxMemory();
        if (largest.isWorking()) {
            // Stopping one of thirty alike would free next to nothing.
            suspects.stream()
                    .filter(account ->
                            account.isWorking() && 2 * total(List.of(account), bytes) >= total(List.of(largest), bytes))
                    .forEach(account -> account.stopSoon(certain ? Fault.Reason.LIMIT : reasonInDoubt(account)));
        }
        return true;
    }

    private static long total(List<MemoryAccount> accounts, Map<MemoryAccount, Long> bytes) {
        return accounts.stream()
                .mapToLong(account -> bytes.getOrDefault(account, 0L))
                .sum();
    }

    /** For memory that no estimate shows. Interactive work goes first, since it costs least to lose. False if none grows. */
    private static boolean stopFastestGrowing() {
        Map<MemoryAccount, Long> growth = new HashMap<>();
        ACCOUNTS.stream()
                .filter(MemoryAccount::isWorking)
                .forEach(account -> growth.put(account, account.allocatedBytes()));
        LockSupport.parkNanos(PAUSE.toNanos());
        growth.replaceAll((account, before) -> account.allocatedBytes() - before);
        return growth.entrySet().stream()
                .filter(entry ->
                        entry.getKey().isWorking() && (entry.getValue() >= BUSY_BYTES || couldHoldMuch(entry.getKey())))
                .max(Comparator.comparing((Map.Entry<MemoryAccount, Long> entry) ->
                                entry.getKey().isInteractive())
                        .thenComparing(Map.Entry::getValue))
                .map(entry -> {
                    entry.getKey().stop(reasonInDoubt(entry.getKey()));
                    return true;
                })
                .orElse(false);
    }

    /** A query that sorts what it has collected allocates nothing meanwhile. */
    private static boolean couldHoldMuch(MemoryAccount account) {
        return account.isInteractive()
                && account.allocatedBytes()
                        >= TELLING_SHARE * Runtime.getRuntime().maxMemory();
    }
}
