package io.millrace.orchestrator.plan;

import io.millrace.partitions.table.Manifest;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.workspaces.format.WorkspaceFolder;
import io.millrace.workspaces.model.EntityName;
import java.util.List;

/**
 * What a rollback or a full refresh will do to one entity, said before it is done.
 *
 * @param rows how many it has now
 */
public record Effect(String dataflow, String entity, Action action, long rows, String description) {
    public enum Action {
        /** It gets the data of an earlier version. */
        RESTORE,
        /** It is left as it is, although what it reads changes. */
        KEEP,
        /** Its stored history is dropped. */
        DISCARD
    }

    public Effect(EntityName key, Action action, long rows, String description) {
        this(key.dataflow(), key.entity(), action, rows, description);
    }

    /** The stored history that a full refresh of the selected dataflows discards. */
    public static List<Effect> ofFullRefresh(WorkspaceFolder folder, Manifest current) {
        return current.entities().values().stream()
                .filter(entity ->
                        folder.includes(entity.key().dataflow()) && entity.window() != null && entity.rows() > 0)
                .map(entity -> new Effect(
                        entity.key(),
                        Action.DISCARD,
                        entity.rows(),
                        "Its stored history of " + rows(entity.rows()) + ", from " + firstPartition(entity)
                                + " on, is discarded. Rows that its source no longer has are lost."))
                .toList();
    }

    private static String firstPartition(StoredEntity entity) {
        return entity.partitions().stream()
                .filter(partition -> partition.rows() > 0)
                .findFirst()
                .orElseThrow()
                .days()
                .label();
    }

    static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }

    public EntityName key() {
        return new EntityName(dataflow, entity);
    }

    public String sentence() {
        return dataflow + "/" + entity + ": " + description;
    }
}
