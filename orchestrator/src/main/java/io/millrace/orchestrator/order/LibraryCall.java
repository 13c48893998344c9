package io.millrace.orchestrator.order;

import static io.millrace.orchestrator.order.Taint.ANY_FIELD;

import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Site;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a library function does with rows whose order was lost. One that is not listed here may depend on it.
 *
 * @param written the arguments as they are written; none if that is not known
 */
record LibraryCall(OrderTrace trace, String function, List<Taint> arguments, List<SyntaxNode> written, Site site) {
    /** They give the same value in any order. */
    private static final Pattern SUMMARIES = Pattern.compile(
            "List\\.(Sum|Product|Average|Median|Percentile|StandardDeviation|NonNullCount|AllTrue|AnyTrue|Count|MatchesAll|MatchesAny)"
                    + "|Table\\.(RowCount|ColumnCount|ColumnNames|ColumnsOfType|HasColumns|Keys|Schema|Profile|MatchesA..Rows)"
                    + "|(List|Table)\\.(IsEmpty|IsDistinct|Contains.*)|Value\\.(Type|Is|Metadata)|Record\\.(HasFields|FieldNames)");

    /** They hand on all rows or some, each judged alone. */
    private static final Pattern FILTERS = Pattern.compile(
            "Table\\.(Select(Columns|RowsWithErrors)|ReorderColumns|TransformColumnTypes|RemoveRowsWithErrors|RemoveMatchingRows"
                    + "|ReplaceErrorValues|FindText|Buffer|StopFolding|AddKey|ReplaceKeys|ToRecords|FromRecords|ReverseRows)"
                    + "|List\\.(Select|RemoveNulls|RemoveItems|RemoveMatchingItems|Difference|FindText|Buffer|Reverse)"
                    + "|Value\\.(As|ReplaceType|ReplaceMetadata|RemoveMetadata)");

    /** They treat each row alike, and may move its cells to other columns. */
    private static final Pattern RESHAPING = Pattern.compile(
            "Table\\.(TransformColumnNames|PrefixColumns|Unpivot.*|ReplaceValue|SplitColumn|CombineColumns.*)");

    /** They go by position, and leave what is in the rows alone. */
    private static final Pattern BY_POSITION = Pattern.compile(
            "(Table|List)\\.(FirstN|LastN|Skip|Range|RemoveFirstN|RemoveLastN|RemoveRows|AlternateRows|AddIndexColumn|FillDown|FillUp)");

    /** No function that the library is given gets more. */
    private static final int MOST_ARGUMENTS = 3;

    Taint result() {
        Taint rows = argument(0);
        Taint row = rows.item();
        return switch (function) {
            case "Table.Sort", "Table.MaxN", "Table.MinN" -> sorted(1);
            case "Table.AddRankColumn" -> sorted(2);
            case "List.Sort", "List.MaxN", "List.MinN" -> afterCallbacks(rows.inOrder());
            case "Table.Max", "Table.Min", "Table.SingleRow", "List.Max", "List.Min", "List.Single" ->
                afterCallbacks(row);
            case "Table.First", "Table.Last", "List.First", "List.Last" -> byOrder(row.or(argument(1)));
            case "Table.Distinct", "List.Distinct" -> distinct();
            case "Table.SelectRows" -> filtered(rows);
            case "Table.Group" -> grouped().keyedBy(names(1).orElse(Set.of()));
            case "Table.FromColumns" ->
                sideBySide(
                        row,
                        written.isEmpty() ? List.of() : Spelled.items(written.get(0)),
                        byOrder(table(row, row.item())));
            case "Record.FromList" -> sideBySide(rows.or(argument(1)), written, Taint.NONE.withField(ANY_FIELD, row));
            case "Table.Column", "Record.Field" -> rows.field(name(1));
            case "Table.AddColumn" ->
                rows.withItem(row.withField(name(1), callbacks(row))).keyedBy(rows.key());
            case "Table.RemoveColumns" -> rows.withItem(row.withoutFields(names(1).orElse(Set.of())));
            case "Table.RenameColumns", "Table.DuplicateColumn" ->
                rows.withItem(row.renaming(
                        column -> names(1).map(named -> named.contains(column)).orElse(true)));
            case "Table.TransformColumns" -> rows.withItem(row.withField(ANY_FIELD, callbacks(row.anyField())));
            case "Table.TransformRows", "List.Transform" -> rows.withItem(callbacks(row));
            case "Table.ToRows" -> rows.withItem(Taint.NONE.withItem(row.anyField()));
            case "Table.FromRows" -> table(rows, row.item());
            case "#table" -> table(argument(1), argument(1).item().item());
            case "Table.FromList" -> table(rows, row.or(callbacks(row).item()));
            case "Table.Combine", "List.Combine", "List.Union" ->
                rows.withItem(Taint.NONE).or(row);
            case "Table.Join" -> rows.or(trace.ofMatches(argument(2)));
            case "Table.NestedJoin", "Table.AddJoinColumn" -> nestedJoin();
            case "Table.ExpandTableColumn", "Table.ExpandListColumn", "Table.ExpandRecordColumn" -> expanded();
            case "Table.AggregateTableColumn" ->
                withCells(row.withoutFields(Set.of(name(1))), row.field(name(1)).field(ANY_FIELD));
            case "Table.Pivot" -> withCells(row, rows.withItem(row.anyField()));
            case "List.Accumulate" -> byOrder(accumulated(accumulated(argument(1))));
            default -> byFamily(rows, row);
        };
    }

    private Taint byFamily(Taint rows, Taint row) {
        if (SUMMARIES.matcher(function).matches()) {
            return afterCallbacks(Taint.NONE);
        } else if (FILTERS.matcher(function).matches()) {
            return function.startsWith("Value.") ? rows : afterCallbacks(rows);
        } else if (RESHAPING.matcher(function).matches()) {
            return withCells(row.renaming(column -> true), row.or(row.anyField()));
        } else if (BY_POSITION.matcher(function).matches()) {
            return byOrder(afterCallbacks(rows));
        } else if (OrderUse.isOfSingleValues(function)) {
            return Taint.NONE;
        }
        Taint all = Taint.anyOf(arguments.stream());
        trace.useIf(all.holdsLost(), site);
        trace.useIf(callbacks(all.item()).holdsLost(), site);
        return function.startsWith("Table.") || function.startsWith("List.") ? rows : Taint.NONE;
    }

    private Taint sorted(int criteria) {
        return afterCallbacks(names(criteria).map(argument(0)::sorted).orElseGet(argument(0)::inOrder));
    }

    private Taint distinct() {
        Set<String> keys = names(1).orElse(Set.of());
        boolean wholeRows = arguments.size() == 1 || (written.size() == 2 && Spelled.hasOnly(written.get(0), keys));
        trace.useIf(!wholeRows && argument(0).isLostWithin(keys), site);
        return afterCallbacks(argument(0).keyedBy(keys));
    }

    /** A look-up by a whole key leaves one row at most. */
    private Taint filtered(Taint rows) {
        boolean single = written.size() == 2 && rows.isUniqueIn(Spelled.fixedBy(written.get(1)));
        return afterCallbacks(single ? rows.inOrder() : rows);
    }

    /** Lists that are set side by side still match in any order, if they are columns of one table. */
    private Taint sideBySide(Taint list, List<SyntaxNode> lists, Taint result) {
        trace.useIf(list.isLost() && !Spelled.areColumnsOfOneTable(lists), site);
        return result;
    }

    private Taint grouped() {
        Taint rows = argument(0);
        trace.useIf(rows.isLost() && !isOneOf(3, "GroupKind.Global"), site);
        Taint group = rows.isLostWithin(names(1).orElse(Set.of())) ? Taint.LOST.withItem(rows.item()) : rows;
        List<SyntaxNode> columns = written.size() > 2 ? Spelled.items(written.get(2)) : List.of();
        if (columns.isEmpty()
                || columns.stream().anyMatch(each -> Spelled.items(each).size() < 2)) {
            return withCells(Taint.NONE, group);
        }
        return rows.withItem(Taint.anyOf(columns.stream()
                .map(Spelled::items)
                .map(column -> Taint.NONE.withField(
                        Spelled.nameIn(column.get(0)),
                        trace.call(trace.of(column.get(1)), List.of(group), List.of(), site)))));
    }

    private Taint nestedJoin() {
        Taint left = argument(0);
        Taint right = trace.ofMatches(argument(2));
        boolean onlyLeft = isOneOf(5, "JoinKind.LeftOuter", "JoinKind.Inner", "JoinKind.LeftAnti", "JoinKind.LeftSemi");
        return (onlyLeft ? left : left.or(right)).withItem(left.item().withField(name(4), right));
    }

    private Taint expanded() {
        Taint row = argument(0).item();
        Taint nested = row.field(name(1));
        Taint rest = row.withoutFields(Set.of(name(1)));
        return argument(0)
                .or(nested)
                .withItem(
                        function.equals("Table.ExpandListColumn")
                                ? rest.withField(name(1), nested.item())
                                : rest.withField(
                                        ANY_FIELD, nested.or(nested.item()).anyField()));
    }

    private Taint accumulated(Taint state) {
        return state.or(trace.call(argument(2), List.of(state, argument(0).item()), List.of(), site));
    }

    private static Taint table(Taint rows, Taint cell) {
        return rows.withItem(Taint.NONE.withField(ANY_FIELD, cell));
    }

    /** The first argument's rows, with cells that the call's functions compute from something. */
    private Taint withCells(Taint row, Taint input) {
        return argument(0).withItem(row.withField(ANY_FIELD, callbacks(input)));
    }

    private Taint byOrder(Taint result) {
        trace.useIf(argument(0).isLost(), site);
        return result;
    }

    /** The functions that judge each row may themselves take rows by their order. */
    private Taint afterCallbacks(Taint result) {
        callbacks(argument(0).item());
        return result;
    }

    /** What the functions among the arguments give for an input. */
    private Taint callbacks(Taint input) {
        List<Taint> inputs = Collections.nCopies(MOST_ARGUMENTS, input);
        return Taint.anyOf(arguments.stream()
                .flatMap(given -> given.callbacks().functions().stream())
                .filter(callback -> callback.name().isEmpty() || isFunction(callback.name()))
                .map(callback -> trace.call(
                        Taint.function(callback),
                        callback.name().isEmpty() ? inputs : List.of(input),
                        List.of(),
                        site)));
    }

    private static boolean isFunction(String libraryName) {
        return Plugins.installed().library().bind(libraryName, Context.isolated()) instanceof FunctionValue;
    }

    private Taint argument(int position) {
        return position < arguments.size() ? arguments.get(position) : Taint.NONE;
    }

    /** Whether an option is left out, or is one of some constants. */
    private boolean isOneOf(int position, String... constants) {
        return position >= arguments.size()
                || (position < written.size()
                        && List.of(constants).contains(written.get(position).libraryName()));
    }

    private String name(int position) {
        return position < written.size() ? Spelled.nameIn(written.get(position)) : ANY_FIELD;
    }

    /** The columns that an argument names. Empty if it holds more than names and directions. */
    private Optional<Set<String>> names(int position) {
        return position < written.size() ? Spelled.namesIn(written.get(position)) : Optional.empty();
    }
}
