package io.millrace.orchestrator.incremental;

import io.millrace.compute.CellErrors;
import io.millrace.compute.Written;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.evaluate.DataflowQueries;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.workspaces.model.Entity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An incremental entity's rows, by their days. Call its methods within {@link Evaluator#run}. */
public final class RangeSource {
    private final Evaluator evaluator;
    private final DataflowQueries queries;
    private final Entity entity;
    private final RowOperations operations;
    private final Map<String, ColumnType> hints;
    private final RangeUse use;
    private final List<Range> periods;
    private @Nullable TableValue unfiltered;
    private volatile @Nullable Copy copy;

    /** The source's rows in a temporary file, and how they got there. */
    public record Copy(Written written, StoredTable table) {}

    /** @param periods the partitions, for each of which M that asks for its range is evaluated
     */
    RangeSource(Evaluator evaluator, Entity entity, RowOperations operations, RangeUse use, List<Range> periods) {

        this.evaluator = evaluator;
        this.queries = evaluator.queries(entity);
        this.entity = entity;
        this.operations = operations;
        this.hints = entity.query().settings().columnHints();
        this.use = use;
        this.periods = periods;
    }

    public Map<String, ColumnType> hints() {
        return hints;
    }

    public Optional<Copy> copy() {
        return Optional.ofNullable(copy);
    }

    /** The entity's own table, with its range parameters set if it has them. */
    TableValue evaluate(Range range) {
        if (use.unfiltered() == null) {
            Map<String, Value> bounds = Map.of(
                    RangeUse.START, DateTimeValue.of(range.start().atStartOfDay()),
                    RangeUse.END, DateTimeValue.of(range.end().atStartOfDay()));
            return asEntity(queries.evaluate(entity.query(), bounds));
        }
        return unfiltered(use.unfiltered());
    }

    private synchronized TableValue unfiltered(Expr expression) {
        if (unfiltered == null) {
            unfiltered = asEntity(queries.evaluate(expression));
        }
        return unfiltered;
    }

    private TableValue asEntity(Value value) {
        TableValue table = Evaluator.asEntity(entity, value);
        evaluator.noteSort(entity, table);
        return table;
    }

    /** The rows of some days, from the copy if there is one. */
    public TableValue rows(DaySet days) {
        Copy copied = copy;
        if (copied != null) {
            return operations.within(copied.table(), days);
        }
        if (!use.asksForRange()) {
            return operations.within(evaluate(days.span()), days);
        }
        List<Range> asked = new ArrayList<>(days.minus(new DaySet(periods)).ranges());
        periods.forEach(period -> asked.addAll(days.within(period).ranges()));
        return operations.combine(asked.stream()
                .map(range -> operations.within(evaluate(range), DaySet.of(range)))
                .toList());
    }

    /** Puts {@link #rows}, or some of them, into a temporary file, as they would be stored. */
    StoredTable fetch(DaySet days, UnaryOperator<TableValue> narrow) {
        return copy != null
                ? operations.store(narrow.apply(rows(days)))
                : operations.load(() -> narrow.apply(rows(days)), hints).table();
    }

    /** Copies the source into a temporary file, unless the source can filter by range itself. */
    void copyUnlessSeekable(DaySet days) {
        if (copy != null) {
            return;
        }
        TableValue sample = rows(DaySet.of(sampleOf(days)));
        if (!(use.asksForRange() || evaluator.engine().filtersAtSource(sample, queries.context()))) {
            copy = read(days);
        }
    }

    /** The newest range that would be asked for. */
    Range sampleOf(DaySet days) {
        return periods.stream()
                .flatMap(period -> days.within(period).ranges().stream())
                .reduce((older, newer) -> newer)
                .orElseGet(days::span);
    }

    /** The copy, or if there is none a new one of just some days. */
    Copy read(DaySet days) {
        return copy().orElseGet(() -> load(days));
    }

    /** An error in the partition column stops the filter. A second read then treats it as any other error cell. */
    private Copy load(DaySet days) {
        try {
            return operations.load(() -> rows(days), hints);
        } catch (MashupException failure) {
            if (use.asksForRange()
                    || !(failure instanceof MError || CellErrors.behind(failure).count() > 0)) {
                throw failure;
            }
            Evaluation.checkpoint();
            return operations.load(() -> operations.withinOrUnreadable(evaluate(days.span()), days), hints);
        }
    }

    /** From now on, all rows come from this. */
    void use(Copy rows) {
        copy = rows;
    }
}
