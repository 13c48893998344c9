package io.millrace.server.reading;

import io.millrace.compute.engine.ComputeEngine;
import io.millrace.history.Run;
import io.millrace.mashup.value.Evaluation;
import io.millrace.orchestrator.support.Failures;
import io.millrace.partitions.table.Manifest;
import io.millrace.server.cluster.Repeater;
import io.millrace.server.queue.QueuedRun;
import io.millrace.server.queue.RunListener;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.server.registry.WorkspaceRegistry;
import io.millrace.workspaces.model.Dataflow;
import io.millrace.workspaces.settings.ComputeMode;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the newest data of each dataflow whose compute engine is {@code on} ready for readers. */
public final class WarmCache implements RunListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WarmCache.class);

    private record State(HostedWorkspace definitions, long version) {}

    private final ComputeEngine engine;
    private final Map<String, State> warmed = new HashMap<>();
    private final Repeater repeater;

    public WarmCache(WorkspaceRegistry registry, ComputeEngine engine) {

        this.engine = engine;
        this.repeater = new Repeater(
                "cache", Duration.ofSeconds(5), () -> registry.lastSeen().forEach(this::warm));
    }

    @Override
    public void ended(QueuedRun order, Run run) {
        repeater.nudge();
    }

    private void warm(HostedWorkspace hosted) {
        Set<String> wanted = hosted.workspace().dataflows().stream()
                .filter(dataflow -> dataflow.computeMode() == ComputeMode.ON)
                .map(Dataflow::name)
                .collect(Collectors.toSet());
        if (wanted.isEmpty()) {
            return;
        }
        try {
            Manifest current = hosted.store().current();
            State state = new State(hosted, current.version());
            if (!state.equals(warmed.put(hosted.key(), state))) {
                current.entities().values().stream()
                        .filter(entity -> wanted.contains(entity.key().dataflow()))
                        .forEach(entity -> Evaluation.run(() -> {
                            engine.keepWarm(hosted.store().table(entity));
                            return entity;
                        }));
            }
        } catch (RuntimeException e) {
            // Readers are told of the same trouble, and nothing else depends on the cache.
            LOG.debug("The cache of {} was not filled. {}", hosted.name(), Failures.describe(e));
        }
    }

    @Override
    public void close() {
        repeater.close();
    }
}
