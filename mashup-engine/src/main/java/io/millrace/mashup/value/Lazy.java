package io.millrace.mashup.value;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that may not have been computed yet: a cell, a field, an item or a variable. Every value is one. */
public interface Lazy {
    /** The value. Throws the {@link MError} that this holds, if it holds one. */
    Value force();

    /** As {@link #force}, for loops over cells. Most are values already, which spares them a call. */
    static Value forced(Lazy cell) {
        return cell instanceof Value value ? value : cell.force();
    }

    /** Computes at most once, when first forced, and remembers the value or the M error. */
    static Lazy of(Supplier<? extends Value> computation) {
        return new Thunk() {
            private @Nullable Supplier<? extends Value> pending = computation;

            @Override
            protected @Nullable Value compute() {
                Supplier<? extends Value> work = pending;
                return work == null ? null : work.get();
            }

            @Override
            protected void release() {
                pending = null;
            }
        };
    }

    /** A cell that holds an error. */
    static Lazy failed(MError error) {
        return new Failed(error);
    }

    /** Computes now, and keeps an M error for whoever forces the result. */
    static Lazy attempt(Lazy computation) {
        try {
            return forced(computation);
        } catch (MError error) {
            return failed(error);
        }
    }

    /** A cell that is not evaluated when its row goes to disk, such as one that leads to a database's related rows. */
    record Link(Lazy target) implements Lazy {
        @Override
        public Value force() {
            return target.force();
        }
    }

    record Failed(MError error) implements Lazy {
        @Override
        public Value force() {
            throw error;
        }
    }
}
