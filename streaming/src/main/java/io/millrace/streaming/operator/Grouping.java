package io.millrace.streaming.operator;

import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Value;
import io.millrace.partitions.live.Micros;
import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import java.util.Arrays;
import java.util.List;

/** The keys and aggregates of a step. */
public final class Grouping {
    private final int[] keys;
    private final Measure[] measures;

    public Grouping(int[] keys, List<Measure> measures) {
        this.keys = keys.clone();
        this.measures = measures.toArray(Measure[]::new);
    }

    RowKey keyOf(Value[] row) {
        return RowKey.of(row, keys);
    }

    /** The aggregates over some rows. */
    final class Totals {
        private final Accumulator[] accumulators = new Accumulator[measures.length];
        private long rows;

        Totals(boolean sliding) {
            Arrays.setAll(accumulators, i -> measures[i].start(sliding));
        }

        boolean isEmpty() {
            return rows == 0;
        }

        void add(Value[] row) {
            rows++;
            for (int i = 0; i < accumulators.length; i++) {
                Value value = argument(i, row);
                if (!value.isNull()) {
                    accumulators[i].add(value);
                }
            }
        }

        void remove(Value[] row) {
            rows--;
            for (int i = 0; i < accumulators.length; i++) {
                Value value = argument(i, row);
                if (!value.isNull()) {
                    accumulators[i].remove(value);
                }
            }
        }

        private Value argument(int measure, Value[] row) {
            return measures[measure].field() < 0 ? LogicalValue.TRUE : row[measures[measure].field()];
        }

        void merge(Totals other) {
            rows += other.rows;
            for (int i = 0; i < accumulators.length; i++) {
                accumulators[i].merge(other.accumulators[i]);
            }
        }

        /** Some cells, then the aggregates, then room for more. */
        Value[] after(Value[] cells, int more, Operator.Out out) {
            Value[] row = Cells.widen(cells, accumulators.length + more);
            for (int i = 0; i < accumulators.length; i++) {
                try {
                    row[cells.length + i] = accumulators[i].result();
                } catch (MError tooLarge) {
                    out.reject(tooLarge.summary() + " It was left null.", new Value[0]);
                }
            }
            return row;
        }

        void emit(RowKey key, long windowEnd, Operator.Out out) {
            Value[] row = after(key.values(), 1, out);
            try {
                row[row.length - 1] = Micros.value(windowEnd);
            } catch (MError outOfRange) {
                out.reject("A window would end after the year 9999.", new Value[0]);
                return;
            }
            out.emit(windowEnd, row);
        }

        void save(StateWriter state) {
            state.number(rows);
            for (Accumulator accumulator : accumulators) {
                accumulator.save(state);
            }
        }

        Totals restore(StateReader state) {
            rows = state.number();
            for (Accumulator accumulator : accumulators) {
                accumulator.restore(state);
            }
            return this;
        }
    }
}
