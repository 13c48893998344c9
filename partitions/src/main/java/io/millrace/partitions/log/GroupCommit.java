package io.millrace.partitions.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Lets callers share one write to disk. Items that arrive during a write are written together in the next. */
public final class GroupCommit<T> {
    private final Consumer<List<T>> write;
    private final Queue<Waiting<T>> waiting = new ConcurrentLinkedQueue<>();
    private final Object writing = new Object();

    private record Waiting<T>(T item, CompletableFuture<Void> done) {}

    public GroupCommit(Consumer<List<T>> write) {
        this.write = write;
    }

    /** Returns once the item is written, or throws what the write threw. */
    public void submit(T item) {
        Waiting<T> own = new Waiting<>(item, new CompletableFuture<>());
        waiting.add(own);
        synchronized (writing) {
            if (!own.done().isDone()) {
                writeAll();
            }
        }
        try {
            own.done().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private void writeAll() {
        List<Waiting<T>> group = new ArrayList<>();
        for (Waiting<T> next = waiting.poll(); next != null; next = waiting.poll()) {
            group.add(next);
        }
        try {
            write.accept(group.stream().map(Waiting::item).toList());
            group.forEach(member -> member.done().complete(null));
        } catch (RuntimeException | Error e) {
            group.forEach(member -> member.done().completeExceptionally(e));
        }
    }
}
