package io.millrace.streaming.run;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.error.MillraceException;
import io.millrace.mashup.value.Fault;
import io.millrace.partitions.live.Inbox;
import io.millrace.partitions.live.LiveCommit;
import io.millrace.partitions.live.LiveStore;
import io.millrace.partitions.live.Micros;
import io.millrace.partitions.storage.Digest;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.PlanNode;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.event.EventDecoder;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.input.Connector;
import io.millrace.streaming.input.InputAccess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One stream as one node sees it. Whether it should run is kept in the storage, so it holds across restarts and
 * nodes, and {@link #tend} makes it so.
 */
public final class LiveStream implements AutoCloseable {
    private static final long LEASE_TERM = 30 * Micros.SECOND;
    private static final long FIRST_RETRY = 2 * Micros.SECOND;
    private static final long LONGEST_RETRY = 300 * Micros.SECOND;
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final String WANTED = "wanted";
    private static final String RUNNING = "running";
    private static final String STOPPED = "stopped";

    /** The digest of the definition whose losses someone has accepted. */
    private static final String ACCEPTED = "accepted";

    private final String node;
    private final LiveStore store;
    private final InputAccess access;
    private final Host host;
    private final Map<String, Inbox.Mark> consumed = new ConcurrentHashMap<>();
    private volatile @Nullable Active active;
    private volatile String failure = "";
    private volatile long retryAt = Micros.DAWN;
    private long retryPause = FIRST_RETRY;
    private boolean closed;

    /** What a stream needs from the server that has it. */
    public interface Host {
        String name();

        /** The definition as it is now. */
        StreamPlan plan();

        /** Told that this node begins to run the stream. What it gives is told of the end: the error, or empty. */
        Consumer<String> began(StreamPlan plan);
    }

    private record Active(
            StreamRun run, StreamPlan plan, CompletableFuture<Void> started, CompletableFuture<Void> ended) {}

    /** @param node names this server. A server that restarts under its old name need not wait for its own lease */
    public LiveStream(String node, LiveStore store, InputAccess access, Host host) {
        this.node = node;
        this.store = store;
        this.access = access;
        this.host = host;
    }

    public LiveStore store() {
        return store;
    }

    public boolean runsHere() {
        return active != null;
    }

    /** The definition that runs, which is not the file's if that was edited meanwhile. */
    public StreamPlan plan() {
        Active running = active;
        return running == null ? resumedPlan() : running.plan();
    }

    /** The definition as it fits what is stored. */
    private StreamPlan resumedPlan() {
        StreamPlan written = host.plan();
        return written.withWholeSamples()
                .filter(older ->
                        !lossesFrom(written).isEmpty() && lossesFrom(older).isEmpty())
                .orElse(written)
                .resumed(identity -> store.newest().hasPositions(identity));
    }

    /** Starts it, here unless another node runs it, and waits a while for that. */
    public void start(boolean discard) {
        synchronized (this) {
            if (active == null && !isLeasedElsewhere(store.newest())) {
                StreamPlan plan = runnable(discard);
                store.note(WANTED, RUNNING);
                retryPause = FIRST_RETRY;
                launch(plan);
            } else {
                store.note(WANTED, RUNNING);
            }
        }
        Optional.ofNullable(active).ifPresent(running -> await(running.started()));
    }

    /** Stops it on whichever node it runs, and waits a while for its last commit. */
    public synchronized void stop() throws InterruptedException {
        store.note(WANTED, STOPPED);
        halt();
        failure = "";
        for (long waited = 0; waited < PATIENCE.toMillis() && isLeasedElsewhere(store.newest()); waited += 200) {
            Thread.sleep(200);
        }
    }

    /** Starts or stops the run on this node, as the storage says. Call it every second or so. */
    public synchronized void tend() {
        if (!isWanted()) {
            halt();
        } else if (!closed && active == null && store.now() >= retryAt && !isLeasedElsewhere(store.newest())) {
            try {
                StreamPlan plan = runnable(false);
                // From here on it is wanted whatever becomes of autoStart, as when a slip breaks the file.
                if (store.note(WANTED).orElse("").isEmpty()) {
                    store.note(WANTED, RUNNING);
                }
                launch(plan);
            } catch (MillraceException unfit) {
                failure = StreamFailures.describe(unfit);
                retryAt = store.now() + FIRST_RETRY;
            }
        }
    }

    /** Deletes what no commit needs any more. */
    public void tidy() {
        LiveCommit newest = store.newest();
        store.trimLog(newest);
        plan().httpInputs().forEach(input -> store.inbox(input.name()).release(markOf(newest, input)));
    }

    private boolean isWanted() {
        return store.note(WANTED)
                .filter(note -> !note.isEmpty())
                .map(RUNNING::equals)
                .orElseGet(() -> host.plan().autoStart());
    }

    private boolean isLeased(LiveCommit commit) {
        return commit.lease() != null && store.now() - commit.at() < LEASE_TERM;
    }

    private boolean isLeasedElsewhere(LiveCommit commit) {
        return commit.lease() != null && !commit.lease().node().equals(node) && isLeased(commit);
    }

    private StreamPlan runnable(boolean discard) {
        StreamPlan plan = resumedPlan().complete(host.name() + ".stream.yaml");
        for (InputSpec input : plan.inputs().values()) {
            if (input.isTable()) {
                LookupTables.published(input, access);
            } else {
                Connector.of(input, store, access);
            }
        }
        if (!store.note(ACCEPTED).equals(Optional.of(Digest.of(List.of(plan.yaml()))))) {
            requireConsent(lossesFrom(plan), discard);
        }
        return plan;
    }

    private void launch(StreamPlan plan) {
        LiveCommit newest = store.newest();
        Optional<LiveCommit> leased = isLeasedElsewhere(newest)
                ? Optional.empty()
                : store.append(newest.withLease(new LiveCommit.Tenure(node, store.now()), ""));
        if (leased.isEmpty()) {
            return;
        }
        failure = "";
        Active running = new Active(
                new StreamRun(plan, store, access, leased.get()),
                plan,
                new CompletableFuture<>(),
                new CompletableFuture<>());
        long pause = retryPause;
        retryPause = Math.min(2 * pause, LONGEST_RETRY);
        active = running;
        Thread thread = new Thread(() -> run(running, pause), "stream " + host.name());
        thread.setDaemon(true);
        thread.start();
    }

    private void run(Active running, long pause) {
        long began = store.now();
        Consumer<String> ended = error -> {};
        String error = "";
        try {
            ended = host.began(running.plan());
            running.run().run(() -> {
                // Consent covers one loss. It must not wait here for the same text to come back.
                store.note(ACCEPTED, "");
                running.started().complete(null);
            });
        } catch (StreamRun.Superseded other) {
            error = StreamFailures.describe(other);
        } catch (RuntimeException | Error e) {
            error = StreamFailures.describe(e);
            failure = error;
            retryAt = store.now() + (store.now() - began > LONGEST_RETRY ? FIRST_RETRY : pause);
            release(running.run().committed(), error);
        } finally {
            try {
                ended.accept(error);
            } finally {
                active = null;
                running.started().complete(null);
                running.ended().complete(null);
            }
        }
    }

    private void release(long committed, String error) {
        try {
            LiveCommit newest = store.newest();
            if (newest.number() == committed) {
                store.append(newest.withLease(null, error));
            }
        } catch (Fault unreachable) {
            // The lease runs out by itself.
        }
    }

    private void halt() {
        Active running = active;
        if (running != null) {
            running.run().stop();
            if (!await(running.ended())) {
                running.run().abort();
                await(running.ended());
            }
        }
    }

    private static boolean await(CompletableFuture<Void> event) {
        return event.thenApply(done -> true)
                .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    public StreamStatus status() {
        LiveCommit commit = store.newest();
        Active running = active;
        String error = failure.isEmpty() ? commit.failure() : failure;
        boolean live = running != null ? running.started().isDone() : isLeasedElsewhere(commit);
        String state =
                live ? RUNNING : !isWanted() ? STOPPED : running != null || error.isEmpty() ? "starting" : "failed";
        return StreamStatus.of(host.name(), state, state.equals("failed") ? error : "", plan(), commit, store);
    }

    /**
     * Stores a request to an HTTP input, whether or not the stream runs.
     *
     * @param key by which a repeat of the request is known; empty if the sender gave none
     */
    public void push(String name, String key, byte[] body) {
        List<InputSpec> inputs = plan().httpInputs();
        InputSpec input = inputs.stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> StreamFailures.missing(
                        "HTTP input", name, inputs.stream().map(InputSpec::name).toList()));
        EventDecoder.brokenArray(body).ifPresent(why -> {
            throw ErrorCode.INVALID_REQUEST.because(why + " Nothing was stored.");
        });
        Inbox inbox = store.inbox(name);
        // What is known here of the stream's progress may be old, so it is looked up only when it says no.
        if (inbox.head().bytes() - consumed.getOrDefault(name, Inbox.Mark.START).bytes() >= input.backlogBytes()) {
            Inbox.Mark mark = markOf(store.newest(), input);
            consumed.put(name, mark);
            if (inbox.head().bytes() - mark.bytes() >= input.backlogBytes()) {
                throw ErrorCode.TOO_OFTEN.because(
                        "The input '" + name + "' has a full backlog of " + (input.backlogBytes() >> 20)
                                + " MB. Nothing was stored: send it again shortly, and check that the stream runs.");
            }
        }
        inbox.add(new Inbox.Request(key.isEmpty() ? "" : Digest.of(List.of(key)), body));
    }

    static Inbox.Mark markOf(LiveCommit commit, InputSpec input) {
        return Inbox.Mark.parse(commit.inputs()
                .getOrDefault(input.identity(), LiveCommit.InputState.NEW)
                .positions()
                .getOrDefault(LiveCommit.InputState.SOLE, ""));
    }

    /** What would be lost by running a definition. Of one with mistakes, only what is sure. */
    public List<String> lossesFrom(StreamPlan plan) {
        LiveCommit commit = store.newest();
        List<String> losses = new ArrayList<>();
        boolean sound = plan.errors().isEmpty() && plan.unchecked().isEmpty();
        commit.entities().forEach((name, table) -> {
            PlanNode output = plan.outputs().get(name);
            if (table.rows() > 0 && (output == null ? sound : !table.fits(Field.columns(output.fields())))) {
                losses.add("The " + table.rows() + " rows of the output '" + name + "' would be discarded, because "
                        + (output == null ? "it is gone." : "a field is gone or has another type."));
            }
        });
        Optional.ofNullable(commit.state())
                .map(LiveCommit.SavedState::open)
                .orElse(Map.of())
                .forEach((step, key) -> {
                    PlanNode planned = plan.feedsAnOutput(step) ? plan.nodes().get(step) : null;
                    if (planned == null ? sound : !planned.stateKey().equals(key)) {
                        losses.add("The events that wait in the step '" + step
                                + "' would be discarded, because it has changed or is gone.");
                    }
                });
        List<String> kept = plan.httpInputs().stream().map(InputSpec::name).toList();
        host.plan().httpInputs().stream()
                .filter(input -> sound && !kept.contains(input.name()) && hasBacklog(commit, input))
                .forEach(input -> losses.add("The events that wait at the input '" + input.name()
                        + "' would never be read, because it is gone."));
        return losses;
    }

    private boolean hasBacklog(LiveCommit commit, InputSpec input) {
        return store.inbox(input.name()).findHead().bytes()
                > markOf(commit, input).bytes();
    }

    /** Makes an edit, unless the stream runs or data would be lost without consent. */
    public synchronized void edit(StreamPlan plan, boolean discard, Runnable save) {
        requireStopped();
        List<String> losses = lossesFrom(plan);
        requireConsent(losses, discard);
        save.run();
        if (!losses.isEmpty()) {
            store.note(ACCEPTED, Digest.of(List.of(plan.yaml())));
        }
        retryAt = Micros.DAWN;
    }

    /** Deletes the stream's data, and then its definition. */
    public synchronized void erase(boolean discard, Runnable remove) {
        requireStopped();
        LiveCommit commit = store.newest();
        List<InputSpec> inputs = host.plan().httpInputs();
        boolean holdsData = commit.entities().values().stream().anyMatch(table -> table.rows() > 0)
                || (commit.state() != null && !commit.state().open().isEmpty())
                || inputs.stream().anyMatch(input -> hasBacklog(commit, input));
        requireConsent(
                holdsData
                        ? List.of("All the rows and waiting events of '" + host.name() + "' would be discarded.")
                        : List.of(),
                discard);
        Map<String, LiveCommit.InputState> kept = new HashMap<>();
        commit.inputs().forEach((identity, state) -> {
            if (InputSpec.isOfHttp(identity)) {
                kept.put(
                        identity,
                        LiveCommit.InputState.at(state.positions().getOrDefault(LiveCommit.InputState.SOLE, "")));
            }
        });
        inputs.forEach(input -> kept.put(
                input.identity(),
                LiveCommit.InputState.at(store.inbox(input.name()).clear().position())));
        store.erase(kept);
        remove.run();
        // The host may not notice at once that the definition is gone, and autoStart would bring it back.
        retryAt = store.now() + 3 * FIRST_RETRY;
        store.note(WANTED, "");
    }

    public void requireStopped() {
        if (active != null || isLeasedElsewhere(store.newest())) {
            throw ErrorCode.STREAM_IS_RUNNING.because(
                    "'" + host.name() + "' cannot be changed while it runs. Stop it first.");
        }
    }

    private static void requireConsent(List<String> losses, boolean discard) {
        if (!losses.isEmpty() && !discard) {
            throw ErrorCode.WOULD_DISCARD_DATA.because(
                    String.join(" ", losses) + " To accept that, ask again with discard=true.");
        }
    }

    /** Ends the run on this node. The stream is still wanted, so it goes on after a restart or on another node. */
    @Override
    public synchronized void close() {
        closed = true;
        halt();
    }
}
