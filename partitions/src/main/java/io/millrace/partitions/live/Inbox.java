package io.millrace.partitions.live;

import io.millrace.mashup.value.Fault;
import io.millrace.partitions.log.CommitLog;
import io.millrace.partitions.log.GroupCommit;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The requests that were sent to an HTTP input. They are stored until the stream has committed them. Any node may add
 * one.
 */
public final class Inbox {
    private static final int FORMAT = 1;
    private static final int KEPT_FOR_PREVIEW = 20;
    private static final Duration KEPT = Duration.ofMinutes(1);

    private final CommitLog log;
    private final Clock clock;
    private final GroupCommit<Request> writer = new GroupCommit<>(this::write);
    private final Object arrivals = new Object();
    private volatile @Nullable Mark head;

    /** @param key the sender's name for this request, by which a repeat is known; empty if it gave none */
    public record Request(String key, byte[] body) {}

    /** A place in the inbox: after an entry, and after so many bytes in all. */
    public record Mark(long number, long bytes) {
        public static final Mark START = new Mark(0, 0);

        public static Mark parse(String position) {
            String[] parts = position.split(":");
            return position.isEmpty() ? START : new Mark(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
        }

        public String position() {
            return number + ":" + bytes;
        }
    }

    /** Requests that were written together. */
    public record Parcel(Mark end, long arrival, List<Request> requests) {}

    Inbox(CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    /** Returns once the request is durable. */
    public void add(Request request) {
        writer.submit(request);
    }

    private void write(List<Request> requests) {
        long size =
                requests.stream().mapToLong(request -> request.body().length).sum();
        for (Mark last = head(); ; last = findHead()) {
            Mark next = new Mark(last.number() + 1, last.bytes() + size);
            StateWriter entry =
                    new StateWriter().number(FORMAT).text(UUID.randomUUID().toString());
            entry.number(next.bytes()).number(Micros.of(clock.instant())).number(requests.size());
            requests.forEach(request -> entry.text(request.key()).bytes(request.body()));
            if (log.append(next.number(), entry.toBytes())) {
                head = next;
                synchronized (arrivals) {
                    arrivals.notifyAll();
                }
                return;
            }
        }
    }

    /** The end, as far as this node has seen it. */
    public Mark head() {
        Mark known = head;
        return known == null ? findHead() : known;
    }

    public Mark findHead() {
        Mark found = log.newest()
                .map(entry -> parse(entry.number(), entry.content()).end())
                .orElse(Mark.START);
        head = found;
        return found;
    }

    public Optional<Parcel> read(long number) {
        return log.read(number).map(entry -> parse(number, entry.content()));
    }

    /** Waits until this node has added something after a mark, or for some time. */
    public void await(Mark after, Duration longest) throws InterruptedException {
        synchronized (arrivals) {
            if (head().number() <= after.number()) {
                arrivals.wait(longest.toMillis());
            }
        }
    }

    /** Deletes what a commit has covered. */
    public void release(Mark committed) {
        log.trim(committed.number() - KEPT_FOR_PREVIEW, clock.instant().minus(KEPT));
    }

    /** Deletes all that is here, and gives the mark after it. */
    public Mark clear() {
        write(List.of());
        log.trim(head().number(), Instant.MAX);
        return head();
    }

    private Parcel parse(long number, byte[] content) {
        StateReader entry = new StateReader(content);
        if (entry.count() != FORMAT) {
            throw new Fault(
                    Fault.Reason.STORAGE, log.place(number) + " is damaged, or was written by a newer Millrace.");
        }
        entry.text();
        Mark end = new Mark(number, entry.number());
        long arrival = entry.number();
        List<Request> requests = new ArrayList<>();
        for (int left = entry.count(); left > 0; left--) {
            requests.add(new Request(entry.text(), entry.bytes()));
        }
        return new Parcel(end, arrival, requests);
    }
}
