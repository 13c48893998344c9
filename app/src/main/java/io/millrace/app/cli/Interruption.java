package io.millrace.app.cli;

import io.millrace.mashup.value.Cancellation;
import java.io.PrintWriter;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C into a cancellation, and keeps the process alive until the work has tidied up and this is closed. */
final class Interruption implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 30;

    private final Cancellation cancellation = new Cancellation();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook;

    Interruption(PrintWriter err) {
        hook = new Thread(() -> cancelAndWait(err), "interruption");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    private void cancelAndWait(PrintWriter err) {
        err.println("Cancelling.");
        err.flush();
        cancellation.cancel();
        try {
            closed.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    Cancellation cancellation() {
        return cancellation;
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is already running, and has just been let go.
        }
    }
}
