package io.millrace.server.queue;

import io.millrace.compute.EngineChoice;
import io.millrace.orchestrator.plan.FollowUp;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.workspaces.settings.ComputeMode;
import io.millrace.workspaces.settings.Cultures;
import io.millrace.workspaces.settings.Overrides;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one run does differently from the files' settings. It is stored as JSON while the run waits.
 *
 * @param rollbackTo the run whose data to publish again, instead of refreshing
 * @param mailOnFailure a user to tell if it fails
 * @param allowExpiry null in a run that an older Millrace queued
 */
public record RunOptions(
        boolean full,
        @Nullable String partition,
        Map<String, String> parameters,
        Map<String, String> map,
        @Nullable String culture,
        @Nullable ComputeMode computeMode,
        EngineChoice engine,
        @Nullable Instant now,
        int atOnce,
        @Nullable String rollbackTo,
        @Nullable String mailOnFailure,
        @Nullable Boolean allowExpiry) {
    public static final RunOptions USUAL = of(false, false, null, Map.of(), null);

    public static RunOptions of(
            boolean full,
            boolean allowExpiry,
            @Nullable String partition,
            Map<String, String> parameters,
            @Nullable String mailOnFailure) {
        return new RunOptions(
                full,
                partition,
                parameters,
                Map.of(),
                null,
                null,
                EngineChoice.AUTO,
                null,
                RefreshRequest.MOST_AT_ONCE,
                null,
                mailOnFailure,
                allowExpiry);
    }

    public static RunOptions of(RefreshRequest request) {
        Overrides overrides = request.overrides();
        return new RunOptions(
                request.full(),
                request.partition(),
                overrides.parameters(),
                request.map(),
                overrides.culture() == null ? null : overrides.culture().name(),
                overrides.computeMode(),
                request.engine(),
                request.now(),
                request.atOnce(),
                null,
                null,
                request.allowExpiry());
    }

    public static RunOptions rollback(String run) {
        return new RunOptions(
                false, null, Map.of(), Map.of(), null, null, EngineChoice.AUTO, null, 1, run, null, false);
    }

    /** The options of the runs that follow in the same chain. */
    RunOptions downstream() {
        return new RunOptions(
                full,
                null,
                parameters,
                map,
                culture,
                computeMode,
                engine,
                now,
                atOnce,
                null,
                mailOnFailure,
                allowExpiry);
    }

    Overrides overrides() {
        return new Overrides(parameters, culture == null ? null : Cultures.named(culture, "culture"), computeMode);
    }

    RefreshRequest request(Path folder, String trigger, @Nullable FollowUp following) {
        return new RefreshRequest(
                folder,
                overrides(),
                map,
                now,
                engine,
                full,
                partition,
                atOnce,
                trigger,
                Boolean.TRUE.equals(allowExpiry),
                following);
    }
}
