package io.millrace.server.streams;

import io.millrace.server.registry.HostedWorkspace;
import io.millrace.streaming.push.DatasetSpec;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.format.LiveFile;
import java.util.List;
import java.util.stream.Stream;

/** A push dataset as Power BI lists it. */
public record PushedDataset(
        String id,
        String name,
        String defaultMode,
        String defaultRetentionPolicy,
        String configuredBy,
        boolean addRowsAPIEnabled,
        boolean isRefreshable) {
    public static PushedDataset of(HostedWorkspace hosted, LiveFile file) {
        DatasetSpec spec = DatasetSpec.read(file.fileName(), file.text());
        return new PushedDataset(
                StreamRegistry.idOf(hosted, file),
                spec.written().path("name").asString(file.name()),
                spec.mode(),
                spec.fifo() ? "BasicFIFO" : "None",
                "",
                true,
                false);
    }

    /** Those whose files can be read. The others are for {@code check} to report. */
    public static List<PushedDataset> all(HostedWorkspace hosted) {
        return StreamRegistry.files(hosted, LiveFile.Sort.PUSH).stream()
                .flatMap(file -> {
                    try {
                        return Stream.of(of(hosted, file));
                    } catch (DefinitionException wrong) {
                        return Stream.empty();
                    }
                })
                .toList();
    }
}
