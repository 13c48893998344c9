package io.millrace.orchestrator.incremental;

import io.millrace.compute.Written;
import io.millrace.compute.fold.EarlyFilter;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.Append;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.JoinKind;
import io.millrace.mashup.plan.Merge;
import io.millrace.mashup.plan.MissingField;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.syntax.BinaryOp;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Parser;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.DateTimeValue;
import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.evaluate.DataflowQueries;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The steps with which an incremental refresh picks and combines rows. Use it within {@link Evaluator#run}. */
final class RowOperations {
    private static final Site RANGE_STEP = Formulas.step("Partition range");
    private static final Site SURVEY_STEP = Formulas.step("Detected changes");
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

    /** The rows of some days. The set must not be empty. */
    TableValue within(TableValue table, DaySet days) {
        Expr condition = isWithin(table, days);
        return new EarlyFilter(policy.column(), rows -> where(rows, condition)).apply(table);
    }

    /** The rows of some days, and those whose date cannot be read, in which it is then an error cell. This does not fold. */
    TableValue withinOrUnreadable(TableValue table, DaySet days) {
        String column = Literals.text(policy.column());
        String checked = "Table.TransformColumns(t, {{" + column
                + ", (cell) => if DateTime.From(cell) = null then null else cell, Type.TableColumn(Value.Type(t), "
                + column + ")}})";
        Expr.Lambda steps = (Expr.Lambda) Parser.parseExpression(new Source(
                "the incremental policy",
                "(all, test) => let t = Table.SelectRows(all, (row) => try test(row) otherwise true) in " + checked));
        return queries.function(steps)
                .invoke(table, each(isWithin(table, days)))
                .asTable();
    }

    private Expr isWithin(TableValue table, DaySet days) {
        return Formulas.any(
                days.ranges().stream().map(range -> isWithin(table, range)).toList());
    }

    TableValue where(TableValue table, Expr condition) {
        return asStep(RANGE_STEP, new Filter(table, each(condition)));
    }

    private Expr isWithin(TableValue table, Range range) {
        Expr instant = instant(table, policy.column());
        if (range.equals(Range.UNDATED)) {
            return Formulas.isNull(instant);
        }
        Expr from = compareWithDay(table, policy.column(), BinaryOp.GREATER_OR_EQUAL, range.start());
        if (range.isBounded()) {
            return Formulas.both(from, compareWithDay(table, policy.column(), BinaryOp.LESS, range.end()));
        }
        return range.contains(Range.UNDATED) ? Formulas.any(List.of(from, Formulas.isNull(instant))) : from;
    }

    /** Compares a column's date or time with the start of a day. */
    Expr compareWithDay(TableValue table, String column, BinaryOp operator, LocalDate day) {
        Value start =
                typeOf(table, column).base() == Kind.DATE ? DateValue.of(day) : DateTimeValue.of(day.atStartOfDay());
        return Formulas.compare(instant(table, column), operator, start);
    }

    /** A row's date or time. A date or datetime column is not converted, so that a source can use its index. */
    private Expr instant(TableValue table, String column) {
        Kind kind = typeOf(table, column).base();
        return switch (kind) {
            case DATE, DATETIME -> Formulas.column(column);
            case DATETIMEZONE, TEXT, ANY -> Formulas.call("DateTime.From", Formulas.column(column));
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
        return tables.size() == 1 ? tables.get(0) : new Append(tables, null);
    }

    /** Groups by some columns. The first aggregate is the number of rows, and any others follow. */
    TableValue count(TableValue table, List<String> columns, String countName, List<Group.Aggregate> others) {
        List<Group.Aggregate> aggregates = new ArrayList<>(others);
        aggregates.add(
                0,
                new Group.Aggregate(countName, each(Formulas.call("Table.RowCount", Formulas.INPUT)), TypeValue.INT64));
        Value key = ListValue.of(columns.stream().map(TextValue::of).toList());
        return asStep(SURVEY_STEP, new Group(table, key, aggregates, false, null));
    }

    Group.Aggregate maximum(TableValue table, String column, String name) {
        TypeValue declared = typeOf(table, column);
        TypeValue plain = TypeValue.of(declared.base());
        return new Group.Aggregate(
                name,
                each(Formulas.call("List.Max", Formulas.column(column))),
                declared.name() == null ? plain : plain.named(declared.name()));
    }

    /** Adds a column with the day of another column's date or time. */
    TableValue withDay(TableValue table, String column, String name) {
        FunctionValue day = each(Formulas.call("Date.From", instant(table, column)));
        return asStep(SURVEY_STEP, new AddColumn(table, name, day, TypeValue.of(Kind.DATE)));
    }

    private FunctionValue each(Expr body) {
        return queries.function(Formulas.each(body));
    }

    private static TableValue asStep(Site step, TableValue node) {
        node.createdAt(step);
        return node;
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
