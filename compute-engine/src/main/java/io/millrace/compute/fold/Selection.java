package io.millrace.compute.fold;

import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Dialect.Trait;
import io.millrace.compute.sql.Expressions;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The fields with which a relation's rows come back to Java, and how they become cells again. */
final class Selection {
    private final FoldContext context;
    private final Relation relation;
    private final List<RexNode> values = new ArrayList<>();
    private final List<Optional<ColumnType>> types = new ArrayList<>();
    private final List<Function<Lazy[], Lazy>> cells = new ArrayList<>();
    private @Nullable RexNode fails;

    /** Whether some cell is not simply the field at its position. */
    private boolean rearranges;

    /** @param forStorage whether the sign of a zero may be lost */
    Selection(FoldContext context, Relation relation, boolean forStorage) {
        this.context = context;
        this.relation = relation;
        for (Scalar column : relation.columns().values()) {
            if (column.shape().isPresent()) {
                throw NestedValues.notExpanded();
            } else if (column.original() != null) {
                selectOriginal(column.original());
            } else {
                selectComputed(column, forStorage);
            }
        }
        if (fails != null || values.isEmpty()) {
            values.add(context.typed(fails == null ? context.sql.whole(0) : context.sql.flag(fails)));
            types.add(Optional.of(ColumnType.INT64));
        }
    }

    private void selectOriginal(Scalar.Original original) {
        int first = values.size();
        int end = first + original.parts().size();
        values.addAll(original.parts());
        IntStream.range(0, end - first)
                .forEach(i -> types.add(
                        original.types().isEmpty()
                                ? Optional.empty()
                                : Optional.of(original.types().get(i))));
        Function<Lazy[], Lazy> related = original.cell();
        rearranges |= related != null || end - first != 1;
        cells.add(related == null ? row -> row[first] : row -> related.apply(Arrays.copyOfRange(row, first, end)));
    }

    private void selectComputed(Scalar column, boolean forStorage) {
        Expressions sql = context.sql;
        if (column.type() == ColumnType.DATETIMEZONE && sql.dialect().has(Trait.INSTANTS)) {
            throw Unfoldable.because(
                    Advice.DROP_OFFSET, sql.dialect().title() + " keeps no offset with a datetimezone");
        }
        boolean signUnknown = !forStorage && !sql.dialect().has(Trait.IEEE) && column.may(Scalar.May.BE_NEGATIVE_ZERO);
        fails = sql.either(
                sql.either(fails, column.fails()), signUnknown ? sql.equal(column.value(), sql.whole(0)) : null);
        int field = values.size();
        values.add(context.typed(column.value()));
        types.add(Optional.of(column.sqlType()));
        cells.add(row -> row[field]);
    }

    /** True of the rows that SQL cannot deliver. */
    @Nullable
    RexNode fails() {
        return fails;
    }

    RelNode statement() {
        return context.output(
                relation,
                values,
                IntStream.range(0, values.size()).mapToObj(i -> "#" + i).toList());
    }

    Cursor<Lazy[]> rows() {
        Cursor<Lazy[]> rows = context.session.rows(statement(), types);
        return rows.readThrough(() -> {
            Lazy[] fields = next(rows);
            if (fields == null) {
                return null;
            } else if (fails != null && fields[fields.length - 1].force().asDouble() != 0) {
                throw new OddValues(context).refusal(relation.base(), fails);
            }
            if (!rearranges && fields.length == cells.size()) {
                return fields;
            }
            Lazy[] row = new Lazy[cells.size()];
            for (int i = 0; i < row.length; i++) {
                row[i] = cells.get(i).apply(fields);
            }
            return row;
        });
    }

    private static Lazy @Nullable [] next(Cursor<Lazy[]> rows) {
        try {
            return rows.next();
        } catch (MError outOfRange) {
            throw Unfoldable.oddValue();
        }
    }
}
