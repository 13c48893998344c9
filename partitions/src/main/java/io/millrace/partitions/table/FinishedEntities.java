package io.millrace.partitions.table;

import io.millrace.partitions.storage.Digest;
import io.millrace.workspaces.model.EntityName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The entities that runs have finished but not published, so that the next refresh can take them over. No reader sees
 * them. Each record is kept under its entity and its basis, which is a digest of what the run started from.
 */
public final class FinishedEntities {
    static final String FOLDER = "finished";

    private final WorkspaceStore store;
    private final Map<String, Set<String>> keysByEntity = new ConcurrentHashMap<>();

    /** Lists the records once. */
    public FinishedEntities(WorkspaceStore store) {
        this.store = store;
        store.storage().list(FOLDER).forEach(entry -> note(entry.key()));
    }

    private void note(String key) {
        keysByEntity
                .computeIfAbsent(key.substring(0, key.lastIndexOf('-') + 1), prefix -> ConcurrentHashMap.newKeySet())
                .add(key);
    }

    private static String prefixOf(EntityName name) {
        return FOLDER + "/" + Digest.of(List.of(name.dataflow(), name.entity())) + "-";
    }

    private static String keyOf(EntityName name, String basis) {
        return prefixOf(name) + basis + ".json";
    }

    private Set<String> keysOf(EntityName name) {
        return keysByEntity.getOrDefault(prefixOf(name), Set.of());
    }

    public Optional<StoredEntity> find(EntityName name, String basis) {
        return Optional.of(keyOf(name, basis))
                .filter(keysOf(name)::contains)
                .flatMap(key -> store.resumable(key, name));
    }

    public boolean hasAny(EntityName name) {
        return !keysOf(name).isEmpty();
    }

    /** From here on, the entity's files outlast the transaction. */
    public void record(Transaction transaction, StoredEntity entity, String basis) {
        note(keyOf(entity.key(), basis));
        transaction.keepUnpublished(keyOf(entity.key(), basis), entity);
    }

    public void forget(EntityName name) {
        keysOf(name).forEach(store.storage()::delete);
    }

    public void forgetIf(EntityName name, Predicate<StoredEntity> outdated) {
        keysOf(name).stream()
                .filter(key -> store.resumable(key, name).filter(outdated).isPresent())
                .forEach(store.storage()::delete);
    }
}
