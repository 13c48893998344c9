package io.millrace.orchestrator;

import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.home.WorkspaceInputAccess;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.push.DatasetSpec;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.format.LiveFile;
import io.millrace.workspaces.format.WorkspaceFolder;
import java.util.ArrayList;
import java.util.List;

/** What is wrong with a workspace's streams and push datasets. No source is read. */
public record LiveCheck(List<Listed> entities, List<String> problems, List<String> warnings) {
    /** @param reads its inputs */
    public record Listed(String name, String kind, List<String> reads) {}

    public static LiveCheck of(Home home, WorkspaceFolder folder) {
        LiveCheck check = new LiveCheck(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (LiveFile file : folder.live()) {
            try {
                if (folder.includes(file.name())) {
                    check.add(home, folder, file);
                }
            } catch (DefinitionException wrong) {
                check.problems().add(String.valueOf(wrong.getMessage()));
            }
        }
        return check;
    }

    private void add(Home home, WorkspaceFolder folder, LiveFile file) {
        if (file.sort() == LiveFile.Sort.PUSH) {
            DatasetSpec.read(file.fileName(), file.text())
                    .tables()
                    .keySet()
                    .forEach(table -> entities.add(new Listed(file.name() + "/" + table, "push", List.of())));
            return;
        }
        StreamPlan plan = WorkspaceInputAccess.of(home, folder).plan(file.text());
        plan.errors().forEach(error -> problems.add(error.describe(file.fileName())));
        plan.unchecked().forEach(error -> warnings.add(error.describe(file.fileName())));
        plan.outputs()
                .forEach((name, node) -> entities.add(
                        new Listed(file.name() + "/" + name, "streaming", List.copyOf(plan.inputsOf(node.name())))));
        if (plan.errors().isEmpty() && plan.unchecked().isEmpty()) {
            plan.nodes().keySet().stream()
                    .filter(name -> !plan.feedsAnOutput(name))
                    .forEach(name -> warnings.add(file.fileName() + ": '" + name + "' leads to no output."));
        }
    }
}
