package io.millrace.compute.engine;

import io.millrace.compute.EngineChoice;
import io.millrace.compute.SparkCluster;
import io.millrace.compute.Target;
import io.millrace.compute.fold.Plans;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.TableValue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Chooses the engine for each plan of one run. Most of a small plan's cost is in starting its engine, so once a run
 * needs DuckDB, that takes the small plans too.
 */
final class TargetChoice {
    /** Up to here, loading H2 takes no longer than starting DuckDB, and less memory. See docs/benchmarks.md. */
    static final long MOST_CELLS_FOR_H2 = 2_000;
    /** Up to here, the mashup engine reads a file in about the time that DuckDB takes to start. */
    private static final long MOST_BYTES_FOR_MASHUP = 1L << 14;

    private static final long LONGEST_WAIT_MILLIS = 200;

    private final EngineChoice choice;
    private int undecided;
    private boolean usesDuckDb;

    TargetChoice(EngineChoice choice) {
        this.choice = choice;
    }

    /** Evaluates an entity's plan and sizes it, while others that start with it wait a little to learn how large it is. */
    TableValue planning(Supplier<TableValue> query, boolean folds) {
        count(1, false);
        boolean large = false;
        try {
            TableValue plan = query.get();
            large = folds && isLarge(PlanSize.of(plan));
            return plan;
        } finally {
            count(-1, large);
        }
    }

    private synchronized void count(int change, boolean large) {
        undecided += change;
        usesDuckDb |= large;
        notifyAll();
    }

    private static boolean isLarge(PlanSize size) {
        return size.bytes() > MOST_BYTES_FOR_MASHUP || size.cells() > MOST_CELLS_FOR_H2;
    }

    /**
     * The engine for a plan, or the mashup engine if SQL has nothing to gain.
     *
     * @param whole whether the plan is an entity's own, not some table on the way to it
     */
    Target targetFor(TableValue plan, boolean whole) {
        PlanSize size = PlanSize.of(plan);
        if (choice == EngineChoice.H2) {
            return whole || size.readsStored() ? Target.H2 : Target.MASHUP;
        } else if (isLarge(size)) {
            return Target.DUCKDB;
        } else if (choice != EngineChoice.AUTO) {
            return whole || size.readsStored() ? Target.DUCKDB : Target.MASHUP;
        } else if (whole && (size.readsStored() ? usesDuckDb() : size.bytes() > 0 && willUseDuckDb())) {
            return Target.DUCKDB;
        }
        return size.readsStored() ? Target.H2 : Target.MASHUP;
    }

    /** A cluster sees only stored entities, so it gets only plans that read nothing else. */
    boolean suitsSpark(TableValue plan, SparkCluster cluster) {
        boolean stored = Plans.nodesOf(plan).stream()
                .allMatch(node -> node instanceof StoredTable || !node.inputs().isEmpty());
        return stored
                && (choice == EngineChoice.SPARK
                        || (choice == EngineChoice.AUTO && PlanSize.of(plan).cells() > cluster.aboveCells()));
    }

    synchronized boolean usesDuckDb() {
        return usesDuckDb;
    }

    private synchronized boolean willUseDuckDb() {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LONGEST_WAIT_MILLIS);
        try {
            for (long left = end - System.nanoTime();
                    !usesDuckDb && undecided > 0 && left > 0;
                    left = end - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return usesDuckDb;
    }
}
