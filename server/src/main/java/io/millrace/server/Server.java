package io.millrace.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.millrace.compute.ComputeEngine;
import io.millrace.compute.EngineChoice;
import io.millrace.compute.EngineSettings;
import io.millrace.history.History;
import io.millrace.history.HistoryException;
import io.millrace.orchestrator.Commands;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.home.ServerAddress;
import io.millrace.orchestrator.home.Session;
import io.millrace.orchestrator.support.Failures;
import io.millrace.server.access.Grants;
import io.millrace.server.access.Members;
import io.millrace.server.access.Tokens;
import io.millrace.server.access.Users;
import io.millrace.server.access.Vault;
import io.millrace.server.cluster.Nodes;
import io.millrace.server.cluster.Repeater;
import io.millrace.server.cluster.Tables;
import io.millrace.server.hosting.HostedWorkspace;
import io.millrace.server.hosting.WorkspaceFiles;
import io.millrace.server.hosting.WorkspaceRegistry;
import io.millrace.server.queue.Notifier;
import io.millrace.server.queue.RunListener;
import io.millrace.server.queue.RunQueue;
import io.millrace.server.queue.Runner;
import io.millrace.server.queue.Runs;
import io.millrace.server.queue.Timetable;
import io.millrace.server.streams.LiveFlows;
import io.millrace.workspaces.HomeSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything of a server but HTTP. It holds the home from when it is made until it is closed. */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    /**
     * @param adminToken a bearer token that administers the server
     * @param secretKey encrypts credentials, in place of the home's key file
     */
    public record Options(
            Path root,
            Home home,
            @Nullable String adminToken,
            @Nullable String secretKey,
            MeterRegistry meters) {}

    private final Deque<AutoCloseable> parts;
    private final Options options;
    private final HomeSettings settings;
    private final Session session;
    private final Home home;
    private final Tables tables;
    private final Nodes nodes;
    private final Users users;
    private final Tokens tokens;
    private final Members members;
    private final Vault vault;
    private final Grants grants;
    private final WorkspaceRegistry shelf;
    private final WorkspaceFiles files;
    private final ComputeEngine engine;
    private final RunQueue queue;
    private final Runs runs;
    private final Timetable timetable;
    private final Gauges gauges;
    private final Housekeeping housekeeping;
    private final LiveFlows liveFlows;

    private Server(Options options, Deque<AutoCloseable> parts) {
        this.parts = parts;
        this.options = options;
        this.settings = HomeSettings.read(options.home().path());
        String node = UUID.randomUUID().toString().substring(0, 13);
        // Grants are read from the session's database, and the session needs the home that they confine.
        CompletableFuture<Grants> granted = new CompletableFuture<>();
        this.home = options.home().confined(key -> granted.join().permit(key));
        this.shelf = new WorkspaceRegistry(options.root(), home);
        this.session = keep(parts, Session.ofServer(home, node, LOG::info));
        this.tables = new Tables(session.sql(), session.isShared());
        this.vault = new Vault(tables, home, options.secretKey());
        this.grants = new Grants(tables, vault, home);
        granted.complete(grants);
        this.users = new Users(tables, home.clock());
        if (options.adminToken() != null) {
            users.ensureAdmin(true, false);
        }
        this.tokens = new Tokens(tables, home.clock(), options.adminToken());
        this.members = new Members(tables, users);
        this.nodes = new Nodes(tables, home, node, session.isShared(), settings.lease());
        parts.push(nodes::leave);
        if (session.isShared()) {
            keep(parts, new Repeater("heartbeat", settings.lease().dividedBy(5), nodes::beat));
        }
        // Servers that start together must not each give a new workspace a key.
        tables.holding(Tables.Turn.FILES, shelf::all);
        vault.bindUnbound(shelf::byKey);
        this.engine = keep(
                parts,
                new ComputeEngine(new EngineSettings(
                        EngineChoice.AUTO,
                        session.scratchFolder().resolve("engine"),
                        List.of(home.workspacesFolder(), session.scratchFolder()),
                        settings.limits().cacheBytes())));
        Notifier notifier = keep(parts, new Notifier(settings, session, members, options.meters()));
        WarmCache warm = keep(parts, new WarmCache(shelf, engine));
        Runner runner = new Runner(
                session,
                options.home(),
                shelf,
                engine,
                options.meters(),
                settings.limits().refreshTime());
        this.queue = keep(
                parts,
                new RunQueue(
                        tables, nodes, runner, session, new RunListener(shelf, home, notifier, warm::nudge), settings));
        this.runs = new Runs(queue, session.history(), shelf, home);
        this.timetable = keep(parts, new Timetable(session, nodes, shelf, queue, settings.lease()));
        this.files = new WorkspaceFiles(tables, shelf, settings.limits().uploadBytes(), timetable::sync);
        this.gauges = new Gauges(options.meters(), shelf, queue, engine, session);
        this.housekeeping = new Housekeeping(session, shelf, queue, nodes, tokens, settings.historyRetention());
        this.liveFlows = keep(parts, new LiveFlows(this, engine));
    }

    private static <T extends AutoCloseable> T keep(Deque<AutoCloseable> parts, T part) {
        parts.push(part);
        return part;
    }

    /** Takes the home. No run starts until {@link #start}. */
    public static Server open(Options options) {
        Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
        try {
            return new Server(options, parts);
        } catch (RuntimeException e) {
            close(parts, null);
            throw e;
        }
    }

    /** Begins to work, and tells commands that are typed in this home where to reach it. */
    public void start(String url) {
        timetable.syncAll();
        housekeeping.closeAbandonedRuns();
        queue.start();
        liveFlows.start();
        parts.push(new Repeater("watch on the files", Duration.ofSeconds(2), timetable::syncChanged));
        parts.push(new Repeater("housekeeping", Duration.ofMinutes(1), this::tidy));
        new ServerAddress(url, tokens.ofCommands()).announce(home, nodes.self());
        ComputeEngine.warmUp();
    }

    /** Clears what nothing needs any more. A started server does so every minute. */
    public synchronized void tidy() {
        timetable.syncAll();
        housekeeping.run();
    }

    /** The home, in which each workspace reaches only what it has been granted. */
    public Home home() {
        return home;
    }

    public HomeSettings settings() {
        return settings;
    }

    public Session session() {
        return session;
    }

    public History history() {
        return session.history();
    }

    public Tables tables() {
        return tables;
    }

    public Nodes nodes() {
        return nodes;
    }

    public Users users() {
        return users;
    }

    public Tokens tokens() {
        return tokens;
    }

    public Members members() {
        return members;
    }

    public Vault vault() {
        return vault;
    }

    public Grants grants() {
        return grants;
    }

    public WorkspaceRegistry shelf() {
        return shelf;
    }

    public WorkspaceFiles files() {
        return files;
    }

    /** An engine for work in a workspace. It shares the server's caches. Close it. */
    public ComputeEngine engineFor(HostedWorkspace hosted) {
        return engine.forRun(
                EngineChoice.AUTO, file -> home.permit(hosted.key()).trusts(file));
    }

    public MeterRegistry meters() {
        return options.meters();
    }

    public Gauges gauges() {
        return gauges;
    }

    public LiveFlows liveFlows() {
        return liveFlows;
    }

    public RunQueue queue() {
        return queue;
    }

    public Runs runs() {
        return runs;
    }

    Timetable timetable() {
        return timetable;
    }

    /** Whether it takes runs, and can reach its root and its database. */
    public boolean isWell() {
        try {
            return queue.isTaking()
                    && Files.isDirectory(shelf.root())
                    && tables.first("SELECT 1", row -> true).isPresent();
        } catch (HistoryException unreachable) {
            return false;
        }
    }

    public Commands commands() {
        return new ServedCommands(this, options.home());
    }

    /** Stops schedules and runs. Routes still answer, so that callers learn how their runs ended. */
    public void drain() {
        if (parts.contains(queue)) {
            close(parts, queue);
        }
    }

    @Override
    public void close() {
        close(parts, null);
    }

    /** Newest first, down to and including {@code last}. */
    private static void close(Deque<AutoCloseable> parts, @Nullable AutoCloseable last) {
        for (AutoCloseable part = parts.poll(); part != null; part = part == last ? null : parts.poll()) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("A part of the server did not stop cleanly. {}", Failures.describe(e));
            }
        }
    }
}
