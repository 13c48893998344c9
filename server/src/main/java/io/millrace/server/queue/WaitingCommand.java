package io.millrace.server.queue;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.orchestrator.job.RunResult;
import io.millrace.orchestrator.plan.Progress;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A command that waits for its run, and for the runs that follow it. */
final class WaitingCommand {
    private record Ending(String id, Supplier<RunResult> result) {}

    private final Progress progress;
    private final Set<String> expected = ConcurrentHashMap.newKeySet();
    private final BlockingQueue<Ending> endings = new LinkedBlockingQueue<>();

    WaitingCommand(Progress progress) {
        this.progress = progress;
    }

    Progress progress() {
        return progress;
    }

    /** Adds a run to wait for. Add a run's follow-ups before it ends, or the wait ends too early. */
    void expect(String id) {
        expected.add(id);
    }

    Set<String> expected() {
        return expected;
    }

    void ended(RunResult result) {
        endings.add(new Ending(result.run().id(), () -> result));
    }

    void failed(String id, RuntimeException failure) {
        endings.add(new Ending(id, () -> {
            throw failure;
        }));
    }

    void await(Consumer<RunResult> ended) {
        try {
            while (!expected.isEmpty()) {
                Ending ending = endings.take();
                expected.remove(ending.id());
                ended.accept(ending.result().get());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.UNAVAILABLE.because("The server is stopping.");
        }
    }
}
