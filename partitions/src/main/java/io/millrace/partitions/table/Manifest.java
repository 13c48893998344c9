package io.millrace.partitions.table;

import io.millrace.workspaces.model.EntityName;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One published state of a workspace.
 *
 * @param version counts from 1; 0 is the empty state before any publish
 * @param run the run that published it
 * @param changed the entities whose data this publish changed or removed
 */
public record Manifest(
        long version,
        String run,
        Instant publishedAt,
        List<EntityName> changed,
        Map<EntityName, StoredEntity> entities) {
    public static final Manifest EMPTY = new Manifest(0, "", Instant.EPOCH, List.of(), Map.of());

    public Optional<StoredEntity> entity(EntityName key) {
        return Optional.ofNullable(entities.get(key));
    }

    /** This state with each dataflow that has an id under its present name. */
    Manifest withDataflowNames(Map<String, String> namesById) {
        Map<String, String> moved = new HashMap<>();
        for (StoredEntity entity : entities.values()) {
            String name = entity.dataflowId() == null ? null : namesById.get(entity.dataflowId());
            if (name != null && !name.equals(entity.key().dataflow())) {
                moved.put(entity.key().dataflow(), name);
            }
        }
        if (moved.isEmpty()) {
            return this;
        }
        UnaryOperator<EntityName> rename =
                key -> new EntityName(moved.getOrDefault(key.dataflow(), key.dataflow()), key.entity());
        Map<EntityName, StoredEntity> renamed = new LinkedHashMap<>();
        for (StoredEntity entity : entities.values()) {
            EntityName key = rename.apply(entity.key());
            if (moved.containsKey(entity.key().dataflow()) || !renamed.containsKey(key)) {
                renamed.put(key, entity.renamed(rename));
            }
        }
        return new Manifest(
                version, run, publishedAt, changed.stream().map(rename).toList(), renamed);
    }
}
