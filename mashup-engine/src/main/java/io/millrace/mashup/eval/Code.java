package io.millrace.mashup.eval;

import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Thunk;
import io.millrace.mashup.value.Value;
import org.jspecify.annotations.Nullable;

/** A compiled expression. */
interface Code {
    Value run(Frame frame);

    /** As {@link #run(Frame)}. Most operands are constants or parameters, which this reads without a call. */
    static Value run(Code code, Frame frame) {
        return code instanceof Constant constant
                ? constant.value()
                : code instanceof Local local ? local.run(frame) : code.run(frame);
    }

    /** The same value, computed when first needed. */
    default Lazy defer(Frame frame) {
        return new Deferred(this, frame);
    }

    record Constant(Value value) implements Code {
        @Override
        public Value run(Frame frame) {
            return value;
        }

        @Override
        public Lazy defer(Frame frame) {
            return value;
        }
    }

    /** A name of the innermost scope. */
    record Local(int slot) implements Code {
        @Override
        public Value run(Frame frame) {
            return Lazy.forced(frame.slots[slot]);
        }
    }

    final class Deferred extends Thunk {
        private final Code code;
        private @Nullable Frame frame;

        private Deferred(Code code, Frame frame) {
            this.code = code;
            this.frame = frame;
        }

        @Override
        protected @Nullable Value compute() {
            Frame captured = frame;
            return captured == null ? null : code.run(captured);
        }

        @Override
        protected void release() {
            frame = null;
        }
    }
}
