package io.millrace.compute.engine;

import io.millrace.compute.CacheFigures;
import io.millrace.compute.EngineChoice;
import io.millrace.compute.EngineSettings;
import io.millrace.compute.FoldReport;
import io.millrace.compute.QueryResult;
import io.millrace.compute.Target;
import io.millrace.compute.WriteRequest;
import io.millrace.compute.Written;
import io.millrace.compute.fold.Demand;
import io.millrace.compute.fold.Placements;
import io.millrace.compute.fold.SharedTable;
import io.millrace.compute.fold.SourcePlans;
import io.millrace.compute.readers.ReaderQuery;
import io.millrace.mashup.library.Context;
import io.millrace.mashup.parquet.StoredTable;
import io.millrace.mashup.value.TableValue;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Executes table plans on the SQL engines where that gives M's answer. It serves many threads. */
public final class ComputeEngine implements AutoCloseable {
    private final Engines engines;

    /** Cheap: the SQL engines start when first needed. */
    public ComputeEngine(EngineSettings settings) {
        this.engines = new Engines(settings);
    }

    private ComputeEngine(Engines engines) {
        this.engines = engines;
    }

    /** For one run or one reader of a process that stays up: it shares this one's caches, and closing it leaves them. */
    public ComputeEngine forRun() {
        return forRun(engines.choice(), file -> true);
    }

    /** @param trusted the source files that DuckDB may parse. The mashup engine reads the others */
    public ComputeEngine forRun(EngineChoice choice, Predicate<Path> trusted) {
        return new ComputeEngine(engines.forRun(choice, trusted));
    }

    public CacheFigures cacheFigures() {
        return engines.figures();
    }

    /** Whether a source database applies a table's last filter, so that rows outside it are never read. */
    public boolean filtersAtSource(TableValue filtered, Context context) {
        return SourcePlans.covers(
                filtered,
                new Demand(Demand.all(filtered), Demand.Order.STORED, Demand.Loading.WASTEFUL),
                context,
                new Placements());
    }

    /** Starts loading what a refresh will need, in the background. */
    public static void warmUp() {
        WarmUp.start();
    }

    /**
     * Evaluates a query and stores it as one Parquet file. Call it inside {@link Evaluation#run}.
     *
     * @param query evaluated here, so that work done on the way to the table can fold too
     */
    public Written write(Supplier<TableValue> query, WriteRequest request) {
        return new EntityWriter(engines, request).write(query);
    }

    /** Where {@link #write} would run each step. A fold that gives up at a later row cannot be foreseen. */
    public FoldReport explain(Supplier<TableValue> query, WriteRequest request) {
        return new EntityWriter(engines, request).explain(query);
    }

    /** Runs work whose tables fold as those on the way to a {@link #write} do. Nothing is stored. */
    public <T> T read(Supplier<T> work, WriteRequest request) {
        return new EntityWriter(engines, request).read(work);
    }

    /** Marks a table that several entities read, so that what cannot fold of it is evaluated once. */
    public TableValue shared(TableValue table) {
        return table instanceof StoredTable ? table : new SharedTable(table, engines.scratch());
    }

    /** Holds an entity in H2, or attaches it to DuckDB. Gives the one that has it, or MASHUP if it fits neither. */
    public Target cache(StoredTable entity) {
        return engines.cache(entity);
    }

    /**
     * Holds the recent rows of growing tables in H2, as far as they fit, in place of any held before.
     *
     * @param folder where all their files lie
     * @param days each table's recent files, a day at a time, newest first
     */
    public void keepHot(Path folder, List<StoredTable> days) {
        engines.hot().keep(folder, engines.choice() == EngineChoice.DUCKDB ? List.of() : days);
    }

    /** Readies an entity for readers: H2 holds it if it takes no more than a quarter of the cache. */
    public void keepWarm(StoredTable entity) {
        engines.keepWarm(entity);
    }

    /** Answers one read-only query over entities, given by dataflow name and then by entity name. */
    public QueryResult query(String sql, Map<String, Map<String, StoredTable>> dataflows) {
        return new ReaderQuery(
                        entities -> engines.open(engines.targetForReader(entities), statement -> {}),
                        engines.hot(),
                        dataflows)
                .run(sql);
    }

    @Override
    public void close() {
        engines.close();
    }
}
