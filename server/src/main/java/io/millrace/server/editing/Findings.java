package io.millrace.server.editing;

import io.millrace.orchestrator.Check;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.support.Failures;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.format.DataflowFile;
import io.millrace.workspaces.lineage.Workspace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a check of definitions finds, without reading a source.
 *
 * @param unsupported the connectors that Millrace lacks, by entity
 */
public record Findings(List<String> problems, List<String> warnings, Map<String, List<String>> unsupported) {
    public static Findings of(Home home, HostedWorkspace hosted) {
        return check(
                home,
                hosted::workspace,
                Stream.concat(hosted.problem().stream(), hosted.workspace().unreadable().stream())
                        .toList());
    }

    /** A draft that cannot be made is a finding too. */
    public static Findings of(Home home, HostedWorkspace hosted, Supplier<DataflowFile> draft) {
        return check(home, () -> DataflowEdits.with(hosted, draft.get()), List.of());
    }

    private static Findings check(Home home, Supplier<Workspace> workspace, List<String> known) {
        try {
            Check check = Check.of(home, workspace.get());
            Map<String, List<String>> unsupported = new LinkedHashMap<>();
            check.unsupported().forEach((entity, names) -> unsupported.put(entity.toString(), names));
            return new Findings(
                    Stream.concat(known.stream(), check.problems().stream()).toList(), check.warnings(), unsupported);
        } catch (DefinitionException unreadable) {
            return new Findings(List.of(Failures.describe(unreadable)), List.of(), Map.of());
        }
    }
}
