package io.millrace.compute.engine;

import io.millrace.compute.CacheFigures;
import io.millrace.compute.EngineChoice;
import io.millrace.compute.EngineSettings;
import io.millrace.compute.Target;
import io.millrace.compute.spool.Scratch;
import io.millrace.compute.targets.SqlSession;
import io.millrace.compute.targets.duckdb.Copies;
import io.millrace.compute.targets.duckdb.DuckDb;
import io.millrace.compute.targets.duckdb.DuckDbSession;
import io.millrace.compute.targets.h2.H2Cache;
import io.millrace.compute.targets.h2.HotPieces;
import io.millrace.mashup.parquet.StoredTable;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The embedded SQL engines, and what they hold. */
public final class Engines implements AutoCloseable {
    private final EngineChoice choice;
    private final TargetChoice targets;
    private final Scratch scratch;
    private final H2Cache h2;
    private final DuckDb duckDb;
    private final Copies<Long> copies = new Copies<>();
    private final Copies<EntityWriter.Loaded> plainLoads = new Copies<>();
    private final Queue<FoldedRows> leftOpen = new ConcurrentLinkedQueue<>();
    private final boolean owner;
    private final Predicate<Path> trusted;

    public Engines(EngineSettings settings) {
        this.choice = settings.engine();
        this.targets = new TargetChoice(choice);
        this.scratch = new Scratch(settings.scratch());
        this.h2 = new H2Cache(settings.cacheBytes());
        this.duckDb = new DuckDb(scratch, settings.dataFolders(), settings.memoryBytes());
        this.owner = true;
        this.trusted = file -> true;
    }

    private Engines(Engines shared, EngineChoice choice, Predicate<Path> trusted) {
        this.choice = choice;
        this.trusted = trusted;
        this.targets = new TargetChoice(choice);
        this.scratch = shared.scratch.subfolder();
        this.h2 = shared.h2;
        this.duckDb = shared.duckDb;
        this.owner = false;
    }

    /** The same engines, with temporary files of their own, and no memory of what earlier runs computed. */
    public Engines forRun(EngineChoice ownChoice, Predicate<Path> trustedFiles) {
        return new Engines(this, ownChoice, trustedFiles);
    }

    public CacheFigures figures() {
        return h2.figures();
    }

    public Scratch scratch() {
        return scratch;
    }

    public EngineChoice choice() {
        return choice;
    }

    public SqlSession open(Target target, Consumer<String> log) {
        return target == Target.H2 ? h2.openSession(log) : new DuckDbSession(duckDb, scratch, copies, trusted, log);
    }

    void closeAtEnd(FoldedRows rows) {
        leftOpen.add(rows);
    }

    TargetChoice targets() {
        return targets;
    }

    Copies<EntityWriter.Loaded> plainLoads() {
        return plainLoads;
    }

    public HotPieces hot() {
        return new HotPieces(h2);
    }

    /** H2 answers a look-up in microseconds, but only once it holds the tables. */
    public Target targetForReader(Collection<StoredTable> entities) {
        boolean held = choice == EngineChoice.AUTO
                && entities.stream().allMatch(entity -> h2.holds(entity) || hot().covers(entity));
        return held || choice == EngineChoice.H2 ? Target.H2 : Target.DUCKDB;
    }

    /** Once a run uses DuckDB, that reads a small table in place for less than H2 would take to load it. */
    public Target cache(StoredTable entity) {
        boolean small = choice == EngineChoice.AUTO
                && PlanSize.cellsOf(entity) <= TargetChoice.MOST_CELLS_FOR_H2
                && !targets.usesDuckDb();
        if ((small || choice == EngineChoice.H2) && h2.hold(entity)) {
            return Target.H2;
        }
        return choice == EngineChoice.H2 ? Target.MASHUP : Target.DUCKDB;
    }

    public void keepWarm(StoredTable entity) {
        if (entity.rowCount() <= h2.mostRows(entity.schema().size()) / 4) {
            h2.hold(entity);
        }
    }

    @Override
    public void close() {
        try (scratch) {
            leftOpen.forEach(FoldedRows::close);
            if (owner) {
                duckDb.close();
                h2.close();
            }
        }
    }
}
