package io.millrace.compute.targets.duckdb;

import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * Lets only a few large statements run at once. Each uses every core anyway, and its buffers cannot spill, so thirty
 * together would only run out of memory.
 */
final class Turns {
    private static final long BYTES_FOR_A_STATEMENT = 512L << 20;
    private static final long MOST_BYTES_OUT_OF_TURN = 2L << 20;
    private static final long CHECK_MILLIS = 200;

    private final int all;
    private final Queue<Thread> waiting = new ArrayDeque<>();
    private int free;

    Turns(long memoryBytes, int cores) {
        this.all = (int) Math.max(1, Math.min(2L * cores, memoryBytes / BYTES_FOR_A_STATEMENT));
        this.free = all;
    }

    /** Runs a statement in its turn. If it runs out of memory, it runs again with no large one beside it. */
    <T> T run(long inputBytes, Supplier<T> statement) {
        int turns = inputBytes > MOST_BYTES_OUT_OF_TURN ? 1 : 0;
        try {
            return taking(turns, statement);
        } catch (Unfoldable failure) {
            if (turns == all || failure.advice() != Advice.MORE_MEMORY) {
                throw failure;
            }
            return taking(all, statement);
        }
    }

    private <T> T taking(int turns, Supplier<T> statement) {
        if (turns > 0) {
            take(turns);
        }
        try {
            return statement.get();
        } finally {
            giveBack(turns);
        }
    }

    private synchronized void take(int turns) {
        Thread self = Thread.currentThread();
        waiting.add(self);
        try {
            while (waiting.peek() != self || free < turns) {
                Evaluation.checkpoint();
                wait(CHECK_MILLIS);
            }
            free -= turns;
        } catch (InterruptedException e) {
            self.interrupt();
            throw new Fault(Fault.Reason.CANCELLED, "The evaluation was interrupted.", e);
        } finally {
            waiting.remove(self);
            notifyAll();
        }
    }

    private synchronized void giveBack(int turns) {
        free += turns;
        notifyAll();
    }
}
