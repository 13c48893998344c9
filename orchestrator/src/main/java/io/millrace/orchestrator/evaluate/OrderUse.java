package io.millrace.orchestrator.evaluate;

import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Parts;
import io.millrace.mashup.value.TextValue;
import io.millrace.workspaces.lineage.Workspace;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Query;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the entities whose rows must be stored in M's order, because another query may see it: by an index, a fill, a first
 * row or joined text. The others keep the order in which SQL merges and groups them, which needs no sort. In doubt, a
 * query is taken to see the order.
 */
final class OrderUse {
    private static final Set<String> REGROUPING = Set.of(
            "Table.Group", "Table.Distinct", "Table.Join", "Table.NestedJoin", "Table.AddJoinColumn", "Table.Pivot");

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

    private final Map<String, List<Expr>> variables = new HashMap<>();
    private final Query query;
    private int nestedTables;

    private OrderUse(Query query) {
        this.query = query;
    }

    static Set<EntityName> orderedIn(Workspace workspace) {
        Set<EntityName> seen = new HashSet<>();
        Deque<EntityName> pending = new ArrayDeque<>();
        workspace.entities().stream()
                .filter(reader -> !reader.reads().isEmpty())
                .filter(reader -> reader.parts().stream().anyMatch(part -> new OrderUse(part).seesOrder()))
                .forEach(reader -> pending.addAll(reader.reads()));
        while (!pending.isEmpty()) {
            EntityName name = pending.pop();
            if (seen.add(name)) {
                pending.addAll(workspace.entity(name).reads());
            }
        }
        return seen.stream().filter(name -> regroups(workspace.entity(name))).collect(Collectors.toSet());
    }

    /** An incremental entity's rows are in the order of its partitions. */
    private static boolean regroups(Entity entity) {
        return entity.query().settings().incremental() == null
                && entity.parts().stream()
                        .anyMatch(part -> !Collections.disjoint(
                                part.references().library().keySet(), REGROUPING));
    }

    private boolean seesOrder() {
        noteVariables(query.member().value());
        return sees(query.member().value(), Set.of()) || nestedTables > 0;
    }

    private void noteVariables(Expr expression) {
        if (expression instanceof Expr.Let let) {
            let.variables()
                    .forEach(variable -> variables
                            .computeIfAbsent(variable.name(), name -> new ArrayList<>())
                            .add(variable.value()));
        }
        Parts.of(expression).forEach(this::noteVariables);
    }

    /** @param rows the parameters that stand for single rows, whose fields are cells and not columns */
    private boolean sees(Expr expression, Set<String> rows) {
        if (expression instanceof Expr.Invoke call) {
            return seesIn(call, rows);
        } else if (expression instanceof Expr.Identifier name) {
            return query.references().library().containsKey(name.name()) && !isBlind(name.name());
        } else if (expression instanceof Expr.ItemAccess item
                && !(item.selector() instanceof Expr.RecordOf)
                && !nameOf(item.target()).equals("Text.Split")) {
            return true;
        } else if (expression instanceof Expr.FieldAccess field
                && !(field.target() instanceof Expr.ItemAccess)
                && !(field.target() instanceof Expr.Identifier row && rows.contains(row.name()))) {
            return true;
        }
        return Parts.of(expression).stream().anyMatch(part -> sees(part, rows));
    }

    private boolean seesIn(Expr.Invoke call, Set<String> rows) {
        String function = nameOf(call);
        List<Expr> arguments = call.arguments();
        nestedTables += function.equals("Table.NestedJoin") ? 1 : function.equals("Table.ExpandTableColumn") ? -1 : 0;
        if (AGGREGATES.contains(function)) {
            return arguments.stream().anyMatch(argument -> seesInAggregate(argument, rows));
        } else if (function.equals("Table.Group")) {
            return arguments.size() != 3 || sees(arguments.get(0), rows) || seesInGroup(arguments.get(2));
        } else if (function.equals("Table.Distinct") && arguments.size() == 1) {
            return sees(arguments.get(0), rows);
        }
        boolean ownOrder = function.startsWith("Table.") && !arguments.isEmpty() && isRanking(arguments.get(0));
        return (!ownOrder && sees(call.function(), rows))
                || arguments.stream()
                        .anyMatch(argument -> function.startsWith("Table.") && argument instanceof Expr.Lambda row
                                ? sees(row.body(), with(rows, row))
                                : sees(argument, rows));
    }

    /** A whole column, or its distinct values, may stand here. */
    private boolean seesInAggregate(Expr argument, Set<String> rows) {
        if (argument instanceof Expr.Invoke call
                && Set.of("List.Distinct", "Table.Distinct").contains(nameOf(call))
                && call.arguments().size() == 1) {
            return seesInAggregate(call.arguments().get(0), rows);
        }
        return sees(argument instanceof Expr.FieldAccess column ? column.target() : argument, rows);
    }

    private boolean seesInGroup(Expr aggregates) {
        if (aggregates instanceof Expr.Lambda lambda) {
            return !AGGREGATES.contains(nameOf(lambda.body())) || sees(lambda.body(), Set.of());
        } else if (aggregates instanceof Expr.Identifier name) {
            return !AGGREGATES.contains(name.name()) && !name.name().endsWith(".Type");
        }
        return aggregates instanceof Expr.Invoke
                || Parts.of(aggregates).stream().anyMatch(this::seesInGroup);
    }

    /** Whether a table is a group that is sorted by all of its keys, which leaves no ties. */
    private boolean isRanking(Expr table) {
        return resolved(table) instanceof Expr.Invoke sort
                && nameOf(sort).equals("Table.Sort")
                && sort.arguments().size() == 2
                && resolved(sort.arguments().get(0)) instanceof Expr.Invoke group
                && nameOf(group).equals("Table.Group")
                && group.arguments().size() == 3
                && textsIn(group.arguments().get(1))
                        .allMatch(key -> key.isPresent()
                                && textsIn(sort.arguments().get(1)).anyMatch(key::equals));
    }

    /** Empty for each item that is not a literal text. */
    private static Stream<Optional<String>> textsIn(Expr expression) {
        if (expression instanceof Expr.ListOf list) {
            return Parts.of(list).stream().flatMap(OrderUse::textsIn);
        }
        return Stream.of(
                expression instanceof Expr.Literal literal && literal.value() instanceof TextValue text
                        ? Optional.of(text.text())
                        : Optional.empty());
    }

    private Expr resolved(Expr expression) {
        List<Expr> values =
                expression instanceof Expr.Identifier name ? variables.getOrDefault(name.name(), List.of()) : List.of();
        return values.size() == 1 ? values.get(0) : expression;
    }

    private static Set<String> with(Set<String> rows, Expr.Lambda function) {
        Set<String> more = new HashSet<>(rows);
        function.type().members().forEach(parameter -> more.add(parameter.name()));
        return more;
    }

    private static String nameOf(Expr expression) {
        return expression instanceof Expr.Invoke call && call.function() instanceof Expr.Identifier name
                ? name.name()
                : "";
    }

    private static boolean isBlind(String name) {
        return AGGREGATES.contains(name)
                || (name.startsWith("Table.") && STEPS.contains(name.substring("Table.".length())))
                || OF_SINGLE_VALUES.matcher(name).matches();
    }
}
