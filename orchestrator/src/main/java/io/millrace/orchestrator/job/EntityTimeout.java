package io.millrace.orchestrator.job;

import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Fault;
import io.millrace.workspaces.model.Entity;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** An entity's time-out. It counts from the moment that the entity first gets a slot, so a queue uses none of it. */
final class EntityTimeout implements AutoCloseable {
    private static final Duration USUAL = Duration.ofHours(24);

    private final Duration limit;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Void> passed = new CompletableFuture<>();

    EntityTimeout(Entity entity) {
        this.limit = Objects.requireNonNullElse(entity.query().settings().timeout(), USUAL);
        passed.thenRun(() -> cancellation.cancel(
                Fault.Reason.TIMED_OUT,
                "It ran past its time-out of " + limit.toSeconds() + " s. Look for a slow source or an "
                        + "endless list, or raise 'timeout' for this entity in its dataflow's settings."));
    }

    /** Stops this entity's work alone. */
    Cancellation cancellation() {
        return cancellation;
    }

    /** Of several calls, the first decides. */
    void start() {
        passed.completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        passed.cancel(false);
    }
}
