package io.millrace.compute.fold;

import static java.util.Objects.requireNonNull;

import io.millrace.compute.formula.BlankRows;
import io.millrace.compute.formula.Formula;
import io.millrace.compute.formula.FormulaReader;
import io.millrace.compute.scalar.Casts;
import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.scalar.ScalarOperators;
import io.millrace.compute.scalar.Translator;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.source.SourceSession;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.plan.UnaryTable;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Translates the steps that treat each row on its own. */
record RowSteps(PlanFolder folder, FoldContext context) {

    Relation reshape(Reshape node, Demand demand) {
        List<Reshape.Pick> picks = node.picks();
        IntUnaryOperator sourceOf = column -> NestedColumns.isHidden(column)
                ? column
                : NestedColumns.movedTo(
                        picks.get(NestedColumns.positionOf(column)).source(), column);
        Relation input = folder.passedOn(
                node.input(), demand.of(demand.columns().stream().mapToInt(sourceOf::applyAsInt)));
        return input.mapped(demand, column -> context.columnOrNulls(input, sourceOf.applyAsInt(column)));
    }

    Relation filter(Filter node, Demand demand) {
        if (!(context.session instanceof SourceSession)
                && !new Narrowing(node, null).replaced().isEmpty()) {
            throw Narrowing.SENT;
        }
        Columns columns = node.columns();
        Formula formula;
        OtherRows others;
        try {
            Formula written = context.groupKeys.containsKey(node)
                    ? FormulaReader.readAcrossRows(node.condition())
                    : FormulaReader.read(node.condition());
            others = new OtherRows(node.input(), written);
            // A database would compare with the blanks by its collation, which the mashup engine does not.
            formula = prepared(
                    SourcePlans.readsDatabase(node)
                            ? written
                            : BlankRows.spelledOut(written, columns.names().list()),
                    part -> isCell(part) || others.includes(part));
        } catch (Unfoldable noTwin) {
            return kept(inJava(node, node.condition(), null, demand, noTwin));
        }
        Map<Formula, SourceTexts> collated =
                CollatedSql.atSource(context.collations.comparisonsOf(node, formula), context);
        OtherRows.Reached reached = filtered(formula.columns(), () -> reached(node, formula, others, demand));
        Relation input = reached.relation();
        Map<Formula, Scalar> cells = reached.parts();
        collated.forEach((part, texts) -> cells.put(
                part, CollatedSql.of(context).comparison(part, texts, column -> requireNonNull(cells.get(column)))));
        return kept(translated(node, node.condition(), null, demand, formula, input, cells));
    }

    private <T> T filtered(Set<String> read, Supplier<T> input) {
        context.laterFilters.push(read);
        try {
            return input.get();
        } finally {
            context.laterFilters.pop();
        }
    }

    /** The rows whose result is true. */
    private Relation kept(Relation input) {
        Scalar condition = input.column(JavaCalls.RESULT);
        RexNode holds = new ScalarOperators(context.scalars).logical(condition);
        context.force(input, List.of(condition));
        return input.over(context.algebra.filter(input.base(), context.session.seekable(holds)));
    }

    /** A step's input, with the result of a function of its rows that has no twin. */
    private Relation inJava(
            UnaryTable node, FunctionValue function, @Nullable String column, Demand demand, Unfoldable noTwin) {
        JavaCalls java = new JavaCalls(folder, context);
        java.require(node, function, column, demand, noTwin);
        Columns columns = node.input().columns();
        int[] read = JavaCalls.columnsOf(function, columns);
        Supplier<Relation> input = () -> java.input(node.input(), demand.within(columns.size(), read), noTwin);
        return java.ofRow(
                column == null
                        ? filtered(Arrays.stream(read).mapToObj(columns::name).collect(Collectors.toSet()), input)
                        : input.get(),
                function,
                columns,
                read);
    }

    /** The input with a formula's result. Only now that their types are known may its arguments turn out to have no twin. */
    private Relation translated(
            UnaryTable node,
            FunctionValue function,
            @Nullable String column,
            Demand demand,
            Formula formula,
            Relation input,
            Map<Formula, Scalar> cells) {
        try {
            return input.with(JavaCalls.RESULT, context.translate(formula, cells));
        } catch (Unfoldable noTwin) {
            if (!cells.keySet().stream().allMatch(Formula.Column.class::isInstance)) {
                throw noTwin;
            }
            JavaCalls java = new JavaCalls(folder, context);
            java.require(node, function, column, demand, noTwin);
            return java.ofRow(
                    input,
                    function,
                    node.input().columns(),
                    read(formula, node.input().columns()));
        }
    }

    Relation addColumn(AddColumn node, Demand demand) {
        Columns columns = node.input().columns();
        int added = columns.size();
        if (!demand.wants(added)) {
            return folder.passedOn(node.input(), demand);
        }
        String name = node.columns().name(added);
        Optional<Splitting> splitting = splitting(node, added);
        Formula formula;
        OtherRows others;
        try {
            formula = splitting.map(Splitting::text).orElseGet(() -> FormulaReader.readAcrossRows(node.generator()));
            others = new OtherRows(node.input(), formula);
            prepared(formula, part -> isCell(part) || others.includes(part));
        } catch (Unfoldable noTwin) {
            Relation called = inJava(node, node.generator(), name, demand, noTwin);
            return called.with(added, called.column(JavaCalls.RESULT));
        }
        OtherRows.Reached reached = reached(node, formula, others, demand);
        Relation result =
                translated(node, node.generator(), name, demand, formula, reached.relation(), reached.parts());
        Scalar value = result.column(JavaCalls.RESULT);
        return result.with(
                        added,
                        splitting
                                .map(split -> split.lists(context, result, value))
                                .orElse(value))
                .orderedBy(others.isEmpty() || demand.order() != Demand.Order.NONE ? result.order() : List.of());
    }

    /** A step's input, and what stands in it for each cell and each other row that a formula reads. */
    private OtherRows.Reached reached(UnaryTable node, Formula formula, OtherRows others, Demand demand) {
        Columns columns = node.input().columns();
        Demand below = demand.within(
                columns.size(),
                IntStream.concat(Arrays.stream(read(formula, columns)), others.columns())
                        .toArray());
        OtherRows.Reached reached = others.isEmpty()
                ? new OtherRows.Reached(context.compact(folder.input(node.input(), below)), Map.of())
                : others.translate(
                        Window.of(context, node),
                        context.compact(folder.passedOn(node.input(), below.in(Demand.Order.KEYS))));
        Map<Formula, Scalar> cells = cells(formula, columns, reached.relation());
        cells.putAll(reached.parts());
        return new OtherRows.Reached(reached.relation(), cells);
    }

    private Optional<Splitting> splitting(TableValue node, int position) {
        return context.nestedValues.areExpanded() ? Splitting.madeBy(node, position) : Optional.empty();
    }

    Relation transform(TransformColumns node, Demand demand) {
        JavaCalls java = new JavaCalls(folder, context);
        Map<Integer, TransformColumns.Operation> operations = new TreeMap<>();
        Map<Integer, Formula> formulas = new TreeMap<>();
        Unfoldable refusal = null;
        for (TransformColumns.Operation operation : node.operations()) {
            int position = node.columns().positionOf(operation.column());
            if (demand.wants(position)) {
                operations.put(position, operation);
                try {
                    formulas.put(
                            position,
                            prepared(
                                    splitting(node, position)
                                            .map(Splitting::text)
                                            .orElseGet(() -> FormulaReader.read(operation.function())),
                                    Formula.Argument.class::isInstance));
                } catch (Unfoldable noTwin) {
                    java.require(node, operation.function(), operation.column(), demand, noTwin);
                    refusal = noTwin;
                }
            }
        }
        Relation result = context.compact(
                refusal == null ? folder.input(node.input(), demand) : java.input(node.input(), demand, refusal));
        for (Map.Entry<Integer, TransformColumns.Operation> each : operations.entrySet()) {
            result = transformed(node, each.getValue(), formulas.get(each.getKey()), result, demand);
        }
        return result;
    }

    /** @param formula null if the operation has no twin */
    private Relation transformed(
            TransformColumns node,
            TransformColumns.Operation operation,
            @Nullable Formula formula,
            Relation input,
            Demand demand) {
        JavaCalls java = new JavaCalls(folder, context);
        int position = node.columns().positionOf(operation.column());
        Scalar cell = input.column(position);
        if (formula != null) {
            try {
                Relation result = eachCell(input, Map.of(position, formula), Map.of());
                return splitting(node, position)
                        .map(split -> result.with(position, split.lists(context, result, result.column(position))))
                        .orElse(result);
            } catch (Unfoldable noTwin) {
                java.require(node, operation.function(), operation.column(), demand, noTwin);
            }
        }
        Relation called = java.call(input, List.of(operation.column()), List.of(cell), operation.function()::invoke);
        return called.with(position, called.column(JavaCalls.RESULT))
                .only(input.columns().keySet());
    }

    Relation replace(ReplaceValues node, Demand demand) {
        String replacer = node.replacer().libraryName();
        if (replacer == null || !replacer.startsWith("Replacer.")) {
            throw Unfoldable.because("its replacer has no SQL twin");
        }
        Formula formula = new Formula.Call(
                replacer, List.of(new Formula.Argument(), forRow(node.oldValue()), forRow(node.newValue())));
        Columns columns = node.columns();
        Relation input =
                context.compact(folder.input(node.input(), demand.within(columns.size(), read(formula, columns))));
        Map<Integer, Formula> formulas = new TreeMap<>();
        Arrays.stream(node.positions()).filter(demand::wants).forEach(position -> formulas.put(position, formula));
        return eachCell(input, formulas, cells(formula, columns, input));
    }

    private Formula forRow(Value given) {
        return given instanceof FunctionValue function ? ofRow(function) : new Formula.Constant(given);
    }

    /** A function's argument is forced, even if its body does not use it. */
    private Relation eachCell(Relation input, Map<Integer, Formula> formulas, Map<Formula, Scalar> row) {
        Map<Integer, Scalar> columns = new TreeMap<>(input.columns());
        formulas.forEach((position, formula) -> {
            Map<Formula, Scalar> inputs = new HashMap<>(row);
            inputs.put(new Formula.Argument(), input.column(position).withFails(null));
            columns.put(position, context.scalars.strict(context.translate(formula, inputs), input.column(position)));
        });
        return input.with(columns);
    }

    Relation convert(ConvertColumns node, Demand demand) {
        Relation input = CsvSource.of(node.input()).isPresent()
                ? new CsvScans(folder, context).scan(node.input(), node, demand)
                : folder.input(node.input(), demand);
        Casts casts = new Casts(context.scalars, context.evaluation, node.culture());
        Relation result = context.compact(input);
        for (ConvertColumns.Conversion conversion : node.conversions()) {
            int position = node.columns().positionOf(conversion.column());
            if (demand.wants(position)) {
                result = result.with(position, casts.convert(result.column(position), conversion.type()));
            }
        }
        return result;
    }

    private Formula ofRow(FunctionValue function) {
        return prepared(FormulaReader.read(function), RowSteps::isCell);
    }

    private static boolean isCell(Formula part) {
        return part instanceof Formula.Column || part instanceof Formula.Nested;
    }

    private Formula prepared(Formula formula, Predicate<Formula> isInput) {
        Translator.precheck(formula, isInput);
        if (formula.all().anyMatch(Formula.Try.class::isInstance)) {
            context.scalars.trackErrors();
        }
        return formula;
    }

    /** The columns to demand for what a formula reads of a row. */
    private Map<Formula, Integer> inputsOf(Formula formula, Columns columns) {
        Map<Formula, Integer> inputs = new HashMap<>();
        formula.all().forEach(part -> {
            if (part instanceof Formula.Column column) {
                inputs.put(part, positionOf(column.name(), columns));
            } else if (part instanceof Formula.Nested nested) {
                inputs.put(part, context.nested.of(positionOf(nested.outer(), columns), nested.aggregate()));
            }
        });
        return inputs;
    }

    static int positionOf(String name, Columns columns) {
        if (!columns.names().contains(name)) {
            throw Unfoldable.because("there is no column '" + name + "'");
        }
        return columns.positionOf(name);
    }

    private int[] read(Formula formula, Columns columns) {
        return inputsOf(formula, columns).values().stream()
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private Map<Formula, Scalar> cells(Formula formula, Columns columns, Relation input) {
        Map<Formula, Scalar> cells = new HashMap<>();
        inputsOf(formula, columns).forEach((part, column) -> cells.put(part, input.column(column)));
        return cells;
    }

    public static final class Rules implements FoldRule.Family {
        @Override
        public List<FoldRule> rules() {
            return List.of(
                    FoldRule.ofNode(ConvertColumns.class, RowSteps::new, RowSteps::convert),
                    FoldRule.ofNode(Reshape.class, RowSteps::new, RowSteps::reshape),
                    FoldRule.ofNode(Filter.class, RowSteps::new, RowSteps::filter),
                    FoldRule.ofNode(AddColumn.class, RowSteps::new, RowSteps::addColumn),
                    FoldRule.ofNode(TransformColumns.class, RowSteps::new, RowSteps::transform),
                    FoldRule.ofNode(ReplaceValues.class, RowSteps::new, RowSteps::replace));
        }
    }
}
