package io.millrace.mashup.value;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** Stops evaluations from another thread. */
public final class Cancellation {
    private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Stop> stop = new AtomicReference<>();

    private record Stop(Fault.Reason reason, String message) {}

    public void cancel() {
        cancel(Fault.Reason.CANCELLED, "The refresh was cancelled.");
    }

    /** Makes evaluations fail with this reason and message. Only the first call counts. */
    public void cancel(Fault.Reason reason, String message) {
        if (stop.compareAndSet(null, new Stop(reason, message))) {
            listeners.forEach(Runnable::run);
        }
    }

    public boolean isCancelled() {
        return stop.get() != null;
    }

    /** Throws a {@link Fault} once cancelled. */
    public void check() {
        Stop stopped = stop.get();
        if (stopped != null) {
            throw new Fault(stopped.reason(), stopped.message());
        }
    }

    /** Has blocking work, such as a SQL statement, interrupted on cancellation until the result is closed. */
    public Registration onCancel(Runnable interrupt) {
        listeners.add(interrupt);
        if (isCancelled()) {
            interrupt.run();
        }
        return () -> listeners.remove(interrupt);
    }

    /** Cancels another with this one, for the same reason, until the result is closed. */
    Registration forwardTo(Cancellation other) {
        return onCancel(() -> {
            Stop stopped = Objects.requireNonNull(stop.get());
            other.cancel(stopped.reason(), stopped.message());
        });
    }

    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }
}
