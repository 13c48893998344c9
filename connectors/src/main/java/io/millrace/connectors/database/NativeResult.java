package io.millrace.connectors.database;

import io.millrace.mashup.plugin.NativeQuery;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.TableValue;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an author's own SQL. If only running it can tell its columns, that run also gives the first reader its
 * rows.
 */
final class NativeResult extends TableValue {
    private static final Cleaner UNREAD = Cleaner.create();

    private final Database database;
    private final NativeQuery query;
    private final AtomicReference<@Nullable ResultRows> waiting = new AtomicReference<>();

    NativeResult(Database database, NativeQuery query) {
        this.database = database;
        this.query = query;
    }

    @Override
    protected Columns computeColumns() {
        List<SqlColumn> described = database.describe(query.sql(), query.parameters());
        if (!described.isEmpty()) {
            return SqlColumn.columns(described);
        }
        ResultRows rows = database.nativeQuery(query.sql(), query.parameters());
        Columns columns = SqlColumn.columns(rows.columns());
        AtomicReference<@Nullable ResultRows> place = waiting;
        close(place.getAndSet(rows));
        UNREAD.register(this, () -> close(place.getAndSet(null)));
        return columns;
    }

    private static void close(@Nullable ResultRows rows) {
        if (rows != null) {
            rows.close();
        }
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        ResultRows begun = waiting.getAndSet(null);
        ResultRows rows = begun == null ? database.nativeQuery(query.sql(), query.parameters()) : begun;
        Names names = SqlColumn.columns(rows.columns()).names();
        if (!names.list().equals(columns().names().list())) {
            rows.close();
            throw new Fault(
                    Fault.Reason.DATA,
                    "The SQL gave the columns " + names.list() + " after "
                            + columns().names().list() + ". Make each of its branches select the same columns.");
        }
        return rows;
    }
}
