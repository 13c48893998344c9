package io.millrace.mashup.eval;

import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names of a {@link Frame}, known when compiling.
 *
 * @param defining the slot whose own definition is being compiled, which only {@code @name} can see; or -1
 * @param definitions of the names; empty for a function's parameters
 */
record Scope(
        Names names,
        int defining,
        List<Expr.Binding> definitions,
        @Nullable Scope parent) {
    static final Scope ROOT = new Scope(Names.EMPTY, -1, List.of(), null);

    /** Code that reads a local name, or null if it is not local. */
    @Nullable
    Code find(String name, boolean inclusive) {
        int depth = 0;
        for (Scope scope = this; scope != null; scope = scope.parent, depth++) {
            int slot = scope.slotOf(name, inclusive);
            if (slot >= 0) {
                return read(depth, slot);
            }
        }
        return null;
    }

    /** Negative if the name is not one of this scope's own, or cannot be seen from here. */
    int slotOf(String name, boolean inclusive) {
        int slot = names.indexOf(name);
        return inclusive || slot != defining ? slot : -1;
    }

    private static Code read(int depth, int slot) {
        return switch (depth) {
            case 0 -> new Code.Local(slot);
            case 1 -> frame -> Lazy.forced(frame.parent.slots[slot]);
            default ->
                frame -> {
                    Frame holder = frame;
                    for (int i = 0; i < depth; i++) {
                        holder = holder.parent;
                    }
                    return Lazy.forced(holder.slots[slot]);
                };
        };
    }

    List<String> allNames() {
        List<String> all = new ArrayList<>();
        for (Scope scope = this; scope != null; scope = scope.parent) {
            all.addAll(scope.names.list());
        }
        return all;
    }
}
