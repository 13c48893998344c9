package io.millrace.streaming.operator;

import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;

/** The running state of one aggregate. It never sees null. */
interface Accumulator {
    void add(Value value);

    /** Takes back a value that was added. */
    void remove(Value value);

    /** Adds all that another of the same measure holds. */
    void merge(Accumulator other);

    /** Raises an M error if the result does not fit its type. */
    Value result();

    void save(StateWriter state);

    void restore(StateReader state);
}
