package io.millrace.orchestrator.incremental;

import io.millrace.compute.Written;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.JoinKind;
import io.millrace.mashup.plan.Merge;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.orchestrator.evaluate.DataflowQueries;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The steps with which an incremental refresh picks and combines rows. Use it within {@link Evaluator#run}. */
final class RowOperations {
    private static final String STEP = "Partition range";
    private static final String MATCHES = "Millrace matches";

    private final Evaluator evaluator;
    private final DataflowQueries queries;
    private final Entity entity;
    private final IncrementalSettings policy;

    RowOperations(Evaluator evaluator, Entity entity, IncrementalSettings policy) {
        this.evaluator = evaluator;
        this.queries = evaluator.queries(entity);
        this.entity = entity;
        this.policy = policy;
    }

    /** The rows of some days, of which there must be one at least. */
    TableValue within(TableValue table, DaySet days) {
        return where(table, condition(table, days.ranges()));
    }

    TableValue where(TableValue table, String condition) {
        return queries.apply(STEP, table, "Table.SelectRows(Source, each " + condition + ")");
    }

    /** Halving the ranges keeps the expression shallow. */
    private String condition(TableValue table, List<Range> ranges) {
        if (ranges.size() > 1) {
            int half = ranges.size() / 2;
            return "(" + condition(table, ranges.subList(0, half)) + ") or ("
                    + condition(table, ranges.subList(half, ranges.size())) + ")";
        }
        Range range = ranges.get(0);
        String instant = instant(table, policy.column());
        if (range.equals(Range.UNDATED)) {
            return instant + " = null";
        }
        String from = instant + " >= " + literal(table, policy.column(), range.start());
        if (range.isBounded()) {
            return from + " and " + instant + " < " + literal(table, policy.column(), range.end());
        }
        return range.contains(Range.UNDATED) ? from + " or " + instant + " = null" : from;
    }

    /** M for the start of a day, of the type that a column's {@link #instant} has. */
    String literal(TableValue table, String column, LocalDate day) {
        return Literals.write(
                typeOf(table, column).base() == Kind.DATE ? DateValue.of(day) : DateTimeValue.of(day.atStartOfDay()));
    }

    /** M for a row's date. A plain column is left bare, so that a source can use its index. */
    String instant(TableValue table, String column) {
        Kind kind = typeOf(table, column).base();
        return switch (kind) {
            case DATE, DATETIME -> field(column);
            case DATETIMEZONE, TEXT, ANY -> "DateTime.From(" + field(column) + ")";
            default ->
                throw new Fault(
                        Fault.Reason.DEFINITION,
                        policy.place() + ": The partition column '" + column + "' is of type " + kind.keyword()
                                + ". Choose a date or datetime column, or convert this one.");
        };
    }

    TypeValue typeOf(TableValue table, String column) {
        Columns columns = table.columns();
        if (!columns.names().contains(column)) {
            throw new Fault(
                    Fault.Reason.DEFINITION,
                    policy.place() + ": The incremental policy names the column '" + column + "', which the entity "
                            + "lacks. "
                            + DefinitionException.hint(
                                    "column", column, columns.names().list()));
        }
        return columns.type(columns.positionOf(column));
    }

    static String field(String column) {
        return "[#" + Literals.text(column) + "]";
    }

    /** The rows of a table that equal a row of another in some columns. */
    TableValue matching(TableValue table, TableValue other, List<String> columns) {
        return merged(table, other, columns, JoinKind.INNER);
    }

    TableValue notMatching(TableValue table, TableValue other, List<String> columns) {
        return merged(table, other, columns, JoinKind.LEFT_ANTI);
    }

    private TableValue merged(TableValue table, TableValue other, List<String> columns, JoinKind kind) {
        Merge merge = new Merge(table, columns, select(other, columns), columns, kind, Map.of());
        return select(new NestedJoin(merge, MATCHES), table.columns().names().list());
    }

    static TableValue select(TableValue table, List<String> columns) {
        return Reshape.select(table, columns, MissingField.ERROR);
    }

    TableValue combine(List<TableValue> tables) {
        return tables.size() == 1
                ? tables.get(0)
                : queries.library("Table.Combine").invoke(ListValue.of(tables)).asTable();
    }

    /** @param aggregates M for the items of the third argument of {@code Table.Group} */
    TableValue group(TableValue table, List<String> columns, String aggregates) {
        String names = columns.stream().map(Literals::text).collect(Collectors.joining(", "));
        return queries.apply("Detected changes", table, "Table.Group(Source, {" + names + "}, {" + aggregates + "})");
    }

    TableValue withDay(TableValue table, String column, String name) {
        return queries.apply(
                "Detected changes",
                table,
                "Table.AddColumn(Source, " + Literals.text(name) + ", each Date.From(" + instant(table, column)
                        + "), type date)");
    }

    /** Puts rows that come from our own files into a temporary one. */
    StoredTable store(TableValue table) {
        Path file = evaluator.scratchFile();
        return Evaluator.tableOf(evaluator.rewrite(entity, table, file), file);
    }

    /** Puts rows of the source into a temporary file. */
    RangeSource.Copy load(Supplier<TableValue> table, Map<String, ColumnType> hints) {
        Path file = evaluator.scratchFile();
        Written written = evaluator.write(entity, table, file, hints, rows -> {});
        return new RangeSource.Copy(written, Evaluator.tableOf(written, file));
    }
}
