package io.millrace.orchestrator.plan;

import io.millrace.compute.EngineChoice;
import io.millrace.workspaces.DefinitionException;
import io.millrace.workspaces.settings.Overrides;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to refresh, and how.
 *
 * @param path a workspace, or one dataflow in it
 * @param map entries that add to, and override, those of workspace.yaml
 * @param now the time that M and incremental policies see; null for the real one
 * @param full whether to reload everything, whatever is stored
 * @param partition the one incremental partition to reload; null to follow the policies
 * @param atOnce how many entities and partitions may run at the same time
 * @param trigger what the history says started it
 * @param allowExpiry whether most of an entity's history may expire at once
 * @param following the entities to start from; null for all that the path names
 */
public record RefreshRequest(
        Path path,
        Overrides overrides,
        Map<String, String> map,
        @Nullable Instant now,
        EngineChoice engine,
        boolean full,
        @Nullable String partition,
        int atOnce,
        String trigger,
        boolean allowExpiry,
        @Nullable FollowUp following) {
    public static final String ON_DEMAND = "OnDemand";
    public static final int MOST_AT_ONCE = 30;

    public RefreshRequest {
        if (atOnce < 1 || atOnce > MOST_AT_ONCE) {
            throw new DefinitionException("--parallel must be from 1 to " + MOST_AT_ONCE + ", not " + atOnce + ".");
        }
        if (full && partition != null) {
            throw new DefinitionException("--full reloads every partition, so it cannot go with --partition.");
        }
    }

    public RefreshRequest(
            Path path,
            Overrides overrides,
            Map<String, String> map,
            @Nullable Instant now,
            EngineChoice engine,
            boolean full,
            @Nullable String partition,
            int atOnce,
            String trigger) {
        this(path, overrides, map, now, engine, full, partition, atOnce, trigger, false, null);
    }
}
