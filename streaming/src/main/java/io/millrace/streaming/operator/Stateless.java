package io.millrace.streaming.operator;

import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.Memory;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import java.util.List;

/** The steps that remember nothing. */
public final class Stateless {
    private Stateless() {}

    public static Operator filter(RowFunction condition) {
        return (side, time, row, out) -> {
            if (condition.holds(time, row, out)) {
                out.emit(time, row);
            }
        };
    }

    public static Operator project(List<RowFunction> cells) {
        return (side, time, row, out) -> {
            Value[] result = new Value[cells.size()];
            try {
                Arrays.setAll(result, i -> cells.get(i).apply(time, row));
            } catch (MashupException failure) {
                reject(failure, row, out);
                return;
            }
            out.emit(time, result);
        };
    }

    /** @param positions for each source, where it has the fields that all share */
    public static Operator union(List<int[]> positions) {
        return (side, time, row, out) -> out.emit(time, Cells.pick(row, positions.get(side)));
    }

    static void reject(MashupException failure, Value[] row, Operator.Out out) {
        // Neither a cancellation nor a full heap is the event's fault, so it must be tried again.
        Evaluation.checkpoint();
        if (Memory.isExhaustion(failure)) {
            throw failure;
        }
        out.reject(failure.summary(), row);
    }
}
