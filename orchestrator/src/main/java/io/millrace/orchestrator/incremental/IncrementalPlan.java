package io.millrace.orchestrator.incremental;

import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.value.TableValue;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.evaluate.Fingerprints;
import io.millrace.orchestrator.plan.Policies;
import io.millrace.orchestrator.plan.RefreshPlan;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.partitions.DataFile;
import io.millrace.partitions.Fingerprint;
import io.millrace.partitions.Layout;
import io.millrace.partitions.Partition;
import io.millrace.partitions.PartitionPlanner;
import io.millrace.partitions.PlannedPartition;
import io.millrace.partitions.Policy;
import io.millrace.partitions.Range;
import io.millrace.partitions.StoredEntity;
import io.millrace.workspaces.Entity;
import io.millrace.workspaces.Incremental;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides what an incremental entity's refresh does to each partition, and why. */
public final class IncrementalPlan {
    public static final String EXPIRED = "It has left the store window.";

    private final Evaluator evaluator;
    private final Entity entity;
    private final Incremental written;
    private final Policy policy;
    private final @Nullable String onlyPartition;
    private final boolean firstLoad;
    private final @Nullable StoredEntity prior;
    private final Layout layout;
    private final RangeSource source;
    private final boolean redefined;
    private final boolean sourcesHold;
    private final boolean unchanged;
    private List<Partition> stored;
    private @Nullable Survey survey;
    private @Nullable Provenance provenance;

    public IncrementalPlan(Evaluator evaluator, Entity entity, RefreshRequest request) {
        this.evaluator = evaluator;
        this.entity = entity;
        this.written = Objects.requireNonNull(entity.query().settings().incremental());
        this.policy = Policies.of(written);
        String definition = evaluator.fingerprints().definition(entity);
        Optional<StoredEntity> published =
                evaluator.data().published(entity.name()).filter(found -> found.window() != null);
        this.firstLoad = published.isEmpty();
        this.prior = published
                .filter(found -> found.window() != null
                        && found.window().policy().column().equals(policy.column()))
                .or(() -> firstLoad ? resumable(definition) : Optional.empty())
                .filter(found -> !request.full())
                .orElse(null);
        this.stored = prior == null ? List.of() : prior.partitions();
        String wanted = request.partition();
        this.onlyPartition =
                wanted != null && !firstLoad && stored.stream().anyMatch(each -> each.isNamed(wanted)) ? wanted : null;
        StoredEntity.Window window = prior == null ? null : prior.window();
        List<Range> ranges = stored.stream().map(Partition::days).toList();
        Layout rolled = PartitionPlanner.plan(
                policy, evaluator.today(entity), ranges, window == null ? null : window.loadedOn());
        this.layout = onlyPartition == null ? rolled : new Layout(ranges, rolled.refreshRange());
        // With no rows to go by, the stored type of an untyped column was only a guess.
        this.source = new RangeSource(
                evaluator, entity, written, prior == null || prior.rows() == 0 ? List.of() : prior.columns());
        this.redefined = prior != null && !prior.fingerprint().definition().equals(definition);
        this.sourcesHold = !firstLoad
                && prior != null
                && Fingerprints.sourceChange(prior.fingerprint()).isEmpty();
        this.unchanged = sourcesHold
                && prior != null
                && window != null
                && window.policy().equals(policy)
                && evaluator
                        .fingerprints()
                        .changeSince(entity, prior.fingerprint())
                        .isEmpty();
    }

    private Optional<StoredEntity> resumable(String definition) {
        return evaluator
                .store()
                .unfinished(RefreshPlan.key(entity.name()))
                .filter(found -> found.fingerprint().definition().equals(definition));
    }

    /** The plan as far as it can be told with no look at the source or the inputs. */
    public List<PlannedPartition> assume(String inputChange) {
        return PlannedPartition.of(
                layout,
                stored,
                (partition, range) -> isRecent(range) && onlyPartition == null
                        ? Optional.of(inputChange)
                        : staleness(partition, range));
    }

    /** The plan, if no partition needs the source or could be stale. */
    public Optional<List<PlannedPartition>> withoutSource() {
        return Optional.of(current())
                .filter(plan -> unchanged && loads(plan).isEmpty() && prior != null)
                .filter(plan -> stored.stream().allMatch(partition -> partition.inputs() == null)
                        || plan.stream().allMatch(each -> each.kept().isPresent()));
    }

    /**
     * Looks for changes, and readies the source for the loads. Call it within {@link Evaluator#run}.
     *
     * @param toLoad false for a dry run
     */
    public List<PlannedPartition> decide(boolean toLoad, Consumer<String> warn) {
        provenance = Provenance.of(evaluator, entity, policy.column(), () -> source.evaluate(layout.span()))
                .orElse(null);
        boolean detects = written.changeColumn() != null && provenance == null;
        if (detects && (toLoad || prior != null)) {
            List<Range> surveyed = toSurvey();
            source.copyUnlessSeekable(surveyed);
            survey = surveyOf(source.spanning(surveyed), warn);
            if (redefined) {
                rebookmark(survey);
            }
        }
        List<PlannedPartition> plan = current();
        if (toLoad && !loads(plan).isEmpty()) {
            source.copyUnlessSeekable(loads(plan));
            if (!detects) {
                source.undated().ifPresent(rows -> surveyOf(rows, warn));
            }
        }
        return plan;
    }

    private Survey surveyOf(TableValue rows, Consumer<String> warn) {
        Survey found = Survey.of(evaluator, entity, written, rows, source.copy().isPresent());
        if (found.undated() > 0) {
            warn.accept(found.undated() + (found.undated() == 1 ? " row has" : " rows have") + " no value in '"
                    + policy.column() + "', and rows without one are in no partition.");
        }
        return found;
    }

    /** Every range that may be loaded, as a copy must hold them all. */
    private List<Range> toSurvey() {
        List<PlannedPartition> plan = current();
        boolean everywhere = written.detectInHistory() && onlyPartition == null && !unchanged;
        List<Range> ranges = plan.stream()
                .filter(each -> everywhere || !each.loads().isEmpty())
                .map(PlannedPartition::range)
                .toList();
        return ranges.isEmpty() ? List.of(layout.refreshRange()) : ranges;
    }

    /** The stored bookmarks may be of another column, or of none, so they are taken again from the stored rows. */
    private void rebookmark(Survey ofSource) {
        StoredEntity before = Objects.requireNonNull(prior);
        boolean storesColumn =
                before.columns().stream().anyMatch(column -> column.name().equals(written.changeColumn()));
        Survey held = storesColumn
                ? Survey.of(evaluator, entity, written, evaluator.store().table(before), true)
                : ofSource;
        stored = stored.stream()
                .map(each -> new Partition(
                        each.range(), each.rows(), each.files(), held.latest(each.days()), null, null, false))
                .toList();
    }

    private List<PlannedPartition> current() {
        return PlannedPartition.of(layout, stored, this::staleness);
    }

    private static List<Range> loads(List<PlannedPartition> plan) {
        return plan.stream().flatMap(each -> each.loads().stream()).toList();
    }

    private boolean isRecent(Range range) {
        return range.intersection(layout.refreshRange()).isPresent();
    }

    private Optional<String> staleness(Partition partition, Range range) {
        if (onlyPartition != null) {
            return because(partition.isNamed(onlyPartition), "--partition named it.");
        }
        if (unchanged) {
            return Optional.empty();
        }
        if (!isRecent(range)) {
            if (provenance != null) {
                return because(provenance.inputRowsChanged(partition), "Its input changed.");
            }
            return because(
                    survey != null
                            && written.detectInHistory()
                            && Survey.isPast(survey.latest(range), partition.bookmark()),
                    "The latest " + written.changeColumn() + " rose.");
        }
        if (redefined) {
            return Optional.of("It is in the refresh range, and the definition changed.");
        }
        if (provenance != null && sourcesHold) {
            return because(provenance.anythingChanged(partition), "Its input changed.");
        }
        if (survey == null || !range.equals(partition.range())) {
            return Optional.of("It is in the refresh range.");
        }
        if (!Objects.equals(survey.latest(range), partition.bookmark())) {
            return Optional.of("The latest " + written.changeColumn() + " changed.");
        }
        return because(
                survey.rows(range) != partition.rows(),
                "Its row count changed from " + partition.rows() + " to " + survey.rows(range) + ".");
    }

    private static Optional<String> because(boolean stale, String reason) {
        return stale ? Optional.of(reason) : Optional.empty();
    }

    /** What is done to a partition and why, in a sentence or two. */
    public String describe(PlannedPartition planned) {
        long fromStored = planned.pieces().size() - planned.loads().size();
        if (planned.kept().isEmpty()) {
            String merged = fromStored == 1
                    ? "It takes rows from a stored partition."
                    : "It merges " + fromStored + " stored partitions.";
            return (planned.reason() + " " + (fromStored == 0 ? "" : merged)).strip();
        }
        if (firstLoad) {
            return "An earlier run loaded it before that failed.";
        }
        if (onlyPartition != null) {
            return "--partition named another.";
        }
        if (unchanged) {
            return Fingerprints.UNCHANGED;
        }
        if (provenance != null) {
            return "Its input is unchanged.";
        }
        return survey != null && (written.detectInHistory() || isRecent(planned.range()))
                ? "No change was detected."
                : "It is outside the refresh range.";
    }

    /** The stored partitions that have left the store window. */
    public List<Partition> expired() {
        return stored.stream()
                .filter(partition ->
                        partition.days().intersection(layout.span()).isEmpty())
                .toList();
    }

    /** A partition that has been made as planned. */
    public Partition made(PlannedPartition planned, long rows, DataFile file) {
        String bookmark = null;
        for (PlannedPartition.Piece piece : planned.pieces()) {
            String latest = piece.stored() != null
                    ? piece.stored().bookmark()
                    : survey == null ? null : survey.latest(piece.range());
            bookmark = Survey.isPast(latest, bookmark) ? latest : bookmark;
        }
        return new Partition(
                planned.range(),
                rows,
                List.of(file),
                bookmark,
                provenance == null ? null : provenance.digest(planned.range()),
                null,
                false);
    }

    /** What the manifest will say of the entity, given what it would say if it had been loaded afresh today. */
    public StoredEntity settle(StoredEntity fresh, boolean finished) {
        StoredEntity.Window window = new StoredEntity.Window(policy, evaluator.today(entity));
        Fingerprint fingerprint = fresh.fingerprint();
        if (prior != null && (onlyPartition != null || !finished)) {
            // The other partitions are as old as they were.
            window = prior.window();
            fingerprint = prior.fingerprint();
        } else if (prior != null && sourcesHold) {
            // This run may have had no need to look at the sources that the kept partitions came from.
            Set<String> seen = new TreeSet<>(prior.fingerprint().observations());
            seen.addAll(fingerprint.observations());
            fingerprint = new Fingerprint(
                    fingerprint.definition(), fingerprint.version(), fingerprint.inputs(), List.copyOf(seen));
        }
        return fresh.with(fingerprint, window);
    }

    public RangeSource source() {
        return source;
    }

    /** Whether the entity has no published partitions, so that a failure can be resumed. */
    public boolean isFirstLoad() {
        return firstLoad;
    }

    public List<StoredColumn> storedColumns() {
        return prior == null ? List.of() : prior.columns();
    }
}
