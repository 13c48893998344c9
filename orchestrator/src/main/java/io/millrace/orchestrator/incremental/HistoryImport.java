package io.millrace.orchestrator.incremental;

import io.millrace.compute.WriteRequest;
import io.millrace.compute.Written;
import io.millrace.compute.spool.Scratch;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.ColumnType;
import io.millrace.mashup.parquet.StoredColumn;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.orchestrator.evaluate.Evaluator;
import io.millrace.orchestrator.outside.CdmModel;
import io.millrace.orchestrator.outside.CsvRecords;
import io.millrace.orchestrator.outside.OutsideTable;
import io.millrace.orchestrator.plan.ImportedHistory;
import io.millrace.orchestrator.plan.Policies;
import io.millrace.orchestrator.plan.Preparation;
import io.millrace.orchestrator.support.Version;
import io.millrace.partitions.policy.DaySet;
import io.millrace.partitions.policy.PartitionPlanner;
import io.millrace.partitions.policy.Policy;
import io.millrace.partitions.policy.Range;
import io.millrace.partitions.storage.DataFile;
import io.millrace.partitions.table.Fingerprint;
import io.millrace.partitions.table.Partition;
import io.millrace.partitions.table.StoredEntity;
import io.millrace.partitions.table.Traits;
import io.millrace.workspaces.model.Entity;
import io.millrace.workspaces.settings.Grain;
import io.millrace.workspaces.settings.IncrementalSettings;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out an incremental entity's rows and partitions from what Power BI stored for it, and from what is published. Use it within
 * {@link Evaluator#run}.
 */
public final class HistoryImport {
    /** No definition has this digest, so the next refresh loads the refresh range. */
    private static final String DEFINITION = "imported";

    private final Evaluator evaluator;
    private final Entity entity;
    private final Policy policy;
    private final RowOperations operations;
    private final Consumer<String> warn;
    private final @Nullable StoredEntity published;
    private final StoredTable rows;
    private final DaySet filled;
    private final StoredEntity.Window window;
    private final List<Range> ranges;
    private final DaySet imported;

    /** @param replaceLoaded whether days that were loaded from the source are replaced too */
    public HistoryImport(
            Evaluator evaluator, Entity entity, CdmModel model, boolean replaceLoaded, Consumer<String> warn) {
        IncrementalSettings written =
                Objects.requireNonNull(entity.query().settings().incremental());
        this.evaluator = evaluator;
        this.entity = entity;
        this.policy = Policies.of(written);
        this.operations = new RowOperations(evaluator, entity, written);
        this.warn = warn;
        this.published = evaluator
                .data()
                .published(entity.name())
                .filter(stored -> stored.window() != null && stored.rows() > 0)
                .orElse(null);
        StoredTable old = read(model.table(entity.query().name()));
        DaySet oldDays = daysOf(old);
        LocalDate loadedOn = loadedOn(model, oldDays);
        Range ofOld = PartitionPlanner.plan(policy, loadedOn, List.of(), null).span();
        StoredEntity.Window before = published == null ? null : published.window();
        boolean refreshed =
                published != null && !published.fingerprint().definition().equals(DEFINITION);
        this.window = before != null && (refreshed || before.loadedOn().isAfter(loadedOn))
                ? before
                : new StoredEntity.Window(policy, loadedOn);
        DaySet dated = oldDays.minus(DaySet.from(ofOld.end()));
        DaySet reach = dated.isEmpty() ? dated : DaySet.of(dated.span());
        reach = refreshed ? reach.minus(DaySet.from(PartitionPlanner.refreshStart(policy, window.loadedOn()))) : reach;
        if (reach.isEmpty()) {
            throw new Fault(
                    Fault.Reason.DATA,
                    "The folder has no history of it: none of its " + old.rowCount() + " rows has a date in '"
                            + policy.column() + "' that lies before "
                            + (refreshed ? "the refresh range." : ofOld.end() + "."));
        }
        warnOfRowsAfter(old, oldDays.minus(dated));
        DaySet unsettled = refreshed ? DaySet.from(PartitionPlanner.refreshStart(policy, loadedOn)) : DaySet.NONE;
        DaySet taken = published == null ? reach : taken(oldDays, reach, unsettled, published, replaceLoaded);
        this.rows = published == null ? old : merged(old, taken, published);
        this.filled = published == null ? dated : daysOf(rows);
        this.ranges = ranges(refreshed, reach.span().start());
        this.imported = taken.plus(evaluator.imported(entity).orElse(DaySet.NONE));
    }

    private DaySet daysOf(StoredTable table) {
        return table.rowCount() == 0 ? DaySet.NONE : Survey.daysOf(operations, table, policy.column());
    }

    /** The stored rows, in the columns and the types that the query gives, so that a refresh can go on from them. */
    private StoredTable read(OutsideTable table) {
        Context context = evaluator.queries(entity).context();
        Map<String, ColumnType> attributes = table instanceof OutsideTable.Csv csv ? csv.attributes() : Map.of();
        TableValue all = table instanceof OutsideTable.Csv csv
                ? new CsvRecords(csv, context.culture(), List.of(), context)
                        .rows(name -> attributes.getOrDefault(name, ColumnType.TEXT))
                : ((OutsideTable.Parquet) table).rows(context);
        Optional<Columns> own = ownColumns();
        List<String> theirs = all.columns().names().list();
        List<String> ours = own.map(columns -> columns.names().list()).orElse(theirs);
        theirs.stream()
                .filter(name -> !ours.contains(name))
                .forEach(name ->
                        warn.accept("The stored column '" + name + "' is left out, since the query no longer has it."));
        ours.stream()
                .filter(name -> !theirs.contains(name))
                .forEach(name ->
                        warn.accept("The column '" + name + "' was not stored, so it is null in the imported rows."));
        List<String> names = ours.stream().filter(theirs::contains).toList();
        if (!names.contains(policy.column())) {
            throw new Fault(
                    Fault.Reason.DATA,
                    "The stored partitions or the query lack the column '" + policy.column()
                            + "', which the incremental policy names.");
        }
        Map<String, ColumnType> types = new HashMap<>();
        for (String name : names) {
            TypeValue declared =
                    own.map(columns -> columns.type(columns.positionOf(name))).orElse(TypeValue.ANY);
            ColumnType exported = entity.query().settings().columnHints().get(name);
            ColumnType.of(declared)
                    .filter(type -> exported != null || !ColumnType.isDecimal(declared))
                    .or(() -> Optional.ofNullable(exported))
                    .or(() -> Optional.ofNullable(attributes.get(name)).filter(type -> type != ColumnType.WIDE_DECIMAL))
                    .ifPresent(type -> types.put(name, type));
        }
        TableValue picked = RowOperations.select(all, names);
        // A column's own type would go before the one that it is converted to.
        TableValue untyped = TableValue.computed(List.of(), () -> Columns.untyped(names), columns -> picked.rows());
        Path file = evaluator.scratchFile();
        return Evaluator.tableOf(
                evaluator
                        .engine()
                        .write(() -> untyped, new WriteRequest(file, true, types, false, context, count -> {})),
                file);
    }

    private Optional<Columns> ownColumns() {
        Range today = Range.around(Grain.DAY, evaluator.today(entity));
        try {
            return Optional.of(
                    new RangeSource(evaluator, entity, operations, RangeUse.of(entity, policy.column()), List.of(today))
                            .evaluate(today)
                            .columns());
        } catch (MashupException unreachable) {
            Evaluation.checkpoint();
            if (published == null) {
                warn.accept(
                        "The query's columns are not known, so those of the folder are taken. If the next refresh finds others, import again. "
                                + unreachable.summary());
            }
            return Optional.ofNullable(published)
                    .map(stored -> evaluator.store().table(stored).columns());
        }
    }

    /** The day of Power BI's last refresh, from which the next one here closes the gap. */
    private LocalDate loadedOn(CdmModel model, DaySet days) {
        LocalDate today = evaluator.today(entity);
        DaySet past = days.minus(DaySet.from(today.plusDays(1)));
        LocalDate lastRow = past.isEmpty() ? today : past.span().end().minusDays(1);
        return model.refreshedAt(entity.query().name())
                .map(time -> Preparation.today(entity, time))
                .filter(day -> !model.isIncremental(entity.query().name()) || day.isAfter(lastRow))
                .map(day -> day.isAfter(today) ? today : day)
                .orElse(lastRow);
    }

    private void warnOfRowsAfter(StoredTable old, DaySet days) {
        if (!days.isEmpty()) {
            long count = operations.store(operations.within(old, days)).rowCount();
            warn.accept(
                    count + (count == 1 ? " stored row is" : " stored rows are") + " left out, for having no date in '"
                            + policy.column() + "' or one after the policy's last period.");
        }
    }

    /**
     * The days that get Power BI's rows. Replacing rows that were loaded here would hide how they differ from Power BI's.
     *
     * @param unsettled the days that Power BI would still have loaded again, on which any published rows are the newer
     */
    private DaySet taken(DaySet oldDays, DaySet reach, DaySet unsettled, StoredEntity stored, boolean replaceLoaded) {
        DaySet ownDays = daysOf(evaluator.store().table(stored));
        DaySet offered = reach.minus(ownDays.minus(oldDays)).minus(ownDays.within(unsettled));
        DaySet loaded = offered.within(ownDays).minus(ImportedHistory.daysOf(stored));
        if (!loaded.isEmpty()) {
            long days = loaded.ranges().stream()
                    .mapToLong(range -> ChronoUnit.DAYS.between(range.start(), range.end()))
                    .sum();
            warn.accept(
                    "Millrace had loaded rows itself on " + days + (days == 1 ? " day" : " days")
                            + " that Power BI has too, from " + loaded.span().start() + " to "
                            + loaded.span().end().minusDays(1)
                            + (replaceLoaded
                                    ? ". Power BI's rows replace them, so 'millrace compare' proves nothing of those days."
                                    : ". They are kept, and 'millrace compare' shows whether they differ. To take Power BI's instead, import with --replace-loaded."));
        }
        return new DaySet((replaceLoaded ? offered : offered.minus(loaded))
                .ranges().stream().filter(oldDays::overlaps).toList());
    }

    private StoredTable merged(StoredTable old, DaySet taken, StoredEntity stored) {
        StoredTable own = evaluator.store().table(stored);
        DaySet kept = Partition.daysOf(stored.partitions()).minus(taken);
        if (taken.isEmpty() || kept.isEmpty()) {
            return taken.isEmpty() ? own : old;
        }
        TableValue staying = operations.within(own, kept);
        TableValue coming = operations.within(old, taken);
        List<String> key = entity.query().settings().key();
        if (key != null
                && !key.isEmpty()
                && Stream.of(old, own)
                        .allMatch(table -> table.columns().names().list().containsAll(key))) {
            coming = operations.notMatching(coming, staying, key);
        }
        return operations.store(operations.combine(List.of(staying, coming)));
    }

    /** Rows from before the store window get partitions too, so that the window can still be widened. */
    private List<Range> ranges(boolean refreshed, LocalDate firstDay) {
        List<Range> own = new ArrayList<>(
                refreshed
                        ? Objects.requireNonNull(published).partitions().stream()
                                .map(Partition::days)
                                .toList()
                        : PartitionPlanner.plan(policy, window.loadedOn(), List.of(), null)
                                .ranges());
        LocalDate first = filled.isEmpty() || filled.span().start().isAfter(firstDay)
                ? firstDay
                : filled.span().start();
        while (first.isBefore(own.get(0).start())) {
            LocalDate end = own.get(0).start();
            own.add(0, new Range(Grain.YEAR.floor(end.minusDays(1)), end));
        }
        LocalDate kept = PartitionPlanner.plan(policy, evaluator.today(entity), List.of(), null)
                .span()
                .start();
        if (first.isBefore(kept)) {
            warn.accept("It has rows from before " + kept
                    + ", which the next refresh drops unless 'store' is made longer first.");
        }
        return own;
    }

    public List<Range> ranges() {
        return ranges;
    }

    public List<StoredColumn> columns() {
        return rows.schema();
    }

    public boolean hasRows(Range range) {
        return filled.overlaps(range);
    }

    /** Writes a partition's rows, in the same plain types as all the others. */
    public Written write(Range range, Path file) {
        Written written = evaluator.rewrite(entity, operations.within(rows, DaySet.of(range)), file);
        if (PartitionColumns.fit(written.columns(), columns())) {
            return written;
        }
        Scratch.delete(file);
        return evaluator.rewrite(entity, operations.within(rows, DaySet.of(range)), file, columns());
    }

    public Partition partition(Range range, long count, List<DataFile> files) {
        return new Partition(
                range,
                count,
                files,
                null,
                null,
                null,
                range.start().isBefore(PartitionPlanner.refreshStart(policy, window.loadedOn())));
    }

    /** What the manifest will say of the entity, given what it would say if it had been loaded afresh. */
    public StoredEntity settle(StoredEntity fresh) {
        Fingerprint made = fresh.fingerprint();
        return fresh.with(
                        new Fingerprint(DEFINITION, Version.CURRENT, "", List.of(), false, made.sorted(), made.sort()),
                        window)
                .withTraits(Traits.NONE.withImported(imported));
    }
}
