package io.millrace.mashup.value;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A thread on which M runs. It has a stack deep enough for long lazy chains, and holds what every part of one
 * evaluation shares: the executor, the cancellation and the depth of calls.
 */
public final class Evaluation extends Thread {
    /** How deep M functions may call each other. */
    public static final int MAX_CALL_DEPTH = 100_000;

    private static final int MAX_VALUE_DEPTH = 10_000;
    private static final long STACK_BYTES = 1L << 30;
    private static final Cancellation NEVER = new Cancellation();

    /** Its own, which follows the caller's, so that it can be stopped alone when it holds too much memory. */
    private final Cancellation cancellation = new Cancellation();

    private final MemoryAccount account = new MemoryAccount(this, cancellation);
    private TableExecutor executor = TableExecutor.MASHUP;
    private int callDepth;
    private int valueDepth;

    private Evaluation(Runnable work) {
        super(null, work, "evaluation", STACK_BYTES);
        setDaemon(true);
    }

    public static <T> T run(Supplier<T> work) {
        return run(new Cancellation(), work);
    }

    /** Runs work that forces M values, and waits for it. Running out of stack or memory becomes a {@link Fault}. */
    public static <T> T run(Cancellation cancellation, Supplier<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Evaluation evaluation = new Evaluation(() -> complete(result, work));
        Cancellation.Registration forwarded = cancellation.forwardTo(evaluation.cancellation);
        MemoryWatch.open(evaluation.account);
        try (forwarded) {
            evaluation.start();
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        } finally {
            evaluation.account.end();
        }
    }

    private static <T> void complete(CompletableFuture<T> result, Supplier<T> work) {
        try {
            result.complete(work.get());
        } catch (StackOverflowError e) {
            result.completeExceptionally(new Fault(
                    Fault.Reason.LIMIT,
                    "Values are nested deeper than the 1 GB stack allows. Look for a value that contains itself."));
        } catch (OutOfMemoryError e) {
            result.completeExceptionally(Memory.exhausted());
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
        }
    }

    public static Cancellation cancellation() {
        return currentThread() instanceof Evaluation self ? self.cancellation : NEVER;
    }

    static @Nullable MemoryAccount account() {
        return currentThread() instanceof Evaluation self ? self.account : null;
    }

    /** Throws if this evaluation was cancelled. Loops that may run long call it. */
    public static void checkpoint() {
        cancellation().check();
    }

    public static TableExecutor executor() {
        return currentThread() instanceof Evaluation self ? self.executor : TableExecutor.MASHUP;
    }

    /** Runs work, within {@link #run}, with tables executed by {@code replacement}. */
    public static <T> T using(TableExecutor replacement, Supplier<T> work) {
        if (!(currentThread() instanceof Evaluation self)) {
            throw new IllegalStateException("not inside Evaluation.run");
        }
        TableExecutor previous = self.executor;
        self.executor = replacement;
        try {
            return work.get();
        } finally {
            self.executor = previous;
        }
    }

    /** Notes that an M function was entered. Unless this throws, {@link #leaveCall} must follow. */
    public static void enterCall() {
        if (currentThread() instanceof Evaluation self) {
            self.cancellation.check();
            if (self.callDepth >= MAX_CALL_DEPTH) {
                throw new Fault(
                        Fault.Reason.LIMIT,
                        "Functions called each other more than 100,000 deep, which is the recursion limit. Check "
                                + "that the recursion ends, or use List.Generate or List.Accumulate.");
            }
            self.callDepth++;
        }
    }

    /** Does one level of a walk through nested values, which for a value that contains itself would never end. */
    static <T> T descend(Supplier<T> level) {
        if (!(currentThread() instanceof Evaluation self)) {
            return level.get();
        }
        if (self.valueDepth >= MAX_VALUE_DEPTH) {
            throw new Fault(
                    Fault.Reason.LIMIT,
                    "Values are nested more than 10,000 deep, which is the limit. Look for a value that contains itself.");
        }
        self.valueDepth++;
        try {
            return level.get();
        } finally {
            self.valueDepth--;
        }
    }

    public static void leaveCall() {
        if (currentThread() instanceof Evaluation self) {
            self.callDepth--;
        }
    }
}
