package io.millrace.orchestrator.incremental;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.TableValue;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.WorkspaceStore;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an incremental entity has stored, less its damaged partitions. Use it within {@link Evaluator#run}. */
final class HeldRows {
    private final WorkspaceStore store;
    private final RowOperations operations;
    private final StoredEntity intact;
    private final String column;
    private final @Nullable String changeColumn;
    private final Map<Range, Survey> surveys = new HashMap<>();

    HeldRows(WorkspaceStore store, RowOperations operations, StoredEntity intact, IncrementalSettings policy) {
        this.store = store;
        this.operations = operations;
        this.intact = intact;
        this.column = policy.column();
        this.changeColumn = columns().contains(policy.changeColumn()) ? policy.changeColumn() : null;
    }

    List<String> columns() {
        return intact.columns().stream().map(StoredColumn::name).collect(Collectors.toCollection(ArrayList::new));
    }

    boolean hasChangeColumn() {
        return changeColumn != null;
    }

    /** The rows of some days; empty if there can be none. Only their partitions' files are opened. */
    Optional<TableValue> on(DaySet days) {
        List<Partition> wanted = intact.partitions().stream()
                .filter(partition -> partition.rows() > 0 && days.overlaps(partition.days()))
                .toList();
        return wanted.isEmpty()
                ? Optional.empty()
                : Optional.of(operations.within(store.table(intact.withPartitions(wanted)), days));
    }

    Survey survey(Partition partition) {
        return surveys.computeIfAbsent(
                partition.days(),
                range -> on(DaySet.of(range))
                        .map(rows -> Survey.of(operations, rows, column, changeColumn, true))
                        .orElse(Survey.EMPTY));
    }
}
