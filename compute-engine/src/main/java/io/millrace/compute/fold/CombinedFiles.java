package io.millrace.compute.fold;

import io.millrace.compute.scalar.Scalar;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.OrderKey;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.mashup.csv.CsvTable;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.plan.UnaryTable;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Origin;
import io.millrace.mashup.value.TableExecutor;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** Translates the editor's "combine files": the mashup engine lists the files, and SQL appends each one's plan. */
public record CombinedFiles(PlanFolder folder, FoldContext context) {
    private static final Set<String> LISTINGS = Set.of("Folder.Files", "Folder.Contents", "SharePoint.Files");

    private static final Unfoldable LISTS_FILES =
            Unfoldable.because(Advice.NONE, "it works on the list of files, and not on their rows");

    /** The list of files from which the tables that a node expands are made. */
    public static Optional<TableValue> listingOf(Expand node) {
        TableValue below = node.input();
        while (!isListing(below) && below instanceof UnaryTable step) {
            below = step.input();
        }
        return Optional.of(below).filter(CombinedFiles::isListing);
    }

    private static boolean isListing(TableValue node) {
        Origin origin = node.origin();
        return origin != null && LISTINGS.contains(origin.function());
    }

    Relation expand(Expand node, Demand demand) {
        new FileScans(folder, context).duckDb();
        folder.leave(node.input(), LISTS_FILES);
        Expansion step = Expansion.of(node);
        List<List<Lazy[]>> runs =
                FileRecipes.runsOf(folder.loads().remembered(node, () -> filesOf(node)), file -> file[step.position()]);
        if (runs.isEmpty() || runs.size() > OrderSteps.MOST_APPENDED) {
            throw Unfoldable.because("SQL combines 1 to " + OrderSteps.MOST_APPENDED
                    + " runs of files with the same columns and steps, and here are " + runs.size());
        }
        List<Relation> parts =
                runs.stream().map(run -> rowsOf(run, step, demand)).toList();
        return parts.size() == 1 ? parts.get(0) : context.union(parts, context.needsKeys(demand));
    }

    /** The first file's steps are translated, over the rows of all. A file without rows gives one of nulls. */
    private Relation rowsOf(List<Lazy[]> run, Expansion step, Demand demand) {
        IntFunction<Scalar> ofFirst = column -> context.constant(run.get(0)[step.sourceOf(column)]);
        if (!(run.get(0)[step.position()] instanceof TableValue table)) {
            RelNode one = context.algebra.numbers(1);
            return new Relation(
                            one,
                            Map.of(),
                            context.needsKeys(demand) ? List.of(new OrderKey(Algebra.field(one, 0), false)) : List.of())
                    .mapped(demand, column -> step.isNew(column) ? context.scalars.nothing() : ofFirst.apply(column));
        }
        IntUnaryOperator fieldOf =
                column -> step.isNew(column) ? table.columns().names().indexOf(step.fieldAt(column)) : -1;
        IntStream fields = demand.columns().stream().mapToInt(fieldOf::applyAsInt);
        if (run.size() == 1) {
            Relation rows = folder.input(table, demand.of(fields).whole());
            return rows.mapped(
                    demand,
                    column -> step.isNew(column)
                            ? context.columnOrNulls(rows, fieldOf.applyAsInt(column))
                            : ofFirst.apply(column));
        }
        // Otherwise explain would blame a step inside the files' function, which it does not list as the entity's.
        ((CsvTable) Plans.nodesOf(table).get(0))
                .binary()
                .flatMap(BinaryValue::file)
                .ifPresent(new FileScans(folder, context).duckDb()::requireTrusted);
        Relation rows = FileRecipes.rowsOf(
                run.stream()
                        .map(file -> file[step.position()].force().asTable())
                        .toList(),
                folder,
                context,
                demand.of(fields).whole());
        return rows.mapped(
                demand,
                column -> step.isNew(column)
                        ? context.columnOrNulls(rows, fieldOf.applyAsInt(column))
                        : byFile(
                                rows.column(NestedColumns.hidden(0)),
                                run.stream()
                                        .map(each -> context.constant(each[step.sourceOf(column)]))
                                        .toList()));
    }

    private Scalar byFile(Scalar file, List<Scalar> cells) {
        ColumnType type = context.scalars.commonType(cells);
        if (type == null) {
            return context.scalars.nothing();
        }
        List<Scalar> alike =
                cells.stream().map(cell -> context.scalars.as(type, cell)).toList();
        if (alike.stream().anyMatch(cell -> cell.fails() != null)) {
            throw Unfoldable.because("a column that describes a file holds numbers of no one type");
        }
        String list = IntStream.rangeClosed(1, cells.size())
                .mapToObj(i -> "{" + i + "}")
                .collect(Collectors.joining(", ", "([", "])"));
        return context.scalars.oneOf(
                context.sql.template(
                        list + "[{0} + 1]",
                        type,
                        Stream.concat(Stream.of(file), alike.stream())
                                .map(Scalar::value)
                                .toList()),
                alike);
    }

    /** Each has its table, or null in place of one without rows. */
    private static List<Lazy[]> filesOf(Expand node) {
        int position = node.position();
        try {
            return Evaluation.using(TableExecutor.MASHUP, () -> {
                List<Lazy[]> files = node.input().rows().map(row -> row.clone()).toList();
                for (Lazy[] file : files) {
                    if (!(file[position].force() instanceof TableValue table) || !Plans.isRowWise(table)) {
                        throw Unfoldable.because("a file gives no table, or takes more than row-wise steps");
                    }
                    if (files.size() > OrderSteps.MOST_APPENDED
                            && !(Plans.nodesOf(table).get(0) instanceof CsvTable)) {
                        throw Unfoldable.because(
                                "SQL combines more than " + OrderSteps.MOST_APPENDED + " files only if they are CSV");
                    }
                    file[position] = table.rows().first() == null ? Value.NULL : table;
                }
                return files;
            });
        } catch (MError error) {
            throw Unfoldable.because("a file raises an error");
        }
    }
}
