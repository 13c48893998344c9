package io.millrace.streaming.run;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.event.Micros;
import io.millrace.streaming.input.Connector;
import io.millrace.streaming.input.Surroundings;
import io.millrace.streaming.process.Journal;
import io.millrace.streaming.process.Processor;
import io.millrace.streaming.store.Commit;
import io.millrace.streaming.store.Ledger;
import io.millrace.streaming.store.LiveTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One node's run of a stream, from taking the lease to giving it back. Each commit follows this run's previous one
 * directly, so once another node has taken over, this run's next commit fails and nothing that it did since counts.
 */
final class StreamRun {
    private static final int DELIVERIES_QUEUED = 8;

    /** How soon a commit follows the last: when there are rows, when events were read, and to renew the lease. */
    private static final long AFTER_ROWS = Micros.SECOND / 10;

    private static final long AFTER_EVENTS = Micros.SECOND;
    private static final long AFTER_NOTHING = 5 * Micros.SECOND;
    private static final long LOOKUP_INTERVAL = Micros.SECOND;

    private final StreamPlan plan;
    private final Ledger ledger;
    private final Surroundings surroundings;
    private final BlockingQueue<InputReader.Delivery> deliveries = new ArrayBlockingQueue<>(DELIVERIES_QUEUED);
    private final Map<String, InputReader> readers = new LinkedHashMap<>();
    private final LookupTables lookups;
    private final PendingRows pending;
    private final Processor processor;
    private final Cancellation cancellation = new Cancellation();
    private Commit commit;
    private boolean progressed;
    private volatile boolean stopping;

    /** Another node has the stream now. */
    static final class Superseded extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Superseded() {
            super("Another node has taken the stream over.", null, false, false);
        }
    }

    /** @param leased the commit by which this node took the lease */
    StreamRun(StreamPlan plan, Ledger ledger, Surroundings surroundings, Commit leased) {
        Map<String, LiveTable> tables = new LinkedHashMap<>();
        BiConsumer<String, List<StoredColumn>> shape = (name, columns) -> tables.put(
                name,
                leased.tables().getOrDefault(name, LiveTable.empty(columns, 0)).reshaped(columns));
        plan.outputs().forEach((name, node) -> shape.accept(name, Field.columns(node.fields())));
        shape.accept(Commit.ERRORS, RuntimeError.COLUMNS);
        this.plan = plan;
        this.ledger = ledger;
        this.surroundings = surroundings;
        this.commit = leased.withTables(tables);
        this.lookups = new LookupTables(surroundings);
        this.pending = new PendingRows(plan, ledger, tables);
        this.processor = new Processor(plan, plan.outputs(), pending);
    }

    /** Asks for a last commit. */
    void stop() {
        stopping = true;
    }

    /** Gives up on an expression that does not end. What was not committed is read again by the next run. */
    void abort() {
        cancellation.cancel();
    }

    /** Runs until it is stopped. */
    void run(Runnable started) {

        try {
            Evaluation.run(cancellation, () -> {
                try (pending;
                        Compactor compactor = new Compactor(ledger, (table, why) -> pending.error(table, why, ""))) {
                    restore();
                    commit(compactor, commit.lease());
                    readers.values().forEach(InputReader::start);
                    started.run();
                    work(compactor);
                    commit(compactor, null);
                    return commit;
                } catch (InterruptedException e) {
                    throw new Fault(Fault.Reason.CANCELLED, "The stream was interrupted.");
                }
            });
        } finally {
            readers.values().forEach(InputReader::stop);
        }
    }

    /** The number of this run's last commit. */
    long committed() {
        return commit.number();
    }

    private void restore() {
        Commit.SavedState state = commit.state();
        if (state != null) {
            List<byte[]> files = state.inline() != null ? List.of(state.inline()) : read(state);
            processor.journal().restore(files.get(0), files.subList(1, files.size()));
        }
        processor.restore(commit.inputs());
        reloadLookups();
        for (InputSpec input : plan.inputs().values()) {
            if (!input.isTable()) {
                readers.put(
                        input.name(),
                        new InputReader(
                                input,
                                () -> Connector.of(input, ledger, surroundings),
                                savedOf(input).positions(),
                                processor.journal().memoryOf(input),
                                deliveries,
                                ledger::now));
            }
        }
    }

    private List<byte[]> read(Commit.SavedState state) {
        List<byte[]> files = state.files().map(this::read).toList();
        String digest = null;
        for (byte[] file : files) {
            digest = Commit.SavedState.digest(digest, file);
        }
        if (state.digest() != null && !state.digest().equals(digest)) {
            throw new Fault(
                    Fault.Reason.STORAGE,
                    "The checkpoint " + state.file() + " is damaged. Restore the storage from a backup.");
        }
        return files;
    }

    private byte[] read(String key) {
        return ledger.storage()
                .read(key)
                .orElseThrow(() -> new Fault(
                        Fault.Reason.STORAGE,
                        "The checkpoint " + key + " is missing. Restore the storage from a backup."));
    }

    private Commit.InputState savedOf(InputSpec input) {
        return commit.inputs().getOrDefault(input.identity(), Commit.InputState.NEW);
    }

    private void reloadLookups() {
        plan.inputs().values().stream().filter(InputSpec::isTable).forEach(input -> lookups.reload(input, processor));
    }

    private void work(Compactor compactor) throws InterruptedException {
        for (long lookedUp = ledger.now(); !stopping; ) {
            InputReader.Delivery delivery = deliveries.poll(20, TimeUnit.MILLISECONDS);
            if (delivery != null) {
                processor.process(delivery.input(), delivery.batches(), delivery.at());
                progressed |= delivery.batches().stream().anyMatch(batch -> batch.bytes() > 0);
                readers.forEach((name, reader) -> reader.hold(processor.tooFarAhead(name)));
            }
            // Differences count either way, so that a clock which is set back holds nothing up.
            if (Math.abs(ledger.now() - lookedUp) > LOOKUP_INTERVAL) {
                reloadLookups();
                lookedUp = ledger.now();
            }
            if (Math.abs(ledger.now() - commit.at())
                    >= (!pending.isEmpty() ? AFTER_ROWS : hasNews() ? AFTER_EVENTS : AFTER_NOTHING)) {
                commit(compactor, commit.lease());
            }
        }
    }

    private boolean hasNews() {
        return progressed
                || plan.inputs().values().stream().anyMatch(input -> {
                    Commit.InputState saved = savedOf(input);
                    return !saved.problem().equals(problemOf(input))
                            || (!input.isTable()
                                    && saved.partitions().isEmpty()
                                    && saved.problem().isEmpty());
                });
    }

    private String problemOf(InputSpec input) {
        InputReader reader = readers.get(input.name());
        return reader == null ? lookups.problemOf(input.name()) : reader.problem();
    }

    private void commit(Compactor compactor, Commit.@Nullable Tenure lease) {
        Map<String, LiveTable> tables = new LinkedHashMap<>(commit.tables());
        pending.appendTo(tables);
        tables.computeIfPresent(
                Commit.ERRORS,
                (name, errors) ->
                        errors.retaining(RuntimeError.KEPT, Micros.DAWN).forgetting(Micros.END, 0));
        tables.replaceAll(compactor::tend);
        Map<String, Commit.InputState> inputs = new LinkedHashMap<>(commit.inputs());
        plan.inputs().values().forEach(input -> inputs.put(input.identity(), stateOf(input)));
        commit = ledger.append(commit.withTables(tables)
                        .withProgress(inputs, saveState())
                        .withLease(lease, ""))
                .orElseThrow(Superseded::new);
        progressed = false;
    }

    private Commit.InputState stateOf(InputSpec input) {
        if (input.isTable()) {
            return new Commit.InputState(Micros.DAWN, Map.of(), Commit.InputState.NEW.counts(), 0, 0, problemOf(input));
        }
        // The rate is an average that forgets over a few seconds, however far apart the commits are.
        Commit.InputState before = savedOf(input);
        double seconds = Math.max(1, ledger.now() - commit.at()) / (double) Micros.SECOND;
        double latest =
                (processor.counts(input.name()).events() - before.counts().events()) / seconds;
        double rate = latest + (before.eventsPerSecond() - latest) * Math.exp(-seconds / 2);
        return processor.save(input.name(), Math.round(rate * 10) / 10.0, problemOf(input));
    }

    private Commit.SavedState saveState() {
        Journal.Saved saved = processor.journal().save();
        Commit.SavedState before = commit.state();
        if (saved.whole() && saved.bytes().length <= Journal.SMALL) {
            return new Commit.SavedState(saved.bytes(), "", 0, saved.open(), null);
        }
        if (saved.whole() || before == null) {
            String file = ledger.newFile(".state");
            ledger.storage().replace(file, saved.bytes());
            return new Commit.SavedState(null, file, 0, saved.open(), Commit.SavedState.digest(null, saved.bytes()));
        }
        if (saved.bytes().length == 0) {
            return before;
        }
        // Every run starts with a snapshot of its own, so a writer that is late cannot overwrite another's journal.
        ledger.storage().replace(before.journal(before.journals() + 1), saved.bytes());
        return new Commit.SavedState(
                null,
                before.file(),
                before.journals() + 1,
                saved.open(),
                Commit.SavedState.digest(before.digest(), saved.bytes()));
    }
}
