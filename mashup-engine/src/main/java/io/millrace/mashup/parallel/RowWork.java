package io.millrace.mashup.parallel;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Does some work for each of many rows that will all be read, on the spare cores as well. It hands over only work that costs enough
 * to be worth it, and too little to be reaching a web service or reading other tables.
 */
public final class RowWork<R> implements Cursor<R> {
    private static final int ROWS_TIMED = 1 << 12;
    private static final int ROWS_IN_A_SAMPLE = 16;
    private static final long LEAST_NANOS_FOR_A_ROW = 700;
    private static final long MOST_NANOS_FOR_A_ROW = 200_000;
    private static final int BATCH_ROWS = 512;

    /** After so many it is timed again, since work gets cheaper as Java compiles it. */
    private static final int BATCHES_IN_A_STRETCH = 128;

    private final Cursor<Lazy[]> rows;
    private final Function<Lazy[], R> work;
    private final Helpers helpers = Helpers.forCells();
    private @Nullable Cursor<R> stretch;
    private long count;
    private long nanos;
    private boolean ended;

    private RowWork(Cursor<Lazy[]> rows, Function<Lazy[], R> work) {
        this.rows = rows;
        this.work = work;
    }

    /** As {@code rows.map(work)}, for the input of a step. Only a step that is read to its end works ahead. */
    public static <R> Cursor<R> of(TableValue step, Cursor<Lazy[]> rows, Function<Lazy[], R> work) {
        return Evaluation.executor().readsWhole(step) ? new RowWork<>(rows, work) : rows.map(work);
    }

    /** For each row, its cells at some positions: each a value, or an error that is raised when it is forced. */
    public static Cursor<Lazy[]> evaluated(Cursor<Lazy[]> rows, int[] positions) {
        boolean inPlace = IntStream.range(0, positions.length).allMatch(i -> positions[i] == i);
        return new RowWork<>(rows, row -> {
            if (inPlace && row.length == positions.length && areValues(row)) {
                return row;
            }
            Lazy[] cells = new Lazy[positions.length];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = Lazy.attempt(row[positions[i]]);
            }
            return cells;
        });
    }

    private static boolean areValues(Lazy[] row) {
        for (Lazy cell : row) {
            if (!(cell instanceof Value)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public @Nullable R next() {
        if (stretch != null) {
            R result = stretch.next();
            if (result != null) {
                return result;
            }
            stretch = null;
        }
        Lazy[] row = ended ? null : rows.next();
        if (row == null) {
            return null;
        }
        return ++count % ROWS_IN_A_SAMPLE == 0 ? timed(row) : work.apply(row);
    }

    private R timed(Lazy[] row) {
        long start = System.nanoTime();
        R result = work.apply(row);
        nanos += ROWS_IN_A_SAMPLE * (System.nanoTime() - start);
        if (count % ROWS_TIMED == 0) {
            long each = nanos / ROWS_TIMED;
            nanos = 0;
            if (each >= LEAST_NANOS_FOR_A_ROW && each <= MOST_NANOS_FOR_A_ROW && helpers.areAvailable()) {
                Cursor<Supplier<Cursor<R>>> batches = this::nextBatch;
                stretch = new Batches<>(batches.limit(BATCHES_IN_A_STRETCH), helpers);
            }
        }
        return result;
    }

    private @Nullable Supplier<Cursor<R>> nextBatch() {
        if (ended) {
            return null;
        }
        List<Lazy[]> read = new ArrayList<>(BATCH_ROWS);
        try {
            while (!ended && read.size() < BATCH_ROWS) {
                Lazy[] row = rows.next();
                ended = row == null || !read.add(row);
            }
        } catch (MashupException failure) {
            ended = true;
            return () -> done(read).then(() -> {
                throw failure;
            });
        }
        return () -> done(read);
    }

    private Cursor<R> done(List<Lazy[]> batch) {
        return Batches.begun(Cursor.<Lazy[]>of(batch).map(work), BATCH_ROWS + 1);
    }

    @Override
    public void close() {
        helpers.dismiss();
        rows.close();
    }
}
