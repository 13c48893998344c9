package io.millrace.orchestrator.incremental;

import io.millrace.mashup.error.Remedy;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.plan.Memo;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.TableValue;
import io.millrace.orchestrator.datatests.KeyBreach;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.evaluate.Fingerprints;
import io.millrace.orchestrator.plan.Damage;
import io.millrace.orchestrator.plan.ImportedHistory;
import io.millrace.orchestrator.plan.Policies;
import io.millrace.orchestrator.support.Background;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.Layout;
import io.millrace.partitions.policy.PartitionPlanner;
import io.millrace.partitions.policy.Policy;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.table.Fingerprint;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.PlannedPartition;
import io.millrace.partitions.table.PlannedPartition.Change;
import io.millrace.partitions.table.PublishedTable;
import io.millrace.partitions.table.StorageAudit;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what an incremental entity's refresh does to each partition, and why. */
public final class IncrementalPlan {
    /** A pause as long as a holiday is no reason to doubt the clock. */
    private static final int ROUTINE_DAYS = 14;

    private final Evaluator evaluator;
    private final Entity entity;
    private final IncrementalSettings written;
    private final Policy policy;
    private final RangeUse use;
    private final RowOperations operations;
    private final KeptImport imported;
    private final StoredState state;
    private final @Nullable String onlyPartition;
    private final CompletableFuture<Optional<Damage>> damage;
    private final RangeSource source;

    /** The ranges for future and undated rows, each of which is a partition only while it has some. */
    private final List<Range> outliers;

    /** Every day that a partition may have after this refresh. */
    private final DaySet window;

    private List<StoredColumn> columns;
    private List<Partition> stored;
    private List<Range> ranges;
    private @Nullable PartitionChanges rules;
    private Survey survey = Survey.EMPTY;
    private DaySet surveyed = DaySet.NONE;
    private UnaryOperator<TableValue> lessReplacedKeys = UnaryOperator.identity();

    /** @param full whether to start from nothing */
    public IncrementalPlan(
            Evaluator evaluator, Entity entity, boolean full, @Nullable String partition, StorageAudit audit) {
        this.evaluator = evaluator;
        this.entity = entity;
        this.written = Objects.requireNonNull(entity.query().settings().incremental());
        this.policy = Policies.of(written);
        this.use = RangeUse.of(entity, policy.column());
        this.operations = new RowOperations(evaluator, entity, written);
        boolean keepsOutliers = policy.fromSettings() && !use.isUsed();
        this.imported = KeptImport.of(evaluator, entity, policy, full);
        this.state = StoredState.of(evaluator, entity, policy, imported.discardsAll(), keepsOutliers);
        this.stored = state.partitions();
        this.onlyPartition =
                partition != null && !state.firstLoad() && stored.stream().anyMatch(each -> each.isNamed(partition))
                        ? partition
                        : null;
        // The stored files are checked while the source is opened.
        this.damage = Background.start("audit", () -> Damage.of(audit, Optional.ofNullable(state.prior())));
        // Making room for outliers can merge the oldest partitions into one that starts earlier.
        Range widest = layout(keepsOutliers ? 2 : 0).span();
        this.outliers = Stream.of(Range.from(widest.end()), Range.UNDATED)
                .filter(range -> onlyPartition == null && state.recent().contains(range))
                .toList();
        this.window = onlyPartition == null ? DaySet.of(widest).plus(new DaySet(outliers)) : Partition.daysOf(stored);
        this.ranges = rangesWith(this::hasStoredRows);
        this.columns = state.columns();
        this.source = new RangeSource(evaluator, entity, operations, use, ranges);
    }

    private Layout layout(int reserved) {
        StoredEntity.Window before = state.window();
        LocalDate today = evaluator.today(entity);
        Layout whole = PartitionPlanner.plan(
                policy,
                today,
                stored.stream().map(Partition::days).toList(),
                before == null ? null : before.loadedOn(),
                PartitionPlanner.MOST_PARTITIONS - reserved);
        IncrementalSettings.Span reach = written.reach();
        if (reach == null) {
            return whole;
        }
        // A destination loses its rows on the days of a partition, so none may start before the window.
        LocalDate first = reach.grain().plus(today, -reach.count());
        LocalDate end = whole.span().end();
        return whole.from(first.isBefore(end) ? first : reach.grain().plus(end, -reach.count()));
    }

    private List<Range> rangesWith(Predicate<Range> hasRows) {
        if (onlyPartition != null) {
            return stored.stream().map(Partition::days).toList();
        }
        List<Range> filled = outliers.stream().filter(hasRows).toList();
        return Stream.concat(layout(filled.size()).ranges().stream(), filled.stream())
                .toList();
    }

    private boolean hasStoredRows(Range range) {
        return Partition.daysOf(stored).overlaps(range);
    }

    /** The most that a change of the inputs could lead to, with no look at them. */
    public List<PlannedPartition> assume(String inputChange) {
        List<Change> changes = new ArrayList<>(changes(false));
        if (onlyPartition == null) {
            changes.add(new Change(written.detectInHistory() ? window : state.recent(), false, inputChange));
        }
        return plan(changes);
    }

    /** The plan, if no partition needs the source or could be stale. */
    public Optional<List<PlannedPartition>> withoutSource() {
        if (!state.unchanged()) {
            return Optional.empty();
        }
        return Optional.of(plan(changes(false)))
                .filter(plan -> plan.stream().allMatch(each -> each.loads().isEmpty()))
                .filter(plan -> stored.stream().allMatch(partition -> partition.inputs() == null)
                        || plan.stream().allMatch(each -> each.kept().isPresent()));
    }

    /**
     * Looks for changes, and readies the source for the loads. Call it within {@link Evaluator#run}.
     *
     * @param toLoad false for a dry run
     */
    public List<PlannedPartition> decide(boolean toLoad, Consumer<String> warn) {
        Supplier<TableValue> table = new Memo<>(() -> source.evaluate(source.sampleOf(window)));
        columns = PartitionColumns.withDurations(
                columns, () -> table.get().columns(), source.hints().keySet());
        PartitionChanges found = rules(table);
        rules = found;
        stored.forEach(each -> damageOf(each)
                .ifPresent(what -> warn.accept(
                        each.days().label() + ": " + what + " It is loaded again, as the source has it now.")));
        Optional<HeldRows> held = Optional.ofNullable(state.prior())
                .map(prior -> prior.withPartitions(
                        stored.stream().filter(each -> damageOf(each).isEmpty()).toList()))
                .map(intact -> new HeldRows(evaluator.store(), operations, intact, written));
        DaySet toSurvey = toSurvey(found, toLoad);
        if (!toLoad && toSurvey.isEmpty()) {
            return plan(changes(false));
        }
        Optional<KeyedRows> key = KeyedRows.of(entity, operations, use, policy.column(), table.get())
                .filter(keyed -> held.isEmpty() || held.get().columns().containsAll(keyed.columns()));
        DaySet probed = use.unfiltered() == null ? DaySet.NONE : new DaySet(outliers).plus(DaySet.of(Range.UNDATED));
        DaySet wanted = key.isPresent() && !use.asksForRange() ? window : loads(changes(false));
        wanted = wanted.plus(toSurvey).plus(probed);
        if (!wanted.isEmpty()) {
            source.copyUnlessSeekable(wanted);
        }
        survey(found, toSurvey.plus(probed), held, table, warn);
        requireRecoverable();
        List<Change> changes = changes(key.isPresent());
        if (toLoad && key.isPresent() && held.isPresent() && state.redefined() && onlyPartition == null) {
            changes.add(new Change(key.get().daysWithRepeatedKeys(held.get(), window), true, "A key is stored twice."));
        }
        return plan(toLoad && key.isPresent() ? withKey(key.get(), held, changes, warn) : changes);
    }

    private PartitionChanges rules(Supplier<TableValue> table) {
        Provenance provenance =
                Provenance.of(evaluator, entity, policy.column(), table).orElse(null);
        List<PublishedTable> inputs = evaluator.fingerprints().storedInputs(entity);
        return new PartitionChanges(
                written,
                state,
                new InputReach(evaluator, entity),
                provenance,
                provenance != null || inputs.isEmpty() ? null : InputReach.digest(evaluator, entity, inputs));
    }

    private DaySet toSurvey(PartitionChanges found, boolean toLoad) {
        boolean compares = onlyPartition == null && !state.unchanged();
        DaySet days = Partition.daysOf(stored.stream()
                .filter(each ->
                        (compares && found.needsSurvey(each)) || (damageOf(each).isPresent() && isHistory(each)))
                .toList());
        if (!days.within(state.missed()).isEmpty() && !use.asksForRange()) {
            // Only the source's first day tells a purge from deletions.
            days = window;
        }
        return (found.detects() && toLoad ? days.plus(loads(changes(false))) : days).within(window);
    }

    private void survey(
            PartitionChanges found,
            DaySet days,
            Optional<HeldRows> held,
            Supplier<TableValue> table,
            Consumer<String> warn) {
        if (days.isEmpty()) {
            return;
        }
        String changeColumn = found.detects() ? written.changeColumn() : null;
        survey = Survey.of(
                operations,
                source.rows(days),
                policy.column(),
                changeColumn,
                source.copy().isPresent());
        surveyed = days;
        ranges = rangesWith(range -> survey.rows(DaySet.of(range)) > 0);
        long undated = survey.on(Range.NO_DATE).rows();
        if (undated > 0 && !state.recent().contains(Range.UNDATED)) {
            warn.accept(undated + (undated == 1 ? " row has" : " rows have") + " no value in '" + policy.column()
                    + "', and the filter on the range leaves those out.");
        }
        StoredEntity.Window before = state.window();
        if (held.isEmpty() || before == null) {
            return;
        }
        ChangeDetector detector = new ChangeDetector(written, survey, held.get());
        if (found.detects() && state.redefined()) {
            stored = stored.stream().map(each -> rebookmarked(each, held.get())).toList();
        }
        if (found.detects() && onlyPartition == null && !state.unchanged()) {
            DaySet watched = written.detectInHistory() ? days : days.within(state.recent());
            detector.findSameDayEdits(operations, source, watched, stored, before.loadedOn());
        }
        Supplier<DaySet> reach = () -> found.isComputed()
                ? new InputReach(evaluator, entity).of(table.get(), policy.column(), operations, survey)
                : DaySet.NONE;
        found.use(new PartitionChanges.Findings(survey, detector, new Memo<>(reach)));
    }

    /** The stored bookmarks may be of another column, or of none, so they are taken again from the stored rows. */
    private Partition rebookmarked(Partition each, HeldRows held) {
        String latest = (held.hasChangeColumn() ? held.survey(each) : survey).latest(DaySet.of(each.days()));
        return new Partition(each.range(), each.rows(), each.files(), latest, each.inputs(), null, each.closed());
    }

    private Optional<String> damageOf(Partition partition) {
        return Background.await(damage).flatMap(found -> found.describe(partition));
    }

    private boolean isHistory(Partition partition) {
        return partition.closed()
                || state.missed().overlaps(partition.days())
                || !state.recent().contains(partition.days());
    }

    /** A damaged partition of the history is loaded again only if that loses no rows, or if it was named. */
    private void requireRecoverable() {
        for (Partition each : stored) {
            long rows = survey.rows(DaySet.of(each.days()));
            if (onlyPartition == null
                    && damageOf(each).isPresent()
                    && isHistory(each)
                    && window.overlaps(each.days())
                    && (rows < each.rows()
                            || (each.surveyed() != null && !each.surveyed().equals(survey.digest(each.days()))))) {
                throw new Fault(
                                Fault.Reason.STORAGE,
                                "The partition " + each.days().label() + " is lost. "
                                        + damageOf(each).get() + " It had "
                                        + each.rows() + " rows, and the source now has " + rows
                                        + (rows < each.rows() ? ". " : ", which are not the same. ")
                                        + Background.await(damage).orElseThrow().remedy())
                        .remediedBy(new Remedy(
                                Remedy.Option.PARTITION, each.days().label(), "Or accept the loss with {}."));
            }
        }
    }

    /** Reads all rows to be loaded at once, so that none can move in between, and finds the rows that they replace. */
    private List<Change> withKey(KeyedRows key, Optional<HeldRows> held, List<Change> changes, Consumer<String> warn) {
        DaySet loads = loads(changes);
        if (loads.isEmpty() || (held.isEmpty() && source.copy().isEmpty())) {
            return changes;
        }
        RangeSource.Copy copy = source.read(loads);
        StoredTable loaded = source.copy().isPresent() ? source.fetch(loads, rows -> rows) : copy.table();
        DaySet replaced =
                loads(changes.stream().filter(change -> !change.byKey()).toList());
        DaySet elsewhere = use.asksForRange() ? DaySet.NONE : window.minus(loads);
        KeyedRows.Incoming incoming = held.map(
                        rows -> key.complete(loaded, rows, replaced, window.minus(replaced), source, elsewhere))
                .orElseGet(() -> new KeyedRows.Incoming(loaded, DaySet.NONE));
        Optional<String> flaw = key.flaw(incoming.rows());
        if (flaw.isPresent() && entity.query().settings().key() != null) {
            throw KeyBreach.refusal(evaluator, entity, incoming.rows(), flaw.get());
        } else if (flaw.isPresent()) {
            warn.accept(flaw.get() + " The key is not used.");
            return changes(false);
        }
        source.use(new RangeSource.Copy(copy.written(), incoming.rows()));
        lessReplacedKeys = rows -> operations.notMatching(rows, incoming.rows(), key.columns());
        List<Change> all = new ArrayList<>(changes);
        all.add(new Change(incoming.touched(), true, "A row moved to or from it."));
        held.ifPresent(rows -> all.add(new Change(key.daysWithoutKey(rows, loads.minus(replaced)), false, "")));
        return all;
    }

    private List<Change> changes(boolean keyed) {
        List<Change> changes = new ArrayList<>(imported.reloads(window));
        for (Partition each : stored) {
            DaySet days = window.within(each.days());
            if (onlyPartition != null) {
                DaySet named = each.isNamed(onlyPartition) ? days : DaySet.NONE;
                changes.add(imported.named(named, damageOf(each).isPresent()));
            } else if (damageOf(each).isPresent()) {
                changes.add(new Change(days, false, damageOf(each).get()));
            } else if (!state.unchanged() && rules != null) {
                for (Change change : rules.of(each, days, keyed)) {
                    changes.add(
                            rules.hasProvenance() || rules.isComputed()
                                    ? imported.sparing(change, state.recent())
                                    : change);
                }
            }
        }
        return changes;
    }

    /** The days that changed, and those that are not stored. */
    private DaySet loads(List<Change> changes) {
        return changes.stream().map(Change::days).reduce(window.minus(Partition.daysOf(stored)), DaySet::plus);
    }

    private List<PlannedPartition> plan(List<Change> changes) {
        return ranges.stream()
                .map(range -> PlannedPartition.of(range, stored, changes))
                .toList();
    }

    /** What is done to a partition and why, in a sentence or two. */
    public String describe(PlannedPartition planned) {
        int fromStored = planned.sources().size();
        if (planned.kept().isEmpty()) {
            String merged = fromStored > 1
                    ? "It merges " + fromStored + " stored partitions."
                    : planned.loads().isEmpty() ? "It takes rows from a stored partition." : "";
            return (planned.reason() + " " + merged).strip();
        }
        if (state.firstLoad()) {
            return "An earlier run loaded it before that failed.";
        }
        if (onlyPartition != null) {
            return planned.kept().get().isNamed(onlyPartition)
                    ? ImportedHistory.sparedByPartition(entity.name())
                    : "--partition named another.";
        }
        if (state.unchanged()) {
            return Fingerprints.UNCHANGED;
        }
        if (rules != null && rules.hasProvenance()) {
            return "Its input is unchanged.";
        }
        return surveyed.contains(planned.range())
                        && (written.detectInHistory() || state.recent().overlaps(planned.range()))
                ? "No change was detected."
                : "It is outside the refresh range.";
    }

    /** The stored partitions that go, each with the reason. */
    public Map<Range, String> dropped() {
        Map<Range, String> dropped = new LinkedHashMap<>();
        DaySet kept = new DaySet(ranges);
        stored.stream()
                .map(Partition::days)
                .filter(range -> !kept.overlaps(range))
                .forEach(range -> dropped.put(
                        range, range.isBounded() ? "It has left the store window." : "It has no rows any more."));
        return dropped;
    }

    /** The rows that a planned partition keeps of a stored one. Call it within {@link Evaluator#run}. */
    public StoredTable keptRows(PlannedPartition planned, Partition partition) {
        StoredTable whole = evaluator.store().table(entity.name().toString(), columns, partition);
        DaySet days = planned.keptOf(partition);
        TableValue rows = days.contains(partition.days()) ? whole : operations.within(whole, days);
        rows = planned.patched().overlaps(partition.days()) ? lessReplacedKeys.apply(rows) : rows;
        return rows instanceof StoredTable same ? same : operations.store(rows);
    }

    /** What the manifest will say of a partition that has been made or kept as planned. */
    public Partition entry(PlannedPartition planned, long rows, List<DataFile> files) {
        Range range = planned.range();
        Partition kept = planned.kept().orElse(null);
        if (kept != null && (rules == null || onlyPartition != null)) {
            return kept;
        }
        List<@Nullable String> bookmarks = new ArrayList<>();
        planned.sources().forEach(each -> bookmarks.add(each.bookmark()));
        bookmarks.add(survey.latest(planned.loads()));
        // Days that are back in the refresh range are ordinary again, once the source is seen to have all their rows.
        boolean holdsPurged = !surveyed.contains(range) || survey.rows(DaySet.of(range)) < rows;
        boolean compared = rules != null && rules.detects() && surveyed.contains(range);
        return new Partition(
                range,
                rows,
                files,
                Survey.latestOf(bookmarks),
                rules == null ? null : rules.inputsOf(range),
                compared ? survey.digest(range) : kept == null ? null : kept.surveyed(),
                range.start().isBefore(PartitionPlanner.refreshStart(policy, evaluator.today(entity)))
                        || (planned.sources().stream().anyMatch(each -> each.closed() && each.rows() > 0)
                                && holdsPurged));
    }

    /** What the manifest will say of the entity, given what it would say if it had been loaded afresh today. */
    public StoredEntity settle(StoredEntity loaded, List<PlannedPartition> plan, boolean finished) {
        StoredEntity fresh = imported.noteIn(loaded, plan);
        StoredEntity prior = state.prior();
        if (prior != null && (onlyPartition != null || !finished)) {
            // The other partitions are as old as they were.
            return fresh.with(prior.fingerprint(), prior.window());
        }
        Fingerprint fingerprint = fresh.fingerprint();
        if (prior != null && state.sourcesHold()) {
            // This run may have had no need to look at the sources that the kept partitions came from.
            Set<String> seen = new TreeSet<>(prior.fingerprint().observations());
            seen.addAll(fingerprint.observations());
            fingerprint = fingerprint.withObservations(List.copyOf(seen));
        }
        return fresh.with(fingerprint, new StoredEntity.Window(policy, evaluator.today(entity)));
    }

    /**
     * After a gap that is too short to be refused at once, the rows tell missed runs from a wrong clock: if time has really
     * passed, the source has rows from the later half of it.
     */
    public void requireTimeHasPassed(Collection<Partition> made) {
        StoredEntity prior = state.prior();
        StoredEntity.Window before = state.window();
        if (prior == null || before == null || onlyPartition != null) {
            return;
        }
        LocalDate today = evaluator.today(entity);
        long gap = ChronoUnit.DAYS.between(before.loadedOn(), today);
        LocalDate middle = before.loadedOn().plusDays(gap / 2);
        if (gap > ROUTINE_DAYS
                && policy.refreshGrain().plus(before.loadedOn(), 2).isBefore(today)
                && made.stream()
                        .noneMatch(each -> each.rows() > 0
                                && each.days().isBounded()
                                && each.days().end().isAfter(middle))) {
            Policies.expiryOfMost(entity, prior, today).ifPresent(objection -> {
                throw new Fault(Fault.Reason.DEFINITION, objection).remediedBy(Policies.ALLOW_EXPIRY);
            });
        }
    }

    public RangeSource source() {
        return source;
    }

    /** Whether the entity has no published partitions, so that a failure can be resumed. */
    public boolean isFirstLoad() {
        return state.firstLoad();
    }

    public List<StoredColumn> storedColumns() {
        return columns;
    }
}
