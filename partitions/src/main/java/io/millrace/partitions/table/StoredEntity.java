package io.millrace.partitions.table;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.partitions.policy.Policy;
import io.millrace.workspaces.model.EntityName;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entity as a manifest lists it.
 *
 * @param dataflowId by which the data follows a dataflow that is renamed
 * @param run the run that wrote this entry
 * @param reads the entities of the same workspace that it was made from
 * @param partitions oldest first
 * @param window null unless the entity has an incremental policy of its own
 */
public record StoredEntity(
        EntityName key,
        @Nullable String dataflowId,
        String run,
        List<EntityName> reads,
        List<StoredColumn> columns,
        List<Partition> partitions,
        Fingerprint fingerprint,
        @Nullable Window window,
        Traits traits)
        implements PublishedTable {
    public StoredEntity(
            EntityName key,
            @Nullable String dataflowId,
            String run,
            List<EntityName> reads,
            List<StoredColumn> columns,
            List<Partition> partitions,
            Fingerprint fingerprint,
            @Nullable Window window) {
        this(key, dataflowId, run, reads, columns, partitions, fingerprint, window, Traits.NONE);
    }

    /** The policy under which partitions were loaded, and the date, in the policy's time zone, on which they were. */
    public record Window(Policy policy, LocalDate loadedOn) {}

    @Override
    public StoredTable open(WorkspaceStore store) {
        return store.table(this);
    }

    public StoredEntity with(Fingerprint newFingerprint, @Nullable Window newWindow) {
        return new StoredEntity(key, dataflowId, run, reads, columns, partitions, newFingerprint, newWindow, traits);
    }

    public StoredEntity withPartitions(List<Partition> newPartitions) {
        return new StoredEntity(key, dataflowId, run, reads, columns, newPartitions, fingerprint, window, traits);
    }

    /**
     * This linked entity with another version of its source's data. Its fingerprint is cleared, so the next refresh
     * makes it again.
     */
    public StoredEntity showing(StoredEntity source) {
        return new StoredEntity(
                key,
                dataflowId,
                run,
                reads,
                source.columns,
                source.partitions,
                fingerprint.showing(source.fingerprint),
                window,
                traits);
    }

    /** The order of its rows. If that was not recorded, partitions have lost it. */
    @Override
    public StoredSort sort() {
        return Objects.requireNonNullElse(
                fingerprint.sort(), fingerprint.lacksSort() && isPartitioned() ? StoredSort.LOST : StoredSort.NONE);
    }

    public boolean isPartitioned() {
        return partitions.stream().anyMatch(each -> each.range() != null);
    }

    public StoredEntity withDataflowId(String id) {
        return new StoredEntity(key, id, run, reads, columns, partitions, fingerprint, window, traits);
    }

    StoredEntity renamed(UnaryOperator<EntityName> rename) {
        return new StoredEntity(
                rename.apply(key),
                dataflowId,
                run,
                reads.stream().map(rename).toList(),
                columns,
                partitions,
                fingerprint,
                window,
                traits);
    }

    public StoredEntity withTraits(Traits newTraits) {
        return new StoredEntity(key, dataflowId, run, reads, columns, partitions, fingerprint, window, newTraits);
    }

    @Override
    public List<String> primaryKey() {
        List<String> names = columns.stream().map(StoredColumn::name).toList();
        return Stream.of(traits.declaredKey(), traits.ownKey())
                .filter(known -> !known.isEmpty() && names.containsAll(known))
                .findFirst()
                .orElseGet(PublishedTable.super::primaryKey);
    }
}
