package io.millrace.compute.fold;

import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.UnaryTable;
import io.millrace.mashup.value.ColumnList;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.TableValue;
import java.util.List;
import java.util.Optional;

/** Table.Combine of the tables that a Table.Group made, as one step. It has their columns, so there must be at least one. */
public final class CombinedGroups extends UnaryTable {
    private final Columns ofEach;

    private CombinedGroups(TableValue tables, Columns ofEach) {
        super(tables);
        this.ofEach = ofEach;
    }

    /** Empty unless the same steps, which SQL may have, make each table from its group's rows. */
    public static Optional<TableValue> of(ColumnList tables, Context context) {
        TableValue groups = tables.table();
        if (!GroupPlan.isMadeByGroup(groups, tables.position())) {
            return Optional.empty();
        }
        try {
            GroupPlan each = GroupPlan.of(groups, tables.position(), context);
            TableValue column =
                    Reshape.select(groups, List.of(groups.columns().name(tables.position())), MissingField.ERROR);
            return each.form() == GroupPlan.Form.TABLE
                    ? Optional.of(new CombinedGroups(column, each.plan().columns()))
                    : Optional.empty();
        } catch (Unfoldable refused) {
            return Optional.empty();
        }
    }

    Expansion expansion() {
        return new Expansion(input(), 0, ofEach.names().list());
    }

    @Override
    protected Columns computeColumns() {
        return ofEach.withKeys(List.of());
    }

    @Override
    protected Cursor<Lazy[]> stream() {
        return input().rows().flatMap(row -> row[0].force().asTable().rows());
    }
}
