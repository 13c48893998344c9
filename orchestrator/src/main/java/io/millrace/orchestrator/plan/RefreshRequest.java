package io.millrace.orchestrator.plan;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What to refresh, and how.
 *
 * @param path a workspace, or one dataflow in it
 * @param trigger what the history says started it
 * @param following the entities to start from; null for all that the path names
 */
public record RefreshRequest(
        Path path,
        RunOptions options,
        String trigger,
        @Nullable FollowUp following) {
    public static final String ON_DEMAND = "OnDemand";

    public RefreshRequest(Path path, RunOptions options) {
        this(path, options, ON_DEMAND, null);
    }
}
