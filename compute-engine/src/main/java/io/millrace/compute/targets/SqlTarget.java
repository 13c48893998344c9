package io.millrace.compute.targets;

import io.millrace.compute.Target;
import io.millrace.mashup.value.TableValue;
import java.util.function.Consumer;

/** Somewhere that runs SQL. Its package holds all else that is particular to it: its session and its dialect. */
public interface SqlTarget {
    Target name();

    /** Whether it can reach all that a plan reads, and is worth using for it. */
    default boolean takes(TableValue plan) {
        return true;
    }

    /** Whether rows of the mashup engine can be moved into it, so that the steps after one with no twin still fold. */
    default boolean takesRows() {
        return false;
    }

    /** @param log is given each statement */
    SqlSession open(TableValue plan, Consumer<String> log);
}
