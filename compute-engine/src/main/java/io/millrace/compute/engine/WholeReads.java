package io.millrace.compute.engine;

import io.millrace.compute.fold.CombinedFiles;
import io.millrace.compute.fold.CombinedGroups;
import io.millrace.compute.formula.Purity;
import io.millrace.mashup.plan.AddColumn;
import io.millrace.mashup.plan.AddIndex;
import io.millrace.mashup.plan.Append;
import io.millrace.mashup.plan.Buffer;
import io.millrace.mashup.plan.ConvertColumns;
import io.millrace.mashup.plan.Distinct;
import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.plan.Filter;
import io.millrace.mashup.plan.Group;
import io.millrace.mashup.plan.Join;
import io.millrace.mashup.plan.NestedJoin;
import io.millrace.mashup.plan.PromoteHeaders;
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.StopFolding;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.plan.UnaryTable;
import io.millrace.mashup.value.TableValue;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** The steps of an entity that will be read to their end. Working ahead on those evaluates nothing that M would have left alone. */
final class WholeReads {
    private static final Set<Class<?>> READ_ALL_INPUT = Set.of(
            AddColumn.class,
            AddIndex.class,
            Append.class,
            Buffer.class,
            CombinedGroups.class,
            ConvertColumns.class,
            Distinct.class,
            Expand.class,
            Filter.class,
            Group.class,
            Join.class,
            NestedJoin.class,
            PromoteHeaders.class,
            ReplaceValues.class,
            Reshape.class,
            Sort.class,
            StopFolding.class,
            TransformColumns.class);

    private final Set<TableValue> nodes = Collections.newSetFromMap(new IdentityHashMap<>());

    void add(TableValue node) {
        if (nodes.add(node)
                && (READ_ALL_INPUT.contains(node.getClass())
                        || (node instanceof Slice slice && slice.count() == Slice.ALL))) {
            node.inputs().forEach(this::add);
        }
    }

    boolean contains(TableValue node) {
        return nodes.contains(node);
    }

    /** Whether a node expands a table for each file of a folder, and that table is made from its file alone. */
    boolean hasSeparateFiles(TableValue node) {
        TableValue listing = node instanceof Expand expand && contains(node)
                ? CombinedFiles.listingOf(expand).orElse(null)
                : null;
        if (listing == null) {
            return false;
        }
        for (TableValue step = ((Expand) node).input(); !step.equals(listing); step = ((UnaryTable) step).input()) {
            if (!(step instanceof Reshape
                    || step instanceof Filter
                    || step instanceof Sort
                    || step instanceof Slice
                    || (step instanceof AddColumn added && Purity.isSelfContained(added.generator())))) {
                return false;
            }
        }
        return true;
    }
}
