package io.millrace.compute.fold;

import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.csv.CsvTable;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.syntax.Closure;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells which CSV files take the very same row-wise steps, so that those can run once over the rows of all. */
final class FileRecipes {
    private static final int MOST_IN_ONE_READ = 5_000;

    private FileRecipes() {}

    /** Splits some items, in their order, into runs whose tables take the same steps. */
    static <T> List<List<T>> runsOf(List<T> items, Function<T, Lazy> tableOf) {
        List<List<T>> runs = new ArrayList<>();
        Optional<List<Object>> last = Optional.empty();
        for (T item : items) {
            Optional<List<Object>> recipe =
                    tableOf.apply(item) instanceof TableValue table ? of(table) : Optional.empty();
            if (recipe.isEmpty()
                    || !recipe.equals(last)
                    || runs.get(runs.size() - 1).size() == MOST_IN_ONE_READ) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(item);
            last = recipe;
        }
        return runs;
    }

    /** The first table's steps over the rows of a whole run, with the position of each row's file in the first hidden column. */
    static Relation rowsOf(List<TableValue> run, PlanFolder folder, FoldContext context, Demand demand) {
        List<CsvTable> documents = run.stream()
                .map(table -> (CsvTable) Plans.nodesOf(table).get(0))
                .toList();
        context.filesAlike.put(documents.get(0), documents);
        return folder.passedOn(run.get(0), demand.within(run.get(0).columns().size(), NestedColumns.hidden(0)));
    }

    /** Equal for such plans. Empty for one that shares its steps with no other. */
    private static Optional<List<Object>> of(TableValue plan) {
        List<Object> recipe = new ArrayList<>();
        try {
            for (TableValue node = plan; ; node = node.inputs().get(0)) {
                recipe.add(node.columns().names().list());
                Optional<CsvSource> source = CsvSource.of(node);
                if (source.isPresent()) {
                    recipe.addAll(List.of(
                            source.get().csv().options(),
                            source.get().skipped(),
                            source.get().header()));
                    return Optional.of(recipe);
                }
                Object settings = settingsOf(node);
                if (settings == null) {
                    return Optional.empty();
                }
                recipe.addAll(List.of(node.getClass(), settings));
            }
        } catch (MError perhapsNeverMet) {
            return Optional.empty();
        }
    }

    private static @Nullable Object settingsOf(TableValue node) {
        if (node instanceof Reshape reshape && node.origin() == null) {
            return reshape.picks().stream().map(Reshape.Pick::source).toList();
        } else if (node instanceof ConvertColumns convert) {
            return List.of(
                    convert.culture().name(),
                    convert.conversions().stream()
                            .map(each -> List.of(
                                    each.column(),
                                    Literals.typeName(each.type()),
                                    String.valueOf(each.type().name())))
                            .toList());
        } else if (node instanceof Filter filter) {
            return identityOf(filter.condition());
        } else if (node instanceof AddColumn added) {
            return identityOf(added.generator());
        } else if (node instanceof TransformColumns transform) {
            return transform.operations().stream()
                    .map(each -> List.of(each.column(), identityOf(each.function())))
                    .toList();
        } else if (node instanceof ReplaceValues replace) {
            return List.of(
                    Arrays.toString(replace.positions()),
                    identityOf(replace.oldValue()),
                    identityOf(replace.newValue()),
                    identityOf(replace.replacer()));
        }
        return null;
    }

    /** Each file has closures of its own, which are alike if they have one text and have captured the same values. */
    private static Object identityOf(Value value) {
        if (!(value instanceof Closure closure)) {
            return value;
        }
        return List.of(
                closure.syntax(),
                SyntaxNode.of(closure.syntax())
                        .walk()
                        .filter(part -> !part.libraryName().isEmpty())
                        .map(part -> closure.evaluateOutside(part.expression()))
                        .toList());
    }
}
