package io.millrace.orchestrator.job;

import io.millrace.compute.CellErrors;
import io.millrace.compute.FoldReport;
import io.millrace.compute.Written;
import io.millrace.connectors.retry.Retries;
import io.millrace.history.Folding;
import io.millrace.history.Outcome;
import io.millrace.history.RefreshMeters;
import io.millrace.history.Status;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MashupException;
import io.millrace.orchestrator.plan.RunOptions;
import io.millrace.orchestrator.support.Background;
import io.millrace.orchestrator.support.Failures;
import io.millrace.orchestrator.support.TimeLimit;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.Transaction;
import io.millrace.workspaces.model.Entity;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The work on one entity or partition: a row of the history in the making. */
final class EntityTask {
    private static final int ATTEMPTS = 4;
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** How long a cancelled evaluation may take to notice, before the run goes on without it. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** The cap holds for the whole process, whatever each run asks for. */
    private static final Semaphore PROCESS_SLOTS = new Semaphore(RunOptions.MOST_AT_ONCE, true);

    private final RefreshRun run;
    private final Entity entity;
    private final @Nullable Range range;
    private final String partition;
    private final String label;
    private final TimeLimit deadline;
    private final Cancellation cancellation;
    private final RefreshMeters.Measurement measurement;
    private final AtomicLong processorNanos = new AtomicLong();
    private final List<String> notes = new CopyOnWriteArrayList<>();
    private int failedAttempts;
    private volatile Folding folding = Folding.NONE;

    EntityTask(RefreshRun run, Entity entity, @Nullable Range range, TimeLimit deadline) {
        this.run = run;
        this.entity = entity;
        this.range = range;
        this.partition = range == null ? RunLog.wholePartition(entity) : Partition.nameOf(range);
        this.label = entity.name() + (range == null ? "" : " " + range.label());
        this.deadline = deadline;
        this.cancellation = deadline.cancellation();
        this.measurement = run.log()
                .meters()
                .start(entity.dataflow().name(), entity.query().name());
    }

    /** Has this row's span begin with earlier work, which has no row. */
    void includeTimeOf(EntityTask earlier) {
        measurement.include(earlier.measurement);
    }

    /** Evaluates in one of the slots, and again, after a pause, if a source fails in a way that may pass. */
    <T> T evaluate(Supplier<T> evaluation) {
        measurement.waitFor(this::takeSlots);
        try {
            cancellation.check();
            deadline.start();
            run.progress().started(label);
            run.evaluator().requireOrderOfInputs(entity);
            return new Retries(ATTEMPTS, run.firstBackOff(), LONGEST_PAUSE)
                    .run(() -> attempt(evaluation), this::isTriedAgain, cancellation);
        } catch (RuntimeException e) {
            // Engines report an interruption in words of their own.
            if (!(e instanceof MashupException) || Failures.isCancellation(e)) {
                cancellation.check();
            }
            throw e;
        } finally {
            PROCESS_SLOTS.release();
            run.slots().release();
        }
    }

    private void takeSlots() {
        InterruptibleWait.forPermit(run.slots(), cancellation);
        try {
            InterruptibleWait.forPermit(PROCESS_SLOTS, cancellation);
        } catch (RuntimeException cancelled) {
            run.slots().release();
            throw cancelled;
        }
    }

    /** Each is an evaluation of its own, since one that was stopped for memory stays stopped. */
    private <T> T attempt(Supplier<T> evaluation) {
        CompletableFuture<T> result =
                Background.start("work", () -> run.evaluator().run(entity, cancellation, () -> timed(evaluation)));
        Cancellation.Registration giveUp =
                cancellation.onCancel(() -> result.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS));
        try (giveUp) {
            return Background.await(result);
        }
    }

    private <T> T timed(Supplier<T> evaluation) {
        T result = evaluation.get();
        // Other threads do the work of SQL engines and databases, and their time cannot be told apart by entity.
        if (!folding.steps().isEmpty() && folding.stepsFolded() == 0) {
            processorNanos.addAndGet(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
        }
        return result;
    }

    private boolean isTriedAgain(Throwable failure) {
        boolean again = Retries.isWorthRetrying(failure);
        if (again) {
            String summary = ((Fault) failure).summary();
            run.progress().warn(label + ": " + summary + " Trying again.");
            note("Attempt " + ++failedAttempts + " failed: " + summary);
        }
        return again;
    }

    /** Durable data files, with what is in them. Only a cluster writes more than one. */
    record Files(List<DataFile> files, Written written) {}

    /** Has a new data file written, and makes it durable. Call it within {@link #evaluate}. */
    Files store(Function<Path, Written> write) {
        return store((path, more) -> write.apply(path));
    }

    /** @param write is given the path of the first file, and a source of further ones */
    Files store(BiFunction<Path, Supplier<Path>, Written> write) {
        // After a failure, closing the transaction removes the files.
        List<Transaction.Draft> drafts = new ArrayList<>();
        Supplier<Path> next = () -> {
            drafts.add(run.transaction().draft(label.substring(label.indexOf('/') + 1)));
            return drafts.get(drafts.size() - 1).path();
        };
        Written written = write.apply(next.get(), next);
        drafts.subList(1, drafts.size())
                .removeIf(draft -> !draft.path().toFile().exists());
        long bytes = drafts.stream()
                .mapToLong(draft -> draft.path().toFile().length())
                .sum();
        List<DataFile> files = drafts.stream().map(run.transaction()::commit).toList();
        measurement.wrote(written.rows(), bytes);
        return new Files(files, written);
    }

    void wrote(long rows) {
        run.progress().wrote(label, rows);
    }

    /** Takes on what a write says about folding and warnings. */
    void tell(Written written) {
        FoldReport report = written.folding();
        folding = new Folding(
                report.steps().stream()
                        .map(step -> new Folding.Step(
                                step.name(),
                                step.runsOn().label(),
                                step.reason(),
                                step.advice(),
                                step.rows(),
                                step.time() == null ? null : step.time().toMillis()))
                        .toList(),
                report.sql(),
                report.foldedOnStored(),
                false);
        report.notes().forEach(this::note);
        written.warnings().forEach(this::warn);
        run.errorCells().add(entity.name(), range, written.errors());
        entity.query()
                .settings()
                .differenceFromExport(
                        written.columns().stream().map(StoredColumn::name).toList())
                .ifPresent(this::warn);
    }

    void note(String note) {
        if (!notes.contains(note)) {
            notes.add(note);
        }
    }

    void warn(String warning) {
        note(warning);
        run.warnOnce(entity.name() + ": " + warning);
    }

    void markCached() {
        folding = folding.asCached();
    }

    Outcome end(Status status) {
        return end(status, "");
    }

    /** Tells the run of the failure, which stops the rest of it. */
    Outcome fail(RuntimeException failure) {
        run.fail(label, failure);
        run.errorCells().add(entity.name(), range, CellErrors.behind(failure));
        if (Failures.isCancellation(failure)) {
            note(Failures.describe(failure));
            return end(Status.CANCELLED);
        }
        return end(Status.FAILED, Failures.describe(failure));
    }

    /** Ends work that has no row in the history. */
    void drop(String remark) {
        run.progress().dropped(label, remark);
    }

    List<String> notes() {
        return notes;
    }

    private Outcome end(Status status, String error) {
        if (processorNanos.get() > 0) {
            measurement.usedProcessor(processorNanos.get());
        }
        Outcome outcome = RunLog.outcome(
                entity, partition, status, measurement.stop(status), folding, error, String.join(" ", notes));
        run.progress().finished(label, outcome);
        return outcome;
    }
}
