package io.millrace.orchestrator.order;

import io.millrace.mashup.analysis.Binding;
import io.millrace.mashup.analysis.NameScope;
import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.syntax.Expr;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.Link;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether an entity's M may see the order of the rows that it reads: by an index, a fill, a first row or joined text. In
 * doubt, it does.
 */
final class OrderUse {
    private static final Set<String> REGROUPING = Set.of(
            "Table.Group", "Table.Distinct", "Table.Join", "Table.NestedJoin", "Table.AddJoinColumn", "Table.Pivot");

    private static final Set<String> SORTING =
            Set.of("Table.Sort", "Table.MaxN", "Table.MinN", "Table.AddRankColumn", "Table.ReverseRows", "List.Sort");

    /** What these give does not depend on the order of a list or a table. */
    private static final Set<String> AGGREGATES = Set.of(
            "List.Sum",
            "List.Average",
            "List.Min",
            "List.Max",
            "List.Count",
            "List.NonNullCount",
            "List.Contains",
            "Table.RowCount");

    /** These treat each row alike, so another order of the input changes only the order of the result. */
    private static final Set<String> STEPS = Set.of(
            "SelectRows",
            "SelectColumns",
            "RemoveColumns",
            "RenameColumns",
            "ReorderColumns",
            "DuplicateColumn",
            "AddColumn",
            "TransformColumns",
            "TransformColumnTypes",
            "ReplaceValue",
            "ReplaceErrorValues",
            "RemoveRowsWithErrors",
            "CombineColumns",
            "Combine",
            "Join",
            "NestedJoin",
            "ExpandTableColumn",
            "ExpandRecordColumn",
            "Unpivot",
            "UnpivotOtherColumns",
            "ColumnNames",
            "Sort",
            "Group",
            "Buffer",
            "AddKey");

    private static final Pattern OF_SINGLE_VALUES = Pattern.compile(
            "(Text|Number|Date|DateTime|DateTimeZone|Time|Duration|Logical|Currency|Int\\d+|Percentage|Decimal|Double|Replacer|Combiner|Comparer|JoinKind|Order|Day|QuoteStyle|MissingField|RoundingMode)\\..*"
                    + "|#(date|datetime|time|duration|datetimezone|table)|Millrace\\.Entity|Power(Platform|BI)\\.Dataflows");

    private final Dataflow dataflow;
    private int nestedTables;

    private OrderUse(Dataflow dataflow) {
        this.dataflow = dataflow;
    }

    static boolean seesOrder(Entity reader) {
        return (!reader.reads().isEmpty() || callsAny(reader, Link.FUNCTIONS))
                && reader.syntax().anyMatch(part -> new OrderUse(reader.dataflow()).seesOrder(part));
    }

    /** Whether an entity's rows come from a sort. It finds those that leave no trace in the plan, such as one of a list. */
    static boolean endsSorted(Entity entity) {
        return sorts(entity)
                && new OrderTrace(
                                node -> Optional.of(Taint.LOST).filter(any -> SORTING.contains(node.calledFunction())),
                                OrderTrace.Merges.LEFT)
                        .of(entity.dataflow().syntaxOf(entity.query()))
                        .isLost();
    }

    static boolean isOfSingleValues(String function) {
        return OF_SINGLE_VALUES.matcher(function).matches() && !function.equals("Text.Combine");
    }

    static boolean regroups(Entity entity) {
        return callsAny(entity, REGROUPING);
    }

    static boolean sorts(Entity entity) {
        return callsAny(entity, SORTING);
    }

    private static boolean callsAny(Entity entity, Set<String> functions) {
        return entity.parts().stream()
                .anyMatch(part ->
                        !Collections.disjoint(part.references().library().keySet(), functions));
    }

    private boolean seesOrder(SyntaxNode query) {
        return sees(query, Set.of()) || nestedTables > 0;
    }

    /** @param rows the parameters that stand for single rows, whose fields are cells and not columns */
    private boolean sees(SyntaxNode node, Set<Binding> rows) {
        Expr expression = node.expression();
        if (expression instanceof Expr.Invoke call) {
            return seesInCall(node, node.at(call.function()), rows);
        } else if (expression instanceof Expr.Identifier) {
            return !node.libraryName().isEmpty() && !isBlind(node.libraryName());
        } else if (expression instanceof Expr.ItemAccess item
                && !(item.selector() instanceof Expr.RecordOf)
                && !node.at(item.target()).calledFunction().equals("Text.Split")) {
            return true;
        } else if (expression instanceof Expr.FieldAccess field
                && !(field.target() instanceof Expr.ItemAccess)
                && node.at(field.target()).binding().filter(rows::contains).isEmpty()) {
            return true;
        }
        return node.children().stream().anyMatch(part -> sees(part, rows));
    }

    private boolean seesInCall(SyntaxNode call, SyntaxNode callee, Set<Binding> rows) {
        String function = call.calledFunction();
        List<SyntaxNode> arguments = call.arguments();
        nestedTables += function.equals("Table.NestedJoin") ? 1 : function.equals("Table.ExpandTableColumn") ? -1 : 0;
        if (!callee.queryName().isEmpty() && dataflow.query(callee.queryName()).isLoaded()) {
            // Its M is not among the reader's parts.
            return true;
        } else if (AGGREGATES.contains(function)) {
            return arguments.stream().anyMatch(argument -> seesInAggregate(argument, rows));
        } else if (function.equals("Table.Group")) {
            return arguments.size() != 3 || sees(arguments.get(0), rows) || seesInGroup(arguments.get(2));
        } else if (function.equals("Table.Distinct") && arguments.size() == 1) {
            return sees(arguments.get(0), rows);
        }
        boolean isStep = function.startsWith("Table.");
        boolean ownOrder = isStep && !arguments.isEmpty() && isRanking(arguments.get(0));
        return (!ownOrder && sees(callee, rows))
                || arguments.stream().anyMatch(argument -> isStep ? seesInStep(argument, rows) : sees(argument, rows));
    }

    /** A function that is given to a table's step is called with single rows. */
    private boolean seesInStep(SyntaxNode argument, Set<Binding> rows) {
        if (!(argument.expression() instanceof Expr.Lambda function)) {
            return sees(argument, rows);
        }
        NameScope inside = argument.enter();
        Set<Binding> more = new HashSet<>(rows);
        more.addAll(inside.bindings());
        return sees(inside.read(function.body()), more);
    }

    /** A whole column, or its distinct values, may stand here. */
    private boolean seesInAggregate(SyntaxNode argument, Set<Binding> rows) {
        if (Set.of("List.Distinct", "Table.Distinct").contains(argument.calledFunction())
                && argument.arguments().size() == 1) {
            return seesInAggregate(argument.arguments().get(0), rows);
        }
        return sees(
                argument.expression() instanceof Expr.FieldAccess column ? argument.at(column.target()) : argument,
                rows);
    }

    private boolean seesInGroup(SyntaxNode aggregates) {
        if (aggregates.expression() instanceof Expr.Lambda) {
            SyntaxNode body = aggregates.children().get(0);
            return !AGGREGATES.contains(body.calledFunction()) || sees(body, Set.of());
        } else if (aggregates.expression() instanceof Expr.Identifier) {
            return !AGGREGATES.contains(aggregates.libraryName())
                    && !aggregates.libraryName().endsWith(".Type");
        }
        return aggregates.expression() instanceof Expr.Invoke
                || aggregates.children().stream().anyMatch(this::seesInGroup);
    }

    /** Whether a table is a group that is sorted by all of its keys, which leaves no ties. */
    private static boolean isRanking(SyntaxNode table) {
        List<SyntaxNode> sort = argumentsOfStep(table, "Table.Sort");
        List<SyntaxNode> group = sort.size() == 2 ? argumentsOfStep(sort.get(0), "Table.Group") : List.of();
        return group.size() == 3
                && textsIn(group.get(1))
                        .allMatch(key -> key.isPresent() && textsIn(sort.get(1)).anyMatch(key::equals));
    }

    /** The arguments of a call, or of the step that a name refers to. None if that calls another function. */
    private static List<SyntaxNode> argumentsOfStep(SyntaxNode table, String function) {
        SyntaxNode step = table.binding()
                .filter(name -> !name.isQuery())
                .flatMap(Binding::definition)
                .orElse(table);
        return step.calledFunction().equals(function) ? step.arguments() : List.of();
    }

    /** Empty for each item that is not a literal text. */
    private static Stream<Optional<String>> textsIn(SyntaxNode node) {
        return node.expression() instanceof Expr.ListOf
                ? node.children().stream().flatMap(OrderUse::textsIn)
                : Stream.of(node.literalText());
    }

    private static boolean isBlind(String name) {
        return AGGREGATES.contains(name)
                || (name.startsWith("Table.") && STEPS.contains(name.substring("Table.".length())))
                || OF_SINGLE_VALUES.matcher(name).matches();
    }
}
