package io.millrace.compute.targets.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final long LARGE = 1L << 30;

    private final Turns two = new Turns(1L << 30, 8);
    private final AtomicInteger running = new AtomicInteger();

    private static <T> CompletableFuture<T> elsewhere(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    /** How many ran at once with this one. */
    private int company() {
        int atStart = running.incrementAndGet();
        LockSupport.parkNanos(2_000_000);
        return Math.max(atStart, running.getAndDecrement());
    }

    @Test
    void thirtyLargeStatementsTakeTurnsAndOneThatRanOutOfMemoryRunsAlone() {
        List<CompletableFuture<Integer>> others = IntStream.range(0, 30)
                .mapToObj(i -> elsewhere(() -> two.run(LARGE, this::company)))
                .toList();
        AtomicInteger attempts = new AtomicInteger();

        int alone = two.run(0, () -> {
            if (attempts.incrementAndGet() == 1) {
                throw Unfoldable.gaveUp(Advice.MORE_MEMORY, "Out of Memory Error", null);
            }
            return company();
        });

        assertThat(alone).isOne();
        assertThat(others).allSatisfy(other -> assertThat(other.join()).isBetween(1, 2));
    }

    @Test
    void whileAllTurnsAreTakenASmallStatementRunsAndALargeOneCanBeCancelled() {
        Turns one = new Turns(0, 8);
        Cancellation cancellation = new Cancellation();

        one.run(LARGE, () -> {
            assertThat(elsewhere(() -> one.run(1000, this::company)).join()).isOne();
            CompletableFuture<Integer> large =
                    elsewhere(() -> Evaluation.run(cancellation, () -> one.run(LARGE, this::company)));
            cancellation.cancel();
            return assertThatThrownBy(large::join).hasCauseInstanceOf(Fault.class);
        });

        assertThat(one.run(LARGE, this::company)).isOne();
    }
}
