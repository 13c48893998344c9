package io.millrace.compute.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.compute.fold.PlanFolder;
import io.millrace.compute.fold.SourcePlans;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows from a SQL statement. They come in the mashup engine's order, so it can take over at the very row where
 * SQL gives up. A list that entities share holds this cursor for all of them, so it may be read from any thread, and
 * after the entity that opened it has ended.
 */
final class FoldedRows implements Cursor<Lazy[]> {
    private final TableValue table;
    private final PlanFolder folder;
    private final Set<FoldedRows> open;
    private @Nullable Cursor<Lazy[]> rows;
    private boolean inSql = true;
    private boolean closed;
    private long delivered;

    /** @param open holds this for as long as its statement is open */
    FoldedRows(TableValue table, Cursor<Lazy[]> rows, PlanFolder folder, Set<FoldedRows> open) {
        this.table = table;
        this.rows = rows;
        this.folder = folder;
        this.open = open;
        open.add(this);
    }

    @Override
    public synchronized Lazy @Nullable [] next() {
        if (closed) {
            throw Cursor.readAfterClosing();
        }
        if (rows == null) {
            rows = table.rows().skip(delivered);
        }
        Lazy[] row;
        try {
            row = rows.next();
        } catch (Unfoldable gaveUp) {
            endStatement();
            if (delivered > 0 && SourcePlans.readsDatabase(table)) {
                throw new Fault(
                                Fault.Reason.DATA,
                                "After " + delivered + " rows " + gaveUp.reason()
                                        + ". A database may give its rows in another order each time, so the mashup engine cannot take over. Put Table.StopFolding around the source table.")
                        .at(table.site());
            }
            rows = (Evaluation.executor() instanceof Execution reader ? reader.inMashup(table) : table.ownRows())
                    .skip(delivered);
            row = rows.next();
        }
        delivered++;
        return row;
    }

    /** Ends the statement if another can give the same rows again. Whoever reads on then starts that one. */
    synchronized boolean suspend() {
        if (folder.isRepeatable()) {
            endStatement();
        }
        return !inSql;
    }

    private void endStatement() {
        if (inSql) {
            inSql = false;
            open.remove(this);
            try (folder) {
                requireNonNull(rows).close();
            }
            rows = null;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        endStatement();
        if (rows != null) {
            rows.close();
        }
    }
}
