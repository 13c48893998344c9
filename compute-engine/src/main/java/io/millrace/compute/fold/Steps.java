package io.millrace.compute.fold;

import io.millrace.compute.sql.Unfoldable;
import io.millrace.connectors.database.DatabaseTable;
import io.millrace.mashup.parquet.ParquetTable;
import io.millrace.mashup.parquet.StoredTable;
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
import io.millrace.mashup.plan.ReplaceValues;
import io.millrace.mashup.plan.Reshape;
import io.millrace.mashup.plan.Slice;
import io.millrace.mashup.plan.Sort;
import io.millrace.mashup.plan.StopFolding;
import io.millrace.mashup.plan.TransformColumns;
import io.millrace.mashup.plan.UnaryTable;
import io.millrace.mashup.value.Origin;
import io.millrace.mashup.value.TableValue;
import java.util.Map;

/** Finds the translation of each kind of plan node. */
public final class Steps {
    private interface Translation {
        Relation apply(Steps steps, TableValue node, Origin call, Demand demand);
    }

    /** The functions that have no plan node of their own. */
    private static final Map<String, Translation> BY_ORIGIN = Map.ofEntries(
            Map.entry(
                    "Table.Pivot",
                    (s, node, call, demand) -> new PivotSteps(s.folder, s.bench).pivot(node, call, demand)),
            Map.entry(
                    "Table.Unpivot",
                    (s, node, call, demand) -> new PivotSteps(s.folder, s.bench).unpivot(node, call, demand)),
            Map.entry(
                    "Table.UnpivotOtherColumns",
                    (s, node, call, demand) -> new PivotSteps(s.folder, s.bench).unpivot(node, call, demand)),
            Map.entry(
                    "Table.FillDown",
                    (s, node, call, demand) -> new RepairSteps(s.folder, s.bench).fill(call, false, demand)),
            Map.entry(
                    "Table.FillUp",
                    (s, node, call, demand) -> new RepairSteps(s.folder, s.bench).fill(call, true, demand)),
            Map.entry(
                    "Table.RemoveRowsWithErrors",
                    (s, node, call, demand) -> new RepairSteps(s.folder, s.bench).byErrors(call, false, demand)),
            Map.entry(
                    "Table.SelectRowsWithErrors",
                    (s, node, call, demand) -> new RepairSteps(s.folder, s.bench).byErrors(call, true, demand)),
            Map.entry(
                    "Table.ReplaceErrorValues",
                    (s, node, call, demand) -> new RepairSteps(s.folder, s.bench).replaceErrors(call, demand)),
            Map.entry(
                    "Table.SplitColumn",
                    (s, node, call, demand) -> new ColumnSteps(s.folder, s.bench).split(node, call, demand)),
            Map.entry(
                    "Table.CombineColumns",
                    (s, node, call, demand) -> new ColumnSteps(s.folder, s.bench).combine(node, call, demand)),
            Map.entry(
                    "Table.AggregateTableColumn",
                    (s, node, call, demand) -> new ColumnSteps(s.folder, s.bench).aggregate(node, call, demand)),
            Map.entry(
                    "Table.ExpandRecordColumn",
                    (s, node, call, demand) -> new JsonLines(s.folder, s.bench).scan(node, call, demand)));

    private final PlanFolder folder;
    private final FoldContext bench;

    Steps(PlanFolder folder, FoldContext bench) {
        this.folder = folder;
        this.bench = bench;
    }

    Relation translate(TableValue node, Demand demand) {
        NestedColumns.requirePassage(node, demand);
        Origin call = node.origin();
        Translation translation = call == null ? null : BY_ORIGIN.get(call.function());
        if (call != null && translation != null) {
            // JSON Lines is a read of a file, which only DuckDB does.
            if (!call.function().equals("Table.ExpandRecordColumn")) {
                bench.sql.require(call.function());
            }
            return translation.apply(this, node, call, demand);
        } else if (node instanceof StoredTable stored) {
            return new StoredScan(bench).scan(stored, demand);
        } else if (node instanceof DatabaseTable table) {
            return new SourceScan(bench).scan(table, demand);
        } else if (node instanceof SharedTable || node instanceof Buffer) {
            return folder.held(((UnaryTable) node).input(), demand);
        } else if (node instanceof ParquetTable parquet) {
            return new FileScans(folder, bench).parquet(parquet, demand);
        } else if (FileScans.csvOf(node).isPresent()) {
            return new FileScans(folder, bench).csv(node, null, demand);
        }
        Relation relation = rowByRow(node, demand);
        bench.sql.require(node.getClass().getSimpleName());
        return relation;
    }

    private Relation rowByRow(TableValue node, Demand demand) {
        RowSteps rows = new RowSteps(folder, bench);
        if (node instanceof ConvertColumns convert) {
            boolean overCsv = FileScans.csvOf(convert.input()).isPresent();
            return rows.convert(
                    convert,
                    demand,
                    overCsv
                            ? new FileScans(folder, bench).csv(convert.input(), convert, demand)
                            : folder.input(convert.input(), demand));
        } else if (node instanceof Reshape reshape) {
            return rows.reshape(reshape, demand);
        } else if (node instanceof Filter filter) {
            return rows.filter(filter, demand);
        } else if (node instanceof AddColumn add) {
            return rows.addColumn(add, demand);
        } else if (node instanceof TransformColumns transform) {
            return rows.transform(transform, demand);
        } else if (node instanceof ReplaceValues replace) {
            return rows.replace(replace, demand);
        }
        return acrossRows(node, demand);
    }

    private Relation acrossRows(TableValue node, Demand demand) {
        if (node instanceof Expand expand) {
            return CombinedFiles.listingOf(expand).isPresent()
                    ? new CombinedFiles(folder, bench).expand(expand, demand)
                    : new MergeSteps(folder, bench).expand(expand, demand);
        } else if (node instanceof NestedJoin nested) {
            return new MergeSteps(folder, bench).unexpanded(nested, demand);
        } else if (node instanceof Join join) {
            return new MergeSteps(folder, bench).join(join, demand);
        } else if (node instanceof Group group) {
            return new GroupSteps(folder, bench).group(group, demand);
        } else if (node instanceof Distinct distinct) {
            return new GroupSteps(folder, bench).distinct(distinct, demand);
        } else if (node instanceof Sort sort) {
            return new OrderSteps(folder, bench).sort(sort, demand);
        } else if (node instanceof Slice slice) {
            return new OrderSteps(folder, bench).slice(slice, demand);
        } else if (node instanceof AddIndex index) {
            return new OrderSteps(folder, bench).addIndex(index, demand);
        } else if (node instanceof Append append) {
            return new OrderSteps(folder, bench).append(append, demand);
        } else if (node instanceof StopFolding) {
            throw Unfoldable.because("Table.StopFolding asks for that");
        }
        throw Unfoldable.because(
                node.inputs().isEmpty()
                        ? "only the mashup engine can make or read this table"
                        : "this kind of step has no SQL twin");
    }
}
