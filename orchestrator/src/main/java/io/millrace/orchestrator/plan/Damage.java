package io.millrace.orchestrator.plan;

import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.StorageAudit;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.workspaces.model.EntityName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The lost and damaged files of a stored entity, and what can be done about them. */
public final class Damage {
    private final StorageAudit audit;
    private final EntityName entity;
    private final Map<String, String> byFile;

    public Damage(StorageAudit audit, StoredEntity stored) {
        this.audit = audit;
        this.entity = stored.key();
        this.byFile = audit.damage(stored);
    }

    /** Empty if the entity has no data, or all of it is intact. */
    public static Optional<Damage> of(StorageAudit audit, Optional<StoredEntity> stored) {
        return stored.map(found -> new Damage(audit, found)).filter(damage -> !damage.byFile.isEmpty());
    }

    /** A sentence about the whole entity. */
    public String describe() {
        return sentence(byFile.values().stream()).orElseThrow();
    }

    /** A sentence about a partition; empty if that is intact. */
    public Optional<String> describe(Partition partition) {
        return sentence(partition.files().stream().flatMap(file -> Stream.ofNullable(byFile.get(file.key()))));
    }

    private static Optional<String> sentence(Stream<String> faults) {
        List<String> all = faults.toList();
        String others = all.size() > 1 ? ", with " + (all.size() - 1) + " more" : "";
        return all.stream().findFirst().map(first -> "Its stored data is damaged: " + first + others + ".");
    }

    /** How to get the rows back without the source. */
    public String remedy() {
        return audit.lastIntact(entity, byFile.keySet())
                .map(version -> "Restore the file from a backup, or roll " + entity.dataflow() + " back to run "
                        + version.run() + ", the newest in which " + entity.entity() + " is intact.")
                .orElse("No kept version of " + entity.entity() + " is intact, so restore the file from a backup.");
    }
}
