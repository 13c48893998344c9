package io.millrace.server.queue;

import io.millrace.history.Run;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.plan.FollowUp;
import io.millrace.partitions.EntityKey;
import io.millrace.partitions.Manifest;
import io.millrace.server.hosting.HostedWorkspace;
import io.millrace.workspaces.Entity;
import io.millrace.workspaces.EntityName;
import io.millrace.workspaces.Link;
import io.millrace.workspaces.Triggers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;

/** Finds the entities of other workspaces that follow what a run published, by {@code refreshWithUpstream: anyWorkspace}. */
final class Followers {
    private Followers() {}

    static List<QueuedRun> of(QueuedRun order, HostedWorkspace source, List<HostedWorkspace> all, Home home) {
        List<QueuedRun> orders = new ArrayList<>();
        Supplier<List<EntityKey>> changed = SingletonSupplier.of(() ->
                source.store().publishedBy(order.id()).map(Manifest::changed).orElse(List.of()))::obtain;
        for (HostedWorkspace other : all) {
            Map<String, List<EntityName>> byDataflow = new LinkedHashMap<>();
            Set<String> causes = new LinkedHashSet<>();
            for (Entity entity : other.workspace().entities()) {
                if (entity.dataflow().triggers().upstreamOf(entity.query().name()) != Triggers.Upstream.ANY_WORKSPACE
                        || entity.outsideLinks().isEmpty()
                        || order.passed().contains(other.key() + "/" + entity.name())
                        || !home.permit(other.key()).mayRead(source.key())) {
                    continue;
                }
                Optional<EntityKey> cause = changed.get().stream()
                        .filter(key -> entity.outsideLinks().stream().anyMatch(link -> means(link, source, key)))
                        .findFirst();
                cause.ifPresent(key -> {
                    causes.add(source.name() + "/" + key.dataflow());
                    byDataflow
                            .computeIfAbsent(entity.dataflow().name(), name -> new ArrayList<>())
                            .add(entity.name());
                });
            }
            for (List<String> chain : chains(other, byDataflow.keySet())) {
                List<EntityName> entities = chain.stream()
                        .flatMap(name -> byDataflow.getOrDefault(name, List.of()).stream())
                        .toList();
                List<String> way = new ArrayList<>(order.passed());
                entities.forEach(entity -> way.add(other.key() + "/" + entity));
                orders.add(QueuedRun.of(
                                other,
                                chain.size() == 1 ? chain.get(0) : null,
                                Run.upstream(String.join(", ", causes)),
                                RunOptions.USUAL,
                                home.clock())
                        .following(new FollowUp(chain.get(0), entities, true), way));
            }
        }
        return orders;
    }

    /** Dataflows whose chains meet run as one, so that the meeting point runs once. The others fail by themselves. */
    private static List<List<String>> chains(HostedWorkspace hosted, Set<String> dataflows) {
        List<List<String>> chains = new ArrayList<>();
        for (String dataflow : dataflows) {
            Set<String> writes = Footprint.of(hosted.workspace(), dataflow).writes();
            List<List<String>> met = chains.stream()
                    .filter(chain -> chain.stream()
                            .anyMatch(other -> !Collections.disjoint(
                                    writes,
                                    Footprint.of(hosted.workspace(), other).writes())))
                    .toList();
            chains.removeAll(met);
            chains.add(Stream.concat(met.stream().flatMap(List::stream), Stream.of(dataflow))
                    .toList());
        }
        return chains;
    }

    private static boolean means(Link link, HostedWorkspace source, EntityKey entity) {
        String workspaceId = source.folder().settings().id();
        boolean byId = source.folder()
                .file(entity.dataflow())
                .filter(file -> link.dataflow().equalsIgnoreCase(file.id()))
                .isPresent();
        boolean named = source.name().equals(link.workspace())
                || (workspaceId != null && workspaceId.equalsIgnoreCase(link.workspace()));
        return (byId ? named || workspaceId == null : named && link.dataflow().equals(entity.dataflow()))
                && (link.entity() == null || link.entity().equals(entity.entity()));
    }
}
