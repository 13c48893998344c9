package io.millrace.orchestrator.incremental;

import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.PlannedPartition.Change;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rules that say which days of a stored partition are loaded again. Use it within {@link Evaluator#run}. */
final class PartitionChanges {
    private static final String INPUT_CHANGED = "Its input changed.";
    private static final String IN_RANGE = "It is in the refresh range.";

    private final IncrementalSettings policy;
    private final StoredState state;
    private final InputReach inputs;
    private final @Nullable Provenance provenance;
    private final @Nullable String inputsDigest;
    private @Nullable Findings findings;

    /**
     * What a survey of the source showed.
     *
     * @param reach the days that a computed entity's inputs still have
     */
    record Findings(Survey source, ChangeDetector detector, Supplier<DaySet> reach) {}

    /** @param inputsDigest null unless the entity is computed and has no provenance */
    PartitionChanges(
            IncrementalSettings policy,
            StoredState state,
            InputReach inputs,
            @Nullable Provenance provenance,
            @Nullable String inputsDigest) {
        this.policy = policy;
        this.state = state;
        this.inputs = inputs;
        this.provenance = provenance;
        this.inputsDigest = inputsDigest;
    }

    /** Until this is called, the answers are the most that a survey could lead to. */
    void use(Findings found) {
        findings = found;
    }

    boolean detects() {
        return policy.changeColumn() != null && provenance == null;
    }

    boolean isComputed() {
        return inputsDigest != null;
    }

    boolean hasProvenance() {
        return provenance != null;
    }

    /** What a partition that is up to date records of its inputs. */
    @Nullable
    String inputsOf(Range range) {
        return provenance == null ? inputsDigest : provenance.digest(range);
    }

    /** Whether the answer for a partition depends on a survey of its days. */
    boolean needsSurvey(Partition partition) {
        DaySet recent = state.recent().within(partition.days());
        return provenance == null
                && (isOutdated(partition)
                        || (detects() && (policy.detectInHistory() || !recent.isEmpty()))
                        || !mayBePurged(partition, recent).isEmpty());
    }

    List<Change> of(Partition partition, DaySet days, boolean keyed) {
        DaySet recent = days.within(state.recent());
        DaySet older = days.minus(recent);
        List<Change> changes = new ArrayList<>();
        if (!recent.isEmpty()) {
            inRefreshRange(partition, older.isEmpty())
                    .ifPresent(reason ->
                            changes.addAll(reload(partition, recent, mayBePurged(partition, recent), keyed, reason)));
        }
        if (!older.isEmpty()) {
            changes.addAll(inHistory(partition, older, keyed));
        }
        return changes;
    }

    private boolean isOutdated(Partition partition) {
        return policy.detectInHistory()
                && !Objects.equals(inputsOf(partition.days()), partition.inputs())
                && inputsOf(partition.days()) != null;
    }

    private Optional<String> inRefreshRange(Partition partition, boolean whole) {
        if (state.redefined()) {
            return Optional.of("It is in the refresh range, and the definition or Millrace's version changed.");
        }
        if (provenance != null && state.sourcesHold()) {
            return provenance.anythingChanged(partition) ? Optional.of(INPUT_CHANGED) : Optional.empty();
        }
        if (isOutdated(partition)) {
            return Optional.of(INPUT_CHANGED);
        }
        return findings != null && detects() && whole
                ? findings.detector().inRefreshRange(partition)
                : Optional.of(IN_RANGE);
    }

    private List<Change> inHistory(Partition partition, DaySet days, boolean keyed) {
        if (provenance != null && provenance.inputRowsChanged(partition)) {
            return List.of(new Change(days.within(provenance.reach()), false, INPUT_CHANGED));
        }
        List<Change> changes = new ArrayList<>();
        if (isOutdated(partition)) {
            DaySet covered = days.within(inputs.withinWindows());
            String reason = state.redefined() ? "Its definition changed." : INPUT_CHANGED;
            boolean empty = findings != null
                    && partition.rows() == 0
                    && findings.source().rows(days) == 0;
            changes.addAll(empty ? List.of() : reload(partition, covered, covered, keyed, reason));
        }
        if (detects() && policy.detectInHistory()) {
            changes.addAll(
                    findings == null
                            ? List.of(new Change(days, false, IN_RANGE))
                            : findings.detector().inHistory(partition, days, keyed));
        }
        return changes;
    }

    /**
     * The recent days that the source need not have any more: those that were history before the clock went back or the
     * range grew, and after missed runs those up to the first that the source has.
     */
    private DaySet mayBePurged(Partition partition, DaySet recent) {
        if (partition.rows() == 0) {
            return DaySet.NONE;
        }
        if (partition.closed()) {
            return recent;
        }
        DaySet missed = recent.within(state.missed());
        return Optional.ofNullable(findings)
                .flatMap(found -> found.source().firstDay())
                .filter(first -> first.isBefore(Range.NO_DATE))
                .map(first -> missed.minus(DaySet.from(first.plusDays(1))))
                .orElse(missed);
    }

    /** @param doubtful the days of which rows may be missing only because they were purged */
    private List<Change> reload(Partition partition, DaySet days, DaySet doubtful, boolean keyed, String reason) {
        if (provenance != null) {
            return List.of(new Change(days.minus(doubtful.minus(provenance.reach())), false, reason));
        }
        if (findings == null || doubtful.isEmpty()) {
            return List.of(new Change(days, false, reason));
        }
        DaySet unreached = doubtful.minus(findings.reach().get());
        List<Change> changes = new ArrayList<>(List.of(new Change(days.minus(unreached), false, reason)));
        if (!unreached.isEmpty()) {
            changes.addAll(findings.detector().sparingPurged(partition, unreached, keyed, reason));
        }
        return changes;
    }
}
