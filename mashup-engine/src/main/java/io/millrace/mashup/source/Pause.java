package io.millrace.mashup.source;

import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Waiting that cancellation cuts short. */
public final class Pause {
    private Pause() {}

    public static void of(Duration length) {
        CountDownLatch cancelled = new CountDownLatch(1);
        Cancellation.Registration listening = Evaluation.cancellation().onCancel(cancelled::countDown);
        try (listening) {
            if (cancelled.await(length.toMillis(), TimeUnit.MILLISECONDS)) {
                Evaluation.checkpoint();
            }
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    public static Fault interrupted() {
        Thread.currentThread().interrupt();
        return new Fault(Fault.Reason.CANCELLED, "The evaluation was interrupted.");
    }
}
