package io.millrace.server.preview;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.orchestrator.plan.Policies;
import io.millrace.orchestrator.plan.Preparation;
import io.millrace.partitions.policy.Layout;
import io.millrace.partitions.policy.PartitionPlanner;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.server.editing.DataflowEdits;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.workspaces.format.DataflowFile;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that an entity would have today under settings that need not be saved. It reads no source.
 *
 * @param exported the policy of the dataflow's export, which holds wherever the settings are silent
 * @param problem why the policy cannot be used
 * @param warnings such as that it would discard stored rows
 */
public record PolicyPicture(
        @Nullable Exported exported,
        List<Part> partitions,
        @Nullable String problem,
        List<String> warnings) {
    /** @param action {@code keep}, {@code reload} (at each refresh) or {@code drop} */
    public record Part(String name, LocalDate start, LocalDate end, String action) {
        Part(Range range, String action) {
            this(range.label(), range.start(), range.end(), action);
        }
    }

    /** A policy as settings spell it. */
    public record Exported(
            String column,
            String store,
            String refresh,
            boolean completePeriodsOnly,
            @Nullable String detectChanges) {
        Exported(IncrementalSettings policy) {
            this(
                    policy.column(),
                    spell(policy.store()),
                    spell(policy.refresh()),
                    policy.completePeriodsOnly(),
                    policy.changeColumn());
        }

        private static String spell(IncrementalSettings.Span span) {
            return span.count() + " " + span.grain().name().toLowerCase(Locale.ROOT) + "s";
        }
    }

    public static PolicyPicture of(HostedWorkspace hosted, DataflowFile withSettings, String entityName, Instant now) {
        EntityName name = new EntityName(withSettings.name(), entityName);
        Entity entity = DataflowEdits.with(hosted, withSettings).entities().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.NOT_FOUND.because("There is no entity " + name + "."));
        LocalDate today = Preparation.today(entity, now);
        Optional<StoredEntity> stored = hosted.store().current().entity(name);
        Exported exported =
                withSettings.exportedPolicy(entityName).map(Exported::new).orElse(null);
        Optional<String> objection = Policies.objection(entity);
        if (objection.isPresent()) {
            return new PolicyPicture(exported, List.of(), objection.get(), List.of());
        }
        List<String> warnings = Stream.of(
                        Policies.warning(entity),
                        stored.flatMap(found -> Policies.loss(entity, found, today))
                                .map(loss -> loss + " Once this is saved, it takes a full refresh to go on."))
                .flatMap(Optional::stream)
                .toList();
        IncrementalSettings policy = entity.query().settings().incremental();
        return new PolicyPicture(exported, policy == null ? List.of() : parts(policy, stored, today), null, warnings);
    }

    private static List<Part> parts(IncrementalSettings policy, Optional<StoredEntity> stored, LocalDate today) {
        Optional<StoredEntity.Window> window = stored.map(StoredEntity::window);
        List<Range> held = window.isEmpty()
                ? List.of()
                : stored.orElseThrow().partitions().stream()
                        .map(Partition::days)
                        .filter(Range::isBounded)
                        .toList();
        Layout layout = PartitionPlanner.plan(
                Policies.of(policy),
                today,
                held,
                window.map(StoredEntity.Window::loadedOn).orElse(null));
        List<Part> parts = new ArrayList<>();
        held.stream()
                .filter(range -> range.intersection(layout.span()).isEmpty())
                .forEach(range -> parts.add(new Part(range, "drop")));
        layout.ranges()
                .forEach(range -> parts.add(new Part(
                        range, range.intersection(layout.refreshRange()).isPresent() ? "reload" : "keep")));
        return parts;
    }
}
