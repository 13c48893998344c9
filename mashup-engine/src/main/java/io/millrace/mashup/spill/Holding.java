package io.millrace.mashup.spill;

import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Memory;
import io.millrace.mashup.value.SpillSpace;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Estimates how much memory one step's rows take, and says when they should go to disk. */
public final class Holding {
    private static final int ROWS_IN_A_SAMPLE = 16;
    private static final int ROW_BYTES = 48;
    private static final int VALUE_BYTES = 40;
    /** A cell that is still to be computed keeps the row that it is computed from. */
    private static final int LAZY_BYTES = 200;

    private static final long BYTES_BETWEEN_LOOKS = 1 << 22;

    /** Beyond this, plain values cost less to encode than the collector takes to copy them. */
    private static final long PLAIN_BYTES = 1 << 25;

    private final @Nullable SpillSpace space =
            Evaluation.executor().spillSpace().orElse(null);
    private boolean plain = true;
    private long count;
    private long bytes;
    private long nextLook = BYTES_BETWEEN_LOOKS;

    /** Counts one more row, and tells whether they are now too many. */
    public boolean overflowsWith(Lazy[] row) {
        if (space == null || count++ % ROWS_IN_A_SAMPLE != 0) {
            return false;
        }
        long size = ROW_BYTES;
        for (Lazy cell : row) {
            plain &= cell instanceof Value value && !value.kind().isStructured();
            size += cell instanceof TextValue text
                    ? 2 * VALUE_BYTES + text.length()
                    : cell instanceof Value ? VALUE_BYTES : LAZY_BYTES;
        }
        bytes += ROWS_IN_A_SAMPLE * size;
        if (bytes < nextLook) {
            return bytes > space.bytesInMemory();
        }
        // Other steps, and other entities, fill the same heap.
        nextLook = bytes + BYTES_BETWEEN_LOOKS;
        return bytes > space.bytesInMemory() || (plain && bytes > PLAIN_BYTES) || Memory.isTight();
    }

    /** Starts again, after the rows so far were let go. */
    void clear() {
        bytes = 0;
        nextLook = BYTES_BETWEEN_LOOKS;
    }

    /** Only after an overflow. */
    Segments segments() {
        return new Segments(Objects.requireNonNull(space).folder());
    }
}
