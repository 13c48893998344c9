package io.millrace.orchestrator.job;

import io.millrace.connectors.access.Observations;
import io.millrace.history.HistoryException;
import io.millrace.history.Outcome;
import io.millrace.history.Status;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Fault;
import io.millrace.orchestrator.datatests.EntityTests;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.evaluate.Resumption;
import io.millrace.orchestrator.evaluate.RunData;
import io.millrace.orchestrator.home.Recovery;
import io.millrace.orchestrator.home.Session;
import io.millrace.orchestrator.outside.CdmModel;
import io.millrace.orchestrator.plan.Progress;
import io.millrace.orchestrator.plan.RefreshPlan;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.orchestrator.support.Background;
import io.millrace.orchestrator.support.Failures;
import io.millrace.orchestrator.support.TimeLimit;
import io.millrace.partitions.log.CommitLog;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.StorageAudit;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.Transaction;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One refresh from its first step to its publish. The first failure stops the rest, and nothing is published. */
public final class RefreshRun {
    private final RefreshRequest request;
    private final RefreshPlan plan;
    private final Set<EntityName> planned;
    private final Evaluator evaluator;
    private final Transaction transaction;
    private final StorageAudit audit;
    private final Resumption resumption;
    private final Deliveries deliveries;
    private final RunLog log;
    private final Progress progress;
    private final Duration firstBackOff;
    private final CompletableFuture<RefreshJob> job = new CompletableFuture<>();
    private final Semaphore slots;
    private final DataTestStep tests;
    private final ErrorCells errorCells = new ErrorCells();
    private final Cancellation cancellation = new Cancellation();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final Set<EntityName> recorded = ConcurrentHashMap.newKeySet();
    private final AtomicReference<String> error = new AtomicReference<>();
    private volatile Optional<String> undelivered = Optional.empty();
    private volatile boolean published;
    private volatile boolean inDoubt;

    /** Fails an entity's step, after its outcomes have said why. */
    static final class StepFailed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        StepFailed(String message) {
            super(message, null, false, false);
        }
    }

    public RefreshRun(
            RefreshRequest request,
            RefreshPlan plan,
            Evaluator evaluator,
            Transaction transaction,
            Deliveries deliveries,
            RunLog log,
            Progress progress,
            Duration firstBackOff) {
        this.request = request;
        this.plan = plan;
        this.planned = plan.entities().stream().map(Entity::name).collect(Collectors.toSet());
        this.evaluator = evaluator;
        this.transaction = transaction;
        this.audit = new StorageAudit(evaluator.store());
        this.resumption = new Resumption(evaluator, plan, request.options(), audit);
        this.deliveries = deliveries;
        this.log = log;
        this.progress = progress;
        this.firstBackOff = firstBackOff;
        this.slots = new Semaphore(request.options().atOnce(), true);
        this.tests = new DataTestStep(this, plan.entities(), cancellation);
    }

    /**
     * Opening the metadata database and loading Spring Batch take longer than many entities do. So each begins
     * as soon as its inputs are made, and its step takes it over.
     */
    public RunResult execute(Session session, Cancellation byUser) {

        if (!request.options().deliverOnly()) {
            resumption.forgetLiveReads();
        }
        Map<EntityName, CompletableFuture<List<Outcome>>> begun = new HashMap<>();
        Cancellation.Registration forwarded = byUser.onCancel(() -> stop(byUser));
        try (forwarded) {
            plan.entities().forEach(entity -> begun.put(entity.name(), begin(entity, begun)));
            launch(session, begun);
        } finally {
            // Work outlasts the job only if the job broke down.
            job.completeExceptionally(new StepFailed("The job did not start."));
            cancellation.cancel();
            begun.values()
                    .forEach(work -> work.exceptionally(failure -> List.of()).join());
        }
        if (published) {
            return log.published(undelivered);
        }
        recordTheRest(begun);
        String message = error.get();
        return message == null ? log.result(Status.CANCELLED, "") : log.failure(message, inDoubt);
    }

    /** It fails without running if an input does. */
    private CompletableFuture<List<Outcome>> begin(
            Entity entity, Map<EntityName, CompletableFuture<List<Outcome>>> begun) {
        List<CompletableFuture<List<Outcome>>> inputs = entity.reads().stream()
                .flatMap(input -> Stream.ofNullable(begun.get(input)))
                .toList();
        return CompletableFuture.allOf(inputs.toArray(CompletableFuture<?>[]::new))
                .thenApplyAsync(
                        done -> {
                            inputs.forEach(input -> input.join().forEach(RefreshRun::requireSuccess));
                            return refresh(entity);
                        },
                        task -> Background.run("entity", task));
    }

    /** A run that is stopped for any reason but a person's wish has failed. */
    private void stop(Cancellation cause) {
        try {
            cause.check();
        } catch (Fault why) {
            fail("The refresh", why);
        }
    }

    private void launch(Session session, Map<EntityName, CompletableFuture<List<Outcome>>> begun) {
        RefreshJob steps = new RefreshJob(session.jobs(), failure -> fail("The refresh", failure));
        for (Entity entity : plan.entities()) {
            CompletableFuture<List<Outcome>> work = Objects.requireNonNull(begun.get(entity.name()));
            steps.addEntity(entity, () -> {
                List<Outcome> outcomes = Background.await(work);
                record(entity, outcomes);
                outcomes.forEach(RefreshRun::requireSuccess);
            });
        }
        if (!request.options().deliverOnly() && plan.entities().stream().anyMatch(EntityTests::exist)) {
            steps.addLast("test", tests::execute);
        }
        boolean delivers = request.options().deliverOnly()
                || plan.entities().stream()
                        .anyMatch(entity -> !entity.destinations().isEmpty());
        if (delivers) {
            steps.addLast("prepare", this::prepareDeliveries);
        }
        steps.addLast("publish", this::publish);
        if (delivers) {
            steps.addLast("deliver", this::deliver);
        }
        progress.began(log.begin());
        job.complete(steps);
        cancellation.onCancel(() -> steps.stop(error.get() != null));
        steps.launch(log.id());
    }

    private List<Outcome> refresh(Entity entity) {
        cancellation.check();
        if (request.options().deliverOnly()) {
            return List.of(RunLog.outcome(entity, Status.SKIPPED, "", "This run only delivers what is published."));
        }
        Optional<String> resumed = resumption.takeOver(entity);
        if (resumed.isPresent()) {
            Outcome outcome = RunLog.outcome(entity, Status.SKIPPED, "", resumed.get());
            progress.info(entity.name() + ": " + resumed.get());
            progress.finished(entity.name().toString(), outcome);
            return List.of(outcome);
        }
        resumption.whyNotResumed(entity).ifPresent(progress::warn);
        Duration limit = Objects.requireNonNullElse(entity.query().settings().timeout(), Duration.ofHours(24));
        // It starts when the entity first gets a slot, so a queue uses none of it.
        TimeLimit deadline = new TimeLimit(
                new Cancellation(),
                limit,
                "It ran past its time-out of " + limit.toSeconds()
                        + " s. Look for a slow source or an endless list, or raise 'timeout' for this entity in its dataflow's settings.");
        Cancellation.Registration forwarded = cancellation.onCancel(() -> deadline.cancellation()
                .cancel(
                        Fault.Reason.CANCELLED,
                        error.get() == null ? "The refresh was cancelled." : "Stopped, because other work failed."));
        try (deadline;
                forwarded) {
            CdmModel stored = plan.imports().get(entity.name());
            List<Outcome> outcomes = stored != null
                    ? new ImportRefresh(this, entity, stored, deadline).execute()
                    : entity.query().settings().incremental() == null
                            ? new FullRefresh(this, entity, deadline).run()
                            : new IncrementalRefresh(this, entity, deadline).run();
            if (outcomes.stream().noneMatch(RefreshRun::isUnsuccessful)) {
                evaluator.data().current(entity.name()).ifPresent(made -> addChecksums(entity, made));
                if (outcomes.stream().anyMatch(outcome -> outcome.status() == Status.COMPLETED)) {
                    resumption.keep(entity, transaction);
                }
            }
            return outcomes;
        }
    }

    private void addChecksums(Entity entity, StoredEntity stored) {
        if (stored.dataFiles().stream().anyMatch(file -> file.checksum() == null)) {
            StoredEntity checked = audit.withChecksums(stored);
            if (!checked.equals(stored)) {
                evaluator.data().put(entity.name(), checked);
            }
        }
    }

    private void record(Entity entity, List<Outcome> outcomes) {
        recorded.add(entity.name());
        log.record(entity.name(), outcomes);
        log.found(errorCells.of(entity).stream().toList());
    }

    static boolean isUnsuccessful(Outcome outcome) {
        return outcome.status() == Status.FAILED || outcome.status() == Status.CANCELLED;
    }

    static void requireSuccess(Outcome outcome) {
        if (isUnsuccessful(outcome)) {
            throw outcome.status() == Status.CANCELLED
                    ? new Fault(Fault.Reason.CANCELLED, "The step was stopped.")
                    : new StepFailed(outcome.error());
        }
    }

    private void prepareDeliveries() {
        RunData data = evaluator.data();
        deliveries.among(evaluator.workspace().entities(), data.published());
        for (Entity entity : plan.entities()) {
            Optional<StoredEntity> before = data.published(entity.name());
            if (request.options().deliverOnly()) {
                before.ifPresent(owed ->
                        entity.destinations().forEach(each -> deliveries.catchUp(entity, each, owed, cancellation)));
            } else if (!entity.destinations().isEmpty()) {
                data.current(entity.name())
                        .ifPresent(next -> deliveries.prepare(
                                entity,
                                entity.destinations(),
                                before.orElse(null),
                                withPolicyOfOrigin(next),
                                isLive(next, new HashSet<>()),
                                cancellation));
            }
        }
        deliveries.dismissOthers(plan.entities().stream()
                .flatMap(entity -> data.published(entity.name()).stream())
                .toList());
        undelivered = Optional.of(Recovery.NOT_DELIVERED);
    }

    /** A link has its source's partitions, so it too delivers only those that changed. */
    private StoredEntity withPolicyOfOrigin(StoredEntity stored) {
        return stored.with(
                stored.fingerprint(),
                evaluator.data().required(evaluator.origin(stored.key())).window());
    }

    private boolean isLive(StoredEntity stored, Set<EntityName> seen) {
        return stored.fingerprint().observations().contains(Observations.LIVE)
                || stored.reads().stream()
                        .filter(seen::add)
                        .flatMap(input -> evaluator.data().current(input).stream())
                        .anyMatch(input -> isLive(input, seen));
    }

    private void deliver() {
        undelivered = deliveries.commit(cancellation);
        undelivered.ifPresent(why -> {
            throw new StepFailed(why);
        });
    }

    private void publish() {
        cancellation.check();
        if (!request.options().deliverOnly()) {
            tests.noteKeys();
        }
        RunData data = evaluator.data();
        List<StoredEntity> written = new ArrayList<>();
        List<EntityName> removed = new ArrayList<>(plan.removed());
        for (Entity entity : plan.entities()) {

            data.written(entity.name()).ifPresent(written::add);
            if (data.isHelper(entity.name())) {
                data.published(entity.name()).ifPresent(stored -> removed.add(stored.key()));
            }
        }
        log.ticket().beforePublish().accept(plan.followUps());
        try {
            transaction.publish(written, removed);
        } catch (Fault fault) {
            inDoubt = CommitLog.isOutcomeUnknown(fault);
            throw fault;
        }
        published = true;
        if (!request.options().deliverOnly()) {
            resumption.forgetAll();
        }
        removed.forEach(key -> progress.warn(key + " is no longer an entity, so its data was removed."));
    }

    /** Once a step has stopped, Spring Batch starts no other, although that one's work may have ended, and even have been what failed. */
    private void recordTheRest(Map<EntityName, CompletableFuture<List<Outcome>>> begun) {
        String note = error.get() == null ? "The refresh was cancelled." : "Not started, because other work failed.";
        try {
            for (Entity entity : plan.entities()) {
                if (!recorded.contains(entity.name())) {
                    record(
                            entity,
                            Objects.requireNonNull(begun.get(entity.name()))
                                    .exceptionally(never -> List.of(RunLog.outcome(entity, Status.CANCELLED, "", note)))
                                    .join());
                }
            }
        } catch (HistoryException e) {
            // Closing the run marks whatever is still in progress.
        }
    }

    void fail(String what, Throwable failure) {
        if (!(failure instanceof StepFailed) && !Failures.isCancellation(failure) && !cancellation.isCancelled()) {
            error.compareAndSet(null, what + " failed. " + Failures.describe(failure));
        }
        cancellation.cancel();
    }

    /** Gives the run an error that says by itself what failed. */
    StepFailed failWith(String message) {
        error.compareAndSet(null, message);
        return new StepFailed(message);
    }

    ErrorCells errorCells() {
        return errorCells;
    }

    /** What the manifest will say of an entity whose work is done. */
    StoredEntity entry(Entity entity, List<StoredColumn> columns, List<Partition> partitions) {
        return new StoredEntity(
                entity.name(),
                entity.dataflow().id(),
                log.id(),
                evaluator.data().inputsOf(entity).stream().toList(),
                columns,
                partitions,
                evaluator.fingerprints().of(entity),
                null);
    }

    void warnOnce(String warning) {
        if (warned.add(warning)) {
            progress.warn(warning);
        }
    }

    public RefreshRequest request() {
        return request;
    }

    public Evaluator evaluator() {
        return evaluator;
    }

    boolean isInFull(Entity entity) {
        return plan.inFull().contains(entity.name());
    }

    boolean isPlanned(EntityName name) {
        return planned.contains(name);
    }

    StorageAudit audit() {
        return audit;
    }

    Transaction transaction() {
        return transaction;
    }

    RunLog log() {
        return log;
    }

    /** Waits until the job exists. */
    RefreshJob job() {
        return Background.await(job);
    }

    public Progress progress() {
        return progress;
    }

    Semaphore slots() {
        return slots;
    }

    public Duration firstBackOff() {
        return firstBackOff;
    }
}
