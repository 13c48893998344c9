package io.millrace.compute.fold;

import io.millrace.mashup.plan.Expand;
import io.millrace.mashup.value.Origin;
import io.millrace.mashup.value.TableValue;
import java.util.List;
import java.util.Set;

/** Chooses how to translate an expansion, by what made the nested column. */
public final class ExpandRules implements FoldRule.Family {
    @Override
    public List<FoldRule> rules() {
        return List.of(
                FoldRule.ofNode(Expand.class, ExpandRules::tables)
                        .tracing("Folder.Files", "Folder.Contents", "SharePoint.Files"),
                FoldRule.ofCall("Table.ExpandRecordColumn", ExpandRules::records)
                        .tracing("Table.FromColumns", "Lines.FromBinary")
                        .reading(),
                FoldRule.ofNode(
                                CombinedGroups.class,
                                GroupExpansion::new,
                                (steps, node, demand) ->
                                        steps.expand(node.expansion(), GroupExpansion.Taken.ROWS, demand))
                        .reading(),
                FoldRule.ofCall("Table.ExpandListColumn", NestedSteps::new, NestedSteps::lists),
                new FoldRule(
                        "",
                        node -> JsonScans.arrayOf(node).isPresent(),
                        (folder, context, node, demand) -> new JsonScans(folder, context).table(node, demand),
                        Set.of("Table.FromList", "Table.FromRecords", "Splitter.SplitByNothing"),
                        true),
                FoldRule.ofNode(
                                GroupRows.class,
                                (folder, context, node, demand) -> node.translate(folder, context, demand))
                        .tracing("List.Buffer")
                        .reading());
    }

    private static Relation tables(PlanFolder folder, FoldContext context, Expand node, Demand demand) {
        if (GroupPlan.isMadeByGroup(node.input(), node.position())) {
            return new GroupExpansion(folder, context)
                    .expand(Expansion.of(node), GroupExpansion.Taken.ROWS_OR_NULLS, demand);
        }
        return CombinedFiles.listingOf(node).isPresent()
                ? new CombinedFiles(folder, context).expand(node, demand)
                : new MergeSteps(folder, context).expand(node, demand);
    }

    private static Relation records(
            PlanFolder folder, FoldContext context, TableValue node, Origin call, Demand demand) {
        Expansion step = Expansion.of(call);
        if (GroupPlan.isMadeByGroup(step.input(), step.position())) {
            return new GroupExpansion(folder, context).expand(step, GroupExpansion.Taken.RECORD, demand);
        }
        return NestedSteps.canHold(step.input(), step.position())
                ? new NestedSteps(folder, context).records(step, demand)
                : new JsonLines(folder, context).scan(node, call, demand);
    }
}
