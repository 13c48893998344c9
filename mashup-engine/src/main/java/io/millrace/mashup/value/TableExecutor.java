package io.millrace.mashup.value;

import java.util.List;
import java.util.Optional;

/** The one way in which plan nodes are executed. Whatever it does, the answers are the mashup engine's. */
public interface TableExecutor {
    /** Runs every node in the mashup engine. */
    TableExecutor MASHUP = TableValue::ownRows;

    /** The rows of a table, in the mashup engine's order. */
    Cursor<Lazy[]> open(TableValue table);

    /** One that gives the same rows on any thread, however slowly. */
    default TableExecutor forOtherThreads() {
        return MASHUP;
    }

    /** Whether a step's rows will all be read, so that it may work ahead of its reader. */
    default boolean readsWhole(TableValue step) {
        return false;
    }

    /** Whether the tables that a step expands will all be read, and any thread may read each. */
    default boolean readsApart(TableValue step) {
        return false;
    }

    /** Empty if steps must hold their rows in memory. */
    default Optional<SpillSpace> spillSpace() {
        return Optional.empty();
    }

    /** Reads rows to their end, and holds them in its {@link #spillSpace} if they are many. */
    default List<Lazy[]> hold(Cursor<Lazy[]> rows) {
        return rows.toList();
    }

    default long rowCount(TableValue table) {
        return open(table).count();
    }

    /**
     * Gets the chance to compute a library function over one column, such as {@code List.Max(Sales[Amount])}.
     *
     * @return the result, or empty to have the function run as usual
     */
    default Optional<Value> aggregate(String function, ColumnList column) {
        return Optional.empty();
    }

    /** Gets the chance to make {@code Table.Combine(Groups[All])} one step, with no list of the tables. Empty leaves it as usual. */
    default Optional<TableValue> combine(ColumnList tables) {
        return Optional.empty();
    }
}
