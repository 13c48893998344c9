package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;

/** One step of a stream. Its rows depend on the rows that it was given, and never on their order. */
public interface Operator {
    /** Where an operator's results go. */
    interface Out {
        void emit(long time, Value[] row);

        /** Reports a row that could not be processed. The stream goes on. */
        void reject(String reason, Value[] row);
    }

    /**
     * @param side which of the step's sources the row comes from
     * @param time not before the last watermark, unless the step holds no state or {@link #takesLate} allows it
     */
    void accept(int side, long time, Value[] row, Out out);

    /** Whether a row from before the watermark can still count in every result that it belongs to. */
    default boolean takesLate(long time, long watermark) {
        return false;
    }

    /** Learns that no row before the watermark will come. Gives the time before which none will be emitted. */
    default long advance(long watermark, Out out) {
        return watermark;
    }

    /** Whether it holds events that later results depend on. */
    default boolean holdsEvents() {
        return false;
    }

    default void save(StateWriter state) {}

    /** Called at most once, before any row. */
    default void restore(StateReader state) {}
}
