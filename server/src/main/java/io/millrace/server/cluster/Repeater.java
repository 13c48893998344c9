package io.millrace.server.cluster;

import io.millrace.orchestrator.support.Background;
import io.millrace.orchestrator.support.Failures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does a chore on a thread of its own, again and again. A failure is logged once, until the chore next succeeds. */
public final class Repeater implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Repeater.class);

    private final Semaphore nudges = new Semaphore(0);
    private final CompletableFuture<Boolean> ended;
    private volatile boolean closed;

    public Repeater(String name, Duration pause, Runnable chore) {
        this.ended = Background.start(name, () -> repeat(name, pause, chore));
    }

    private boolean repeat(String name, Duration pause, Runnable chore) {
        boolean failing = false;
        while (!closed) {
            try {
                chore.run();
                failing = false;
            } catch (RuntimeException | OutOfMemoryError e) {
                if (!failing) {
                    LOG.error("The server's {} failed, and will be tried again. {}", name, Failures.describe(e));
                }
                failing = true;
            }
            try {
                nudges.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS);
                nudges.drainPermits();
            } catch (InterruptedException e) {
                return false;
            }
        }
        return true;
    }

    /** Ends the pause early. */
    public void nudge() {
        nudges.release();
    }

    /** Waits for the chore to end. */
    @Override
    public void close() {
        closed = true;
        nudge();
        ended.join();
    }
}
