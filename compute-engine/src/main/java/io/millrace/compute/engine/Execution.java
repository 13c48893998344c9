package io.millrace.compute.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.compute.EngineChoice;
import io.millrace.compute.FoldReport;
import io.millrace.compute.Target;
import io.millrace.compute.WriteRequest;
import io.millrace.compute.fold.CollatedSteps;
import io.millrace.compute.fold.CombinedGroups;
import io.millrace.compute.fold.CsvSource;
import io.millrace.compute.fold.Demand;
import io.millrace.compute.fold.FoldedQuery;
import io.millrace.compute.fold.Loads;
import io.millrace.compute.fold.Narrowing;
import io.millrace.compute.fold.Placements;
import io.millrace.compute.fold.PlanFolder;
import io.millrace.compute.fold.Plans;
import io.millrace.compute.fold.SourcePlans;
import io.millrace.compute.formula.Aggregates;
import io.millrace.compute.formula.Formula;
import io.millrace.compute.sql.Advice;
import io.millrace.compute.sql.Unfoldable;
import io.millrace.compute.targets.SqlTarget;
import io.millrace.compute.targets.source.SourceSession;
import io.millrace.connectors.database.DatabaseTable;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.spill.BufferedRows;
import io.millrace.mashup.value.BufferedTable;
import io.millrace.mashup.value.ColumnList;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.Memory;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.SpillSpace;
import io.millrace.mashup.value.TableExecutor;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Executes the tables that one entity reads on the way to its own: each in SQL as far as it folds. */
final class Execution implements TableExecutor, Loads.Outside, AutoCloseable {
    private static final Unfoldable OFF =
            Unfoldable.because(Advice.TURN_ENGINE_ON, "the compute engine is off for this dataflow");
    private static final Unfoldable NOTHING_TO_GAIN =
            Unfoldable.because(Advice.NONE, "it reads no stored entity and no large file, so SQL has nothing to gain");
    private static final Unfoldable ONE_OF_MANY = Unfoldable.because(
            Advice.NONE,
            "it gives a small table on the way, such as a sample or one file's rows, so SQL has nothing to gain");
    private static final Unfoldable ASKED_OFTEN = Unfoldable.because(
            Advice.NONE,
            "it is read many times, as for each row of another table, so a statement each time would gain nothing");
    private static final Unfoldable NOT_NEEDED =
            Unfoldable.because(Advice.NONE, "the step after it needed none of its rows from SQL");

    /** A step that asks for a table for each of its rows gains nothing from a statement for each. */
    private static final int MOST_FOLDS_OF_A_STEP = 8;

    private static final int STEPS_IN_THE_HEAP = 5;
    private static final long MOST_CELLS_HELD = 2_000_000;

    private final ComputeEngine engine;
    private final WriteRequest request;
    private final Placements placements = new Placements();
    private final Loads loads;
    private final List<String> sql = new ArrayList<>();
    private final Set<FoldedRows> openRows = ConcurrentHashMap.newKeySet();
    private final Set<TableValue> ownPlan = Collections.newSetFromMap(new IdentityHashMap<>());
    private final WholeReads wholeReads = new WholeReads();
    private final Map<Site, Integer> folds = new IdentityHashMap<>();
    private final Map<Site, Integer> narrowings = new IdentityHashMap<>();
    private final Map<TableValue, Optional<TableValue>> readBefore = new IdentityHashMap<>();
    private final Map<Target, SqlTarget> targets = new EnumMap<>(Target.class);
    private final List<Target> remote;
    private final Optional<SpillSpace> spillSpace;
    private Target ownTarget = Target.MASHUP;

    Execution(ComputeEngine engine, WriteRequest request) {
        this.engine = engine;
        this.request = request;
        List<SqlTarget> others = SqlTargets.remote(engine, request);
        this.remote = others.stream().map(SqlTarget::name).toList();
        others.forEach(target -> targets.put(target.name(), target));
        Stream.of(Target.H2, Target.DUCKDB).forEach(name -> targets.put(name, new SqlTargets.Embedded(name, engine)));
        this.spillSpace = Memory.isInteractive()
                ? Optional.empty()
                : Optional.of(new SpillSpace(
                        engine.scratch()::created, Runtime.getRuntime().maxMemory() / STEPS_IN_THE_HEAP));
        this.loads = new Loads(engine.scratch(), this, placements);
    }

    /** Takes on the entity's own plan, and gives the targets to try for it in their order. */
    List<Target> adopt(TableValue root) {
        ownPlan.addAll(Plans.nodesOf(root));
        ownTarget = request.fold() ? engine.targets().targetFor(root, true) : Target.MASHUP;
        return Stream.concat(remote.stream(), Stream.of(ownTarget)).toList();
    }

    boolean mayFold(TableValue node, Target name) {
        SqlTarget target = targets.get(name);
        return target != null && placements.refusalOf(node, name) == null && target.takes(node);
    }

    private boolean isRefused(TableValue node) {
        return placements.refusalOf(node, Target.DUCKDB) != null;
    }

    Demand demand(Set<Integer> columns, Demand.Order order, Target target) {
        boolean cheap = target == Target.H2 || engine.choice() != EngineChoice.AUTO;
        return new Demand(columns, order, cheap ? Demand.Loading.WORTHWHILE : Demand.Loading.WASTEFUL);
    }

    PlanFolder folder(TableValue plan, Target name) {
        SqlTarget target = requireNonNull(targets.get(name));
        return new PlanFolder(
                target.open(plan, sql::add), request.context(), placements, target.takesRows() ? loads : null);
    }

    @Override
    public Cursor<Lazy[]> open(TableValue table) {
        if (table instanceof StoredTable) {
            return inMashup(table);
        }
        Function<Target, Optional<Cursor<Lazy[]>>> on =
                target -> folded(table, demand(Demand.all(table), Demand.Order.SEQUENCE, target), target);
        return on.apply(Target.SOURCE)
                .or(() -> isRefused(table) ? Optional.empty() : on.apply(targetFor(table, table.site())))
                .orElseGet(() -> inMashup(table));
    }

    @Override
    public boolean isAtSource(TableValue node, Demand demand) {
        return mayFold(node, Target.SOURCE) && SourcePlans.covers(node, demand, request.context(), placements);
    }

    @Override
    public Cursor<Lazy[]> rowsOf(TableValue node, Demand demand) {
        int[] positions = demand.columns().stream().mapToInt(Integer::intValue).toArray();
        int width = node.columns().size();
        Demand.Order order = demand.order() == Demand.Order.KEYS ? Demand.Order.SEQUENCE : demand.order();
        return folded(node, new Demand(demand.columns(), order, demand.loading()), Target.SOURCE)
                .map(rows -> rows.map(cells -> {
                    Lazy[] row = new Lazy[width];
                    IntStream.range(0, positions.length).forEach(i -> row[positions[i]] = cells[i]);
                    return row;
                }))
                .orElseGet(() -> inMashup(node, demand.columns()));
    }

    private Optional<Cursor<Lazy[]>> folded(TableValue table, Demand demand, Target target) {
        while (mayFold(table, target)) {
            PlanFolder folder = folder(table, target);
            try {
                FoldedQuery query = folder.table(table, demand);
                return Optional.of(counted(
                        table,
                        new FoldedRows(
                                table,
                                (SourcePlans.readsDatabase(table) ? query.checked() : query).rows(false),
                                folder,
                                openRows)));
            } catch (Unfoldable refused) {
                folder.close();
            } catch (RuntimeException e) {
                folder.close();
                throw e;
            }
        }
        return Optional.empty();
    }

    private Target targetFor(TableValue table, @Nullable Site step) {
        if (!request.fold() || hasFoldedOften(step)) {
            return Target.MASHUP;
        }
        Target target = ownPlan.contains(table) ? ownTarget : engine.targets().targetFor(table, false);
        if (step != null && !ownPlan.contains(table)) {
            folds.merge(step, 1, Integer::sum);
        }
        return target;
    }

    private boolean hasFoldedOften(@Nullable Site step) {
        return step != null && folds.getOrDefault(step, 0) >= MOST_FOLDS_OF_A_STEP;
    }

    Cursor<Lazy[]> inMashup(TableValue table) {
        return inMashup(table, null);
    }

    /** @param wanted the only columns whose cells will be read; null for all */
    private Cursor<Lazy[]> inMashup(TableValue table, @Nullable Set<Integer> wanted) {
        if (table instanceof StoredTable entity) {
            return stored(entity).ownRows();
        }
        if (!ownPlan.contains(table)) {
            Unfoldable otherwise = hasFoldedOften(table.site()) ? ASKED_OFTEN : ONE_OF_MANY;
            placements.onTheWay(
                    table.site(),
                    Target.MASHUP,
                    placements.reasonFor(table).orElseGet(() -> reasonWithoutSql(table, otherwise)));
        }
        return counted(
                table,
                loads.replay(table)
                        .or(() -> CsvSource.typedRows(table, placements))
                        .orElseGet(() -> new CollatedSteps(
                                        request.context(), database -> new SourceSession(database, sql::add))
                                .inPlaceOf(narrowed(table, wanted))
                                .ownRows()));
    }

    private TableValue narrowed(TableValue table, @Nullable Set<Integer> wanted) {
        Site step = table.site();
        if (step != null && !ownPlan.contains(table) && narrowings.getOrDefault(step, 0) >= MOST_FOLDS_OF_A_STEP) {
            return table;
        }
        Narrowing narrowing = new Narrowing(table, wanted);
        if (step != null && !narrowing.replaced().isEmpty()) {
            narrowings.merge(step, 1, Integer::sum);
        }
        placements.narrowed(table, narrowing);
        if (narrowing.plan() instanceof DatabaseTable read && read.isNarrowed()) {
            sql.add(SourceSession.spelled(read.statement()));
        }
        return narrowing.plan();
    }

    private Cursor<Lazy[]> counted(TableValue table, Cursor<Lazy[]> rows) {
        if (!ownPlan.contains(table)) {
            return rows;
        }
        return new Cursor.Over<Lazy[], Lazy[]>(rows) {
            private long count;

            @Override
            public Lazy @Nullable [] next() {
                Lazy[] row = source.next();
                if (row == null) {
                    placements.counted(table, count);
                } else {
                    count++;
                }
                return row;
            }
        };
    }

    /** Stores the entity's own table, and notes its rows and time. */
    RowWriter.Result measured(TableValue root, Supplier<RowWriter.Result> store) {
        wholeReads.add(root);
        RowWriter.Result result = placements.timing(root, store);
        placements.counted(root, result.rows());
        return result;
    }

    /** A small entity that is read twice is likely to be read for every row of something, so it is kept. */
    private TableValue stored(StoredTable entity) {
        Optional<TableValue> held = readBefore.putIfAbsent(entity, Optional.empty());
        if (held == null || PlanSize.cellsOf(entity) > MOST_CELLS_HELD) {
            return entity;
        }
        TableValue rows = held.orElseGet(
                () -> TableValue.of(entity.columns(), entity.ownRows().toList()));
        readBefore.put(entity, Optional.of(rows));
        return rows;
    }

    @Override
    public TableExecutor forOtherThreads() {
        return table -> new CollatedSteps(request.context(), database -> new SourceSession(database, statement -> {}))
                .inPlaceOf(table)
                .ownRows();
    }

    @Override
    public boolean readsWhole(TableValue step) {
        return wholeReads.contains(step);
    }

    @Override
    public boolean readsApart(TableValue step) {
        return wholeReads.hasSeparateFiles(step);
    }

    @Override
    public Optional<SpillSpace> spillSpace() {
        return spillSpace;
    }

    @Override
    public List<Lazy[]> hold(Cursor<Lazy[]> rows) {
        return BufferedRows.of(rows);
    }

    @Override
    public long rowCount(TableValue table) {

        return isRefused(table)
                ? open(table).count()
                : aggregate(table, Aggregates.ROW_COUNT, table.site())
                        .map(Value::asLong)
                        .orElseGet(() -> open(table).count());
    }

    @Override
    public Optional<Value> aggregate(String function, ColumnList column) {
        Formula formula = new Formula.Call(
                function, List.of(new Formula.Column(column.table().columns().name(column.position()))));
        return Aggregates.is(formula) && column.isUnread()
                ? aggregate(column.table(), formula, column.site())
                : Optional.empty();
    }

    /** Counting the groups in SQL tells whether there are any, and raises the errors that listing them would. */
    @Override
    public Optional<TableValue> combine(ColumnList tables) {
        TableValue groups = tables.table();
        if (!request.fold() || !tables.isUnread() || SourcePlans.readsDatabase(groups)) {
            return Optional.empty();
        }
        return CombinedGroups.of(tables, request.context())
                .filter(combined -> aggregate(groups, Aggregates.ROW_COUNT, null, targetFor(groups, tables.site()))
                        .filter(count -> count.asLong() > 0)
                        .isPresent());
    }

    private Optional<Value> aggregate(TableValue table, Formula formula, @Nullable Site step) {
        if (table instanceof BufferedTable) {
            return Optional.empty();
        }
        return remote.stream()
                .filter(target -> mayFold(table, target))
                .flatMap(target -> aggregate(table, formula, step, target).stream())
                .findFirst()
                .or(() -> aggregate(table, formula, step, targetFor(table, step)));
    }

    private Optional<Value> aggregate(TableValue table, Formula formula, @Nullable Site step, Target target) {
        if (target == Target.MASHUP) {
            return Optional.empty();
        }
        try (PlanFolder folder = folder(table, target)) {
            Value result = folder.aggregate(table, formula)
                    .rows(false)
                    .toList()
                    .get(0)[0]
                    .force();
            placements.onTheWay(step, target, null);
            return Optional.of(result);
        } catch (Unfoldable refusal) {
            placements.onTheWay(step, Target.MASHUP, refusal);
            return Optional.empty();
        }
    }

    private Unfoldable reasonWithoutSql(TableValue plan, Unfoldable otherwise) {
        return !request.fold()
                ? OFF
                : PlanSize.unmeasuredSourceOf(plan)
                        .map(source ->
                                source.equals(plan) || source.sourceName().isPresent()
                                        ? Unfoldable.unreadable(source.sourceName())
                                        : Unfoldable.because(
                                                Advice.NONE,
                                                "only the mashup engine can make or read the tables of step \""
                                                        + Plans.stepOf(source) + "\", which it starts from"))
                        .orElse(otherwise);
    }

    FoldReport report(TableValue root) {
        return placements.report(
                root,
                ownTarget == Target.MASHUP ? reasonWithoutSql(root, NOTHING_TO_GAIN) : NOT_NEEDED,
                List.copyOf(sql));
    }

    @Override
    public void close() {
        // A value that entities share may still hold these.
        openRows.stream().filter(rows -> !rows.suspend()).forEach(engine::closeAtEnd);
        loads.close();
    }
}
