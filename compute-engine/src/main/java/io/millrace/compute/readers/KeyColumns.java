package io.millrace.compute.readers;

import io.millrace.compute.sql.SqlTable;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.SqlSession;
import io.millrace.mashup.parquet.StoredTable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;

/** The columns by which a reader's query joins tables or looks rows up, so that an engine can index them. */
final class KeyColumns {
    /** Fewer are scanned in about the time that planning a query takes. */
    private static final long LEAST_ROWS_FOR_LOOK_UPS = 20_000;

    private final Set<String> joined = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> lookedUp = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    void note(SqlCall call) {
        if (call.getKind() != SqlKind.EQUALS) {
            return;
        }
        List<SqlNode> sides = call.getOperandList();
        List<String> columns = sides.stream()
                .filter(SqlIdentifier.class::isInstance)
                .map(column -> ((SqlIdentifier) column).names.reverse().get(0))
                .toList();
        if (columns.size() == sides.size()) {
            joined.addAll(columns);
        } else if (sides.stream().anyMatch(side -> SqlUtil.isLiteral(side, true))) {
            lookedUp.addAll(columns);
        }
    }

    void index(StoredTable entity, SqlTable table, SqlSession session) {
        for (int i = 0; i < entity.schema().size(); i++) {
            String name = entity.schema().get(i).name();
            String column = table.columns().get(i).name();
            if (joined.contains(name)) {
                session.index(table, column);
            } else if (lookedUp.contains(name) && entity.rowCount() >= LEAST_ROWS_FOR_LOOK_UPS) {
                try {
                    session.index(table, column);
                } catch (Unfoldable noRoom) {
                    // One scan answers it too.
                }
            }
        }
    }
}
