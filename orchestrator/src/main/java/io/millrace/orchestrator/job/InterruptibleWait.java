package io.millrace.orchestrator.job;

import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Fault;
import java.util.concurrent.Semaphore;

/** A thread's wait for a permit, which a cancellation ends. It is interrupted, since polling would lose its place in line. */
final class InterruptibleWait {
    private final Thread thread = Thread.currentThread();
    private boolean over;

    private InterruptibleWait() {}

    /** Throws, with no permit taken, if the cancellation comes first. */
    static void forPermit(Semaphore permits, Cancellation cancellation) {
        InterruptibleWait waiting = new InterruptibleWait();
        Cancellation.Registration interruption = cancellation.onCancel(waiting::interrupt);
        try (interruption) {
            permits.acquire();
        } catch (InterruptedException e) {
            cancellation.check();
            throw new Fault(Fault.Reason.CANCELLED, "The refresh was interrupted.", e);
        } finally {
            waiting.end();
        }
    }

    private synchronized void interrupt() {
        if (!over) {
            thread.interrupt();
        }
    }

    /** An interruption that outlived the wait would close the next file that the thread uses. */
    private synchronized void end() {
        over = true;
        Thread.interrupted();
    }
}
