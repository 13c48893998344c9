package io.millrace.orchestrator.incremental;

import io.millrace.mashup.analysis.SyntaxNode;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.JoinKind;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.TableValue;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.evaluate.RunData;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.storage.Digest;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.PublishedTable;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.model.Link;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Proof that each row of a computed entity comes from one row of an incremental input, and keeps its partition date.
 * A partition can then change only if the input's partitions over the same days do, or something else that it reads.
 *
 * @param others a digest of the definition and the other inputs
 */
record Provenance(StoredEntity input, String others) {
    private static final Set<String> ROW_WISE = Set.of(
            "Table.SelectRows",
            "Table.AddColumn",
            "Table.SelectColumns",
            "Table.RemoveColumns",
            "Table.RenameColumns",
            "Table.ReorderColumns",
            "Table.TransformColumns",
            "Table.TransformColumnTypes",
            "Table.ReplaceValue",
            "Table.NestedJoin",
            "Table.ExpandTableColumn");

    /** Call it within {@link Evaluator#run}. */
    static Optional<Provenance> of(Evaluator evaluator, Entity entity, String column, Supplier<TableValue> table) {
        RunData data = evaluator.data();
        EntityName name = soleStart(entity).orElse(null);
        if (name == null || data.isHelper(name) || !entity.outsideLinks().isEmpty()) {
            return Optional.empty();
        }
        StoredEntity input = data.required(name);
        StoredEntity owner = data.required(evaluator.origin(name));
        if (owner.window() == null || !owner.dataVersion().equals(input.dataVersion())) {
            return Optional.empty();
        }
        String partitionColumn = owner.window().policy().column();
        boolean plainDate =
                input.columns().stream().anyMatch(each -> each.name().equals(partitionColumn) && each.holdsDays());
        if (!plainDate || !carries(table.get(), column, partitionColumn)) {
            return Optional.empty();
        }
        List<PublishedTable> others = evaluator.fingerprints().storedInputs(entity).stream()
                .map(other -> other.equals(input) ? input.withPartitions(List.of()) : other)
                .toList();
        return Optional.of(new Provenance(input, InputReach.digest(evaluator, entity, others)));
    }

    /** What a partition records of its inputs. */
    String digest(Range range) {
        List<String> files = input.partitions().stream()
                .filter(partition -> partition.rows() > 0
                        && partition.days().intersection(range).isPresent())
                .flatMap(partition -> partition.files().stream())
                .map(DataFile::key)
                .toList();
        return Digest.of(files) + "/" + others;
    }

    boolean anythingChanged(Partition stored) {
        return !digest(stored.days()).equals(stored.inputs());
    }

    /** The days that the input has not dropped. */
    DaySet reach() {
        return DaySet.from(input.partitions().get(0).days().start());
    }

    boolean inputRowsChanged(Partition stored) {
        return stored.inputs() != null
                && !stored.inputs().startsWith(digest(stored.days()).replaceFirst("/.*", ""));
    }

    /** The loaded query from which a chain of row-wise steps starts, if only the next step uses each of them. */
    private static Optional<EntityName> soleStart(Entity entity) {
        Map<String, Long> uses = entity.syntax()
                .flatMap(SyntaxNode::walk)
                .collect(Collectors.groupingBy(SyntaxNode::name, Collectors.counting()));
        SyntaxNode root = entity.dataflow().syntaxOf(entity.query());
        Optional<SyntaxNode> step = root.expression() instanceof Expr.Let ? root.resolveOnce() : Optional.of(root);
        while (step.isPresent()) {
            SyntaxNode at = step.get();
            if (ROW_WISE.contains(at.calledFunction())) {
                step = at.arguments().stream().findFirst();
            } else if (at.binding().isEmpty() || !Objects.equals(uses.remove(at.name()), 1L)) {
                return Optional.empty();
            } else if (at.queryName().isEmpty()) {
                step = at.resolveOnce();
            } else {
                return Optional.of(new EntityName(entity.dataflow().name(), at.queryName()))
                        .filter(name -> entity.reads().contains(name) && !readsByOtherMeans(entity));
            }
        }
        return Optional.empty();
    }

    /** Whether it could reach an entity without naming its query. */
    private static boolean readsByOtherMeans(Entity entity) {
        return entity.parts().stream()
                .flatMap(part -> part.references().library().keySet().stream())
                .anyMatch(name -> name.startsWith("#s") || Link.FUNCTIONS.contains(name));
    }

    /** Whether a table's column is, untouched, the given column of the stored table at the start of its plan. */
    private static boolean carries(TableValue table, String column, String original) {
        if (!table.columns().names().contains(column)) {
            return false;
        }
        if (table instanceof StoredTable) {
            return column.equals(original);
        }
        if (table instanceof Reshape reshape) {
            int source = reshape.picks().get(table.columns().positionOf(column)).source();
            return source != Reshape.NULLS
                    && carries(reshape.input(), reshape.input().columns().name(source), original);
        }
        return leavesAlone(table, column) && carries(table.inputs().get(0), column, original);
    }

    private static boolean leavesAlone(TableValue table, String column) {
        if (table instanceof ConvertColumns convert) {
            return convert.conversions().stream()
                    .noneMatch(each -> each.column().equals(column));
        } else if (table instanceof TransformColumns transform) {
            return transform.operations().stream()
                    .noneMatch(each -> each.column().equals(column));
        } else if (table instanceof ReplaceValues replace) {
            return IntStream.of(replace.positions())
                    .noneMatch(i -> table.columns().name(i).equals(column));
        } else if (table instanceof Expand expand) {
            return !expand.input().columns().name(expand.position()).equals(column);
        } else if (table instanceof NestedJoin join) {
            return Set.of(JoinKind.INNER, JoinKind.LEFT_OUTER, JoinKind.LEFT_ANTI)
                    .contains(join.merge().kind());
        }
        // The M has no sort, so this one only restores the input's order.
        return table instanceof Filter || table instanceof AddColumn || table instanceof Sort;
    }
}
