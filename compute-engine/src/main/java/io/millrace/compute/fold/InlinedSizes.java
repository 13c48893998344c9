package io.millrace.compute.fold;

import io.millrace.compute.sql.Algebra;
import io.millrace.compute.sql.Expressions;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * How large an expression becomes when an optimiser puts each field's definition in its place, as all do to push a
 * filter down. Steps that each name their input twice would double that size with every step.
 */
final class InlinedSizes {
    private static final int CEILING = 1_000_000;

    private final Map<RelNode, int[]> known = new IdentityHashMap<>();

    int of(RexNode expression, RelNode base) {
        return of(expression, fieldsOf(base), new IdentityHashMap<>());
    }

    /** Says that an optimiser takes some of a relation's fields as they are. */
    void fence(RelNode node, IntPredicate fields) {
        int[] sizes = fieldsOf(node);
        Arrays.setAll(sizes, i -> fields.test(i) ? 1 : sizes[i]);
    }

    private static int of(RexNode node, int[] fields, Map<RexNode, Integer> seen) {
        if (node instanceof RexInputRef field) {
            return fields[field.getIndex()];
        }
        if (!(node instanceof RexCall call)) {
            return 1;
        }
        Integer earlier = seen.get(node);
        if (earlier != null) {
            return earlier;
        }
        long size = 1;
        for (int i = 0; i < call.getOperands().size(); i++) {
            size += (long) Expressions.timesWritten(call, i)
                    * of(call.getOperands().get(i), fields, seen);
        }
        seen.put(node, (int) Math.min(size, CEILING));
        return (int) Math.min(size, CEILING);
    }

    private int[] fieldsOf(RelNode node) {
        int[] sizes = known.get(node);
        if (sizes == null) {
            sizes = IntStream.range(0, Algebra.width(node))
                    .map(i -> fieldOf(node, i))
                    .toArray();
            known.put(node, sizes);
        }
        return sizes;
    }

    private int fieldOf(RelNode node, int field) {
        if (node instanceof Project project) {
            return of(project.getProjects().get(field), project.getInput());
        } else if (node instanceof org.apache.calcite.rel.core.Join join) {
            int left = Algebra.width(join.getLeft());
            return field < left ? fieldsOf(join.getLeft())[field] : fieldsOf(join.getRight())[field - left];
        } else if (node instanceof Aggregate groups && field >= groups.getGroupCount()) {
            return 1;
        }
        return node.getInputs().stream()
                .mapToInt(input -> fieldsOf(input)[field])
                .max()
                .orElse(1);
    }
}
