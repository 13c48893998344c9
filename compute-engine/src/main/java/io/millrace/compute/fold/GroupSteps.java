package io.millrace.compute.fold;

import io.millrace.compute.formula.Aggregates;
import io.millrace.compute.formula.ConditionalAggregate;
import io.millrace.compute.formula.Formula;
import io.millrace.compute.formula.FormulaReader;
import io.millrace.compute.formula.ListAggregate;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.scalar.Translator;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.OrderKey;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.plan.Distinct;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.RowEquation;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.TableValue;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Translates groups, distincts and aggregates of a whole column. */
record GroupSteps(PlanFolder folder, FoldContext context) {
    /** Where a relation says whether a row is the first of those that equal it. */
    private static final int FIRST_OF_EQUAL = -1;

    static void requirePlain(Group node) {
        if (!node.isPlain()) {
            throw Unfoldable.because(Advice.COMPARE_A_COLUMN, "a local group, or one with a comparer, has no SQL twin");
        }
    }

    Relation group(Group node, Demand demand) {
        requirePlain(node);
        int[] keys = node.keyPositions();
        Map<Integer, Formula> formulas = new TreeMap<>();
        for (int position : demand.columns()) {
            int aggregate = NestedColumns.positionOf(position) - keys.length;
            if (aggregate >= 0 && !NestedColumns.isHidden(position)) {
                formulas.put(
                        position,
                        formulaOf(node, node.aggregates().get(aggregate).function(), position));
            }
        }
        return aggregate(
                node.input(),
                keys,
                CollatedSql.atSource(context.collations.keysOf(node, keys), context),
                formulas,
                demand,
                false);
    }

    private Formula formulaOf(Group node, FunctionValue function, int position) {
        if (NestedColumns.isOne(position)) {
            if (!(FormulaReader.readAcrossRows(function) instanceof Formula.Argument)) {
                throw Unfoldable.because(
                        Advice.EXPAND_AT_ONCE,
                        "of nested tables, SQL aggregates only those with all of a group's rows");
            }
            return context.nested.aggregateOf(position);
        }
        try {
            return Translator.precheck(FormulaReader.readOfGroup(function), GroupSteps::isAggregate);
        } catch (Unfoldable noTwin) {
            throw foldsIfExpanded(node, position)
                    ? Unfoldable.because(
                            Advice.EXPAND_ONE,
                            "column '" + node.columns().name(position)
                                    + "' holds a table or a record for each group, which folds only along with its expansion, and for only one column of a group")
                    : noTwin;
        }
    }

    private static boolean isAggregate(Formula part) {
        Optional<ConditionalAggregate> conditional = ConditionalAggregate.of(part);
        conditional.ifPresent(found -> Translator.precheck(found.condition(), Formula.Column.class::isInstance));
        return conditional.isPresent()
                || Aggregates.is(part)
                || part.equals(Aggregates.DISTINCT_ROW_COUNT)
                || ListAggregate.of(part).isPresent();
    }

    private boolean foldsIfExpanded(Group node, int position) {
        try {
            GroupPlan.of(node, position, context.evaluation);
            return true;
        } catch (Unfoldable noTable) {
            return false;
        }
    }

    /** One row, even for an empty table, with one column. */
    Relation wholeTable(TableValue table, Formula aggregate) {
        return aggregate(
                table,
                new int[0],
                Map.of(),
                Map.of(0, aggregate),
                new Demand(Set.of(0), Demand.Order.NONE, Demand.Loading.WORTHWHILE),
                true);
    }

    private Relation aggregate(
            TableValue table,
            int[] keys,
            Map<Integer, SourceTexts> collated,
            Map<Integer, Formula> formulas,
            Demand demand,
            boolean evenIfEmpty) {
        Columns columns = table.columns();
        Map<Formula, ConditionalAggregate> conditional = new LinkedHashMap<>();
        formulas.values().stream()
                .flatMap(Formula::all)
                .forEach(part -> ConditionalAggregate.of(part).ifPresent(found -> conditional.put(part, found)));
        boolean countsDistinct =
                formulas.values().stream().flatMap(Formula::all).anyMatch(Aggregates.DISTINCT_ROW_COUNT::equals);
        IntStream read = Stream.concat(
                        formulas.values().stream().flatMap(formula -> formula.columns().stream()),
                        conditional.values().stream().flatMap(ConditionalAggregate::columns))
                .mapToInt(name -> RowSteps.positionOf(name, columns));
        Map<Formula, ListAggregate> listed = new LinkedHashMap<>();
        formulas.values().stream()
                .flatMap(Formula::all)
                .forEach(part -> ListAggregate.of(part).ifPresent(found -> listed.put(part, found)));
        if (!listed.isEmpty()) {
            context.sql.require("An aggregate that sorts");
        }
        Demand below = demand.regrouped()
                .whole()
                .of(IntStream.concat(
                        IntStream.concat(
                                countsDistinct ? IntStream.range(0, columns.size()) : Arrays.stream(keys), read),
                        listed.values().stream().flatMapToInt(each -> ListAggregation.reads(each, columns))));
        Relation rows = listed.values().stream().anyMatch(ListAggregation::seesOrder)
                ? numbered(folder.input(table, below.in(Demand.Order.KEYS)))
                : folder.input(table, keys.length == 0 ? below.in(Demand.Order.NONE) : below);
        Relation input = countsDistinct ? withFirstOfEqualRows(rows, columns.size()) : rows;
        List<Scalar> forced = CollatedSql.forcedKeys(context, input, keys, collated);
        Aggregation aggregation = new Aggregation(context, input, forced);
        Map<Integer, Supplier<Scalar>> spellings = new HashMap<>();
        collated.keySet().forEach(key -> spellings.put(key, aggregation.spelling(input.column(keys[key]))));
        Map<Formula, Supplier<Scalar>> results = new HashMap<>();
        Function<String, Scalar> cells = name -> input.column(columns.positionOf(name));
        conditional.forEach((part, each) -> results.put(part, aggregation.add(each, cells)));
        formulas.values().stream()
                .flatMap(Formula::all)
                .filter(Aggregates::is)
                .distinct()
                .forEach(call -> results.put(call, aggregation.add((Formula.Call) call, cells, null)));
        if (countsDistinct) {
            results.put(
                    Aggregates.DISTINCT_ROW_COUNT,
                    aggregation.add(
                            (Formula.Call) Aggregates.ROW_COUNT,
                            cells,
                            input.column(FIRST_OF_EQUAL).value()));
        }
        ListAggregation lists = new ListAggregation(
                context,
                aggregation,
                input,
                columns,
                forced.stream().map(Scalar::value).toList());
        listed.forEach((part, each) -> results.put(part, lists.add(each)));
        Relation grouped = aggregation.finish(below.order() == Demand.Order.KEYS, evenIfEmpty);
        Map<Formula, Scalar> inputs = new HashMap<>();
        results.forEach((call, result) -> inputs.put(call, result.get()));
        Map<Integer, Scalar> all = new TreeMap<>(grouped.columns());
        spellings.forEach((key, spelling) -> all.put(key, spelling.get()));
        formulas.forEach((position, formula) -> all.put(position, context.translate(formula, inputs)));
        IntStream.range(0, keys.length).forEach(key -> all.put(NestedColumns.hidden(key), grouped.carried(key)));
        return grouped.with(all);
    }

    private Relation withFirstOfEqualRows(Relation rows, int width) {
        context.sql.require("Counting distinct rows");
        List<RexNode> cells = context.forcedKeys(rows, IntStream.range(0, width).toArray()).stream()
                .map(Scalar::value)
                .toList();
        Relation numbered = context.stage(
                rows.with(FIRST_OF_EQUAL, Scalar.of(ColumnType.INT64, context.sql.rowNumber(cells, List.of()))));
        return numbered.with(
                FIRST_OF_EQUAL,
                Scalar.of(
                        ColumnType.BOOLEAN,
                        context.sql.equal(numbered.column(FIRST_OF_EQUAL).value(), context.sql.whole(1))));
    }

    private Relation numbered(Relation rows) {
        return context.stage(rows.orderedBy(List.of(new OrderKey(context.ordinal(rows), false))));
    }

    Relation distinct(Distinct node, Demand demand) {
        RowEquation equation = node.equation();
        int[] keys = equation.positionsIn(node.columns());
        if (equation.selector() != null || !equation.comparers().isEmpty() || keys.length == 0) {
            throw Unfoldable.because(Advice.COMPARE_A_COLUMN, "it compares rows by a function, which has no SQL twin");
        }
        List<Integer> keyList = Arrays.stream(keys).boxed().toList();
        Demand below = demand.regrouped().within(node.columns().size(), keys);
        Map<Integer, SourceTexts> collated = CollatedSql.atSource(context.collations.keysOf(node, keys), context);
        if (keyList.containsAll(demand.columns()) && collated.isEmpty()) {
            Relation input = folder.input(node.input(), below);
            Relation grouped = new Aggregation(context, input, context.forcedKeys(input, keys))
                    .finish(below.order() == Demand.Order.KEYS, false);
            return grouped.with(demand.columns().stream()
                    .collect(Collectors.toMap(
                            position -> position, position -> grouped.column(keyList.indexOf(position)))));
        }
        // The other columns show which of the equal rows was first.
        Relation input = folder.input(node.input(), below.in(Demand.Order.KEYS));
        RexNode rank = context.sql.rowNumber(
                CollatedSql.forcedKeys(context, input, keys, collated).stream()
                        .map(Scalar::value)
                        .toList(),
                input.order());
        Relation ranked = context.stage(
                below.order() == Demand.Order.KEYS ? input : input.orderedBy(List.of()), List.of(rank), false);
        return ranked.over(context.algebra.filter(
                ranked.base(), context.sql.equal(Algebra.field(ranked.base(), 0), context.sql.whole(1))));
    }

    public static final class Rules implements FoldRule.Family {
        @Override
        public List<FoldRule> rules() {
            return List.of(
                    FoldRule.ofNode(Group.class, GroupSteps::new, GroupSteps::group)
                            .reordering(),
                    FoldRule.ofNode(Distinct.class, GroupSteps::new, GroupSteps::distinct)
                            .reordering());
        }
    }
}
