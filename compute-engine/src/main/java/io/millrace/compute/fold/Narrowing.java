package io.millrace.compute.fold;

import io.millrace.compute.formula.Formula;
import io.millrace.compute.formula.FormulaReader;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.source.SourceDialect;
import io.millrace.connectors.database.DatabaseTable;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.Append;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.Join;
import io.millrace.mashup.plan.Merge;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.TableValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a database the part of a filter that it can check, past steps that do not fold. The plan is made anew over a table
 * that leaves those rows out. The filter stays, so the database need not be exact. A database without a dialect is also
 * told which columns are read.
 */
public final class Narrowing {
    /** @param own whether it is of the plan's last step */
    private record Part(RowTest test, boolean own) {}

    static final Unfoldable SENT = Unfoldable.because(
            Advice.NONE, "its database first checks what it can of it, and sends only the rows that pass");

    private final Map<TableValue, TableValue> replaced = new IdentityHashMap<>();
    private final TableValue root;
    private final TableValue plan;
    private boolean lostOwn;
    private boolean lostAny;

    /** @param wanted the only columns whose cells will be read; null for all */
    public Narrowing(TableValue root, @Nullable Set<Integer> wanted) {
        this.root = root;
        boolean applies =
                (root instanceof Filter || root instanceof Reshape || wanted != null) && reachesDatabase(root);
        this.plan = applies ? narrow(root, List.of(), wanted) : root;
    }

    /** A plan with the same rows, unless a row that the filter drops raises an error on the way. */
    public TableValue plan() {
        return plan;
    }

    /** What stands in it for each node that was made anew. */
    public Map<TableValue, TableValue> replaced() {
        return replaced;
    }

    /** Whether the database checks every part of the last step's condition. */
    public boolean sendsLastFilter() {
        return root instanceof Filter && !replaced.isEmpty() && !lostOwn;
    }

    /** Whether the plan only picks rows and columns of a database without a dialect, and that is told all of it. */
    public boolean sendsAll() {
        return !replaced.isEmpty()
                && !lostAny
                && replaced.keySet().stream()
                        .allMatch(node -> node instanceof Filter
                                || node instanceof Reshape
                                || node instanceof SharedTable
                                || (node instanceof DatabaseTable table && lacksDialect(table)));
    }

    private static boolean lacksDialect(DatabaseTable table) {
        return SourceDialect.of(table.database().kind()).isEmpty();
    }

    private static boolean reachesDatabase(TableValue node) {
        TableValue leaf = node;
        while (passes(leaf) && !leaf.inputs().isEmpty()) {
            leaf = leaf.inputs().get(0);
        }
        return leaf instanceof DatabaseTable;
    }

    /** Whether each row of a step comes from one row of its first input, whatever other rows that has. */
    private static boolean passes(TableValue node) {
        return Stream.of(
                                Filter.class,
                                Reshape.class,
                                AddColumn.class,
                                TransformColumns.class,
                                ConvertColumns.class,
                                ReplaceValues.class,
                                Sort.class,
                                Expand.class,
                                Append.class,
                                SharedTable.class)
                        .anyMatch(type -> type.isInstance(node))
                || Collations.mergeOf(node)
                        .filter(merge -> !merge.kind().mayLackLeft())
                        .isPresent();
    }

    @SuppressWarnings("ReferenceEquality")
    private TableValue narrow(TableValue node, List<Part> above, @Nullable Set<Integer> wanted) {
        TableValue narrowed = node;
        if (node instanceof DatabaseTable table) {
            RowTestSql sql = new RowTestSql(table, table.database().kind());
            narrowed = table.narrowed(kept(above, part -> sql.of(part.test())), lacksDialect(table) ? wanted : null);
        } else if (!passes(node) || (node instanceof SharedTable && above.isEmpty())) {
            kept(above, part -> Optional.empty());
        } else if (node instanceof Append append) {
            List<TableValue> inputs = append.inputs().stream()
                    .map(input -> narrow(
                            input, moved(above, test -> at(test, append.sourcesIn(input)[test.position()])), null))
                    .toList();
            narrowed = inputs.equals(append.inputs()) ? node : new Append(inputs, append.columns());
        } else {
            TableValue input = node.inputs().get(0);
            List<Part> parts = new ArrayList<>(moved(above, test -> beneath(node, test)));
            if (node instanceof Filter filter) {
                parts.addAll(partsOf(filter));
            }
            TableValue other = narrow(input, parts, wantedBeneath(node, wanted));
            narrowed = other == input ? node : over(node, other);
        }
        if (narrowed != node) {
            replaced.put(node, narrowed);
            Optional.ofNullable(node.site()).ifPresent(narrowed::createdAt);
        }
        return narrowed;
    }

    @SuppressWarnings("ReferenceEquality")
    private List<Part> partsOf(Filter filter) {
        List<Optional<Formula>> conjuncts = FormulaReader.conjuncts(filter.condition());
        List<Part> parts = conjuncts.stream()
                .flatMap(part -> part.flatMap(formula -> RowTest.of(formula, filter.columns())).stream())
                .map(test -> new Part(test, filter == root))
                .toList();
        lostAny |= parts.size() < conjuncts.size();
        lostOwn |= parts.size() < conjuncts.size() && filter == root;
        return parts;
    }

    private <T> List<T> kept(List<Part> parts, Function<Part, Optional<T>> change) {
        List<T> kept = new ArrayList<>();
        for (Part part : parts) {
            change.apply(part).ifPresentOrElse(kept::add, () -> {
                lostAny = true;
                lostOwn |= part.own();
            });
        }
        return kept;
    }

    private List<Part> moved(List<Part> parts, Function<RowTest.Comparison, Optional<RowTest.Comparison>> move) {
        return kept(parts, part -> part.test().map(move).map(test -> new Part(test, part.own())));
    }

    private static Optional<RowTest.Comparison> at(RowTest.Comparison test, int position) {
        return position < 0 ? Optional.empty() : Optional.of(test.at(position));
    }

    /** The same comparison, of a step's first input; empty if the step computes its column. */
    private static Optional<RowTest.Comparison> beneath(TableValue node, RowTest.Comparison test) {
        int position = test.position();
        String name = node.columns().name(position);
        if (node instanceof Reshape reshape) {
            return at(test, reshape.picks().get(position).source());
        } else if (node instanceof Expand expand && position >= expand.position()) {
            int source =
                    position - node.columns().size() + expand.input().columns().size();
            return at(test, source > expand.position() ? source : -1);
        } else if (node instanceof ConvertColumns convert) {
            List<ConvertColumns.Conversion> own = convert.conversions().stream()
                    .filter(each -> each.column().equals(name))
                    .toList();
            return own.isEmpty()
                    ? Optional.of(test)
                    : own.size() == 1 ? test.before(own.get(0).type()) : Optional.empty();
        }
        boolean computed = position >= node.inputs().get(0).columns().size()
                || (node instanceof TransformColumns transform
                        && transform.operations().stream()
                                .anyMatch(each -> each.column().equals(name)))
                || (node instanceof ReplaceValues replace
                        && Arrays.stream(replace.positions()).anyMatch(each -> each == position));
        return at(test, computed ? -1 : position);
    }

    private static @Nullable Set<Integer> wantedBeneath(TableValue node, @Nullable Set<Integer> wanted) {
        if (node instanceof Reshape reshape) {
            return IntStream.range(0, reshape.picks().size())
                    .filter(i -> wanted == null || wanted.contains(i))
                    .mapToObj(i -> reshape.picks().get(i).source())
                    .filter(source -> source >= 0)
                    .collect(Collectors.toSet());
        } else if (wanted == null || !(node instanceof Filter filter)) {
            return null;
        } else {
            Set<Integer> read = new HashSet<>(wanted);
            for (Optional<Formula> part : FormulaReader.conjuncts(filter.condition())) {
                if (part.isEmpty()
                        || part.get()
                                .all()
                                .anyMatch(each -> each instanceof Formula.Argument
                                        || each instanceof Formula.InnerColumn
                                        || each instanceof Formula.Nested)) {
                    return null;
                }
                part.get().columns().stream()
                        .filter(node.columns().names()::contains)
                        .forEach(name -> read.add(node.columns().positionOf(name)));
            }
            return read;
        }
    }

    /** The same step on another first input. A shared table is left out, since its other readers need all its rows. */
    static TableValue over(TableValue node, TableValue input) {
        Columns columns = node.columns();
        int last = columns.size() - 1;
        if (node instanceof Filter filter) {
            return new Filter(input, filter.condition());
        } else if (node instanceof Reshape reshape) {
            return new Reshape(input, any -> reshape.picks());
        } else if (node instanceof AddColumn add) {
            return new AddColumn(input, columns.name(last), add.generator(), columns.type(last));
        } else if (node instanceof TransformColumns transform) {
            return new TransformColumns(input, any -> transform.operations());
        } else if (node instanceof ConvertColumns convert) {
            return new ConvertColumns(input, any -> convert.conversions(), convert.culture());
        } else if (node instanceof ReplaceValues replace) {
            return new ReplaceValues(
                    input,
                    replace.oldValue(),
                    replace.newValue(),
                    replace.replacer(),
                    Arrays.stream(replace.positions()).mapToObj(columns::name).toList());
        } else if (node instanceof Sort sort) {
            return new Sort(input, sort.keys());
        } else if (node instanceof Expand expand) {
            return expand.over(input);
        }
        return Collations.mergeOf(node)
                .map(old -> new Merge(input, old.leftKeys(), old.right(), old.rightKeys(), old.kind(), old.comparers()))
                .map(merge -> node instanceof Join ? new Join(merge) : new NestedJoin(merge, columns.name(last)))
                .orElse(input);
    }
}
