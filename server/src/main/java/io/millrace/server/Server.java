package io.millrace.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.millrace.compute.EngineChoice;
import io.millrace.compute.EngineSettings;
import io.millrace.compute.engine.ComputeEngine;
import io.millrace.history.History;
import io.millrace.history.HistoryException;
import io.millrace.orchestrator.Commands;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.home.ServerAddress;
import io.millrace.orchestrator.home.Session;
import io.millrace.orchestrator.support.Failures;
import io.millrace.server.accounts.AccessTokens;
import io.millrace.server.accounts.Members;
import io.millrace.server.accounts.Users;
import io.millrace.server.cluster.Nodes;
import io.millrace.server.cluster.Repeater;
import io.millrace.server.cluster.ServerDatabase;
import io.millrace.server.grants.Grants;
import io.millrace.server.grants.Vault;
import io.millrace.server.notify.Notifier;
import io.millrace.server.operations.Gauges;
import io.millrace.server.operations.Housekeeping;
import io.millrace.server.queue.DownstreamRuns;
import io.millrace.server.queue.RunQueue;
import io.millrace.server.queue.Runner;
import io.millrace.server.queue.Runs;
import io.millrace.server.queue.ServedCommands;
import io.millrace.server.reading.WarmCache;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.server.registry.WorkspaceFiles;
import io.millrace.server.registry.WorkspaceRegistry;
import io.millrace.server.schedule.Schedules;
import io.millrace.server.streams.StreamRegistry;
import io.millrace.workspaces.settings.HomeSettings;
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
    private final ServerDatabase database;
    private final Nodes nodes;
    private final Users users;
    private final AccessTokens tokens;
    private final Members members;
    private final Vault vault;
    private final Grants grants;
    private final WorkspaceRegistry registry;
    private final WorkspaceFiles files;
    private final ComputeEngine engine;
    private final RunQueue queue;
    private final Runs runs;
    private final Schedules schedules;
    private final Gauges gauges;
    private final Housekeeping housekeeping;
    private final StreamRegistry streams;

    private Server(Options options, Deque<AutoCloseable> parts) {
        this.parts = parts;
        this.options = options;
        this.settings = HomeSettings.read(options.home().path());
        String node = UUID.randomUUID().toString().substring(0, 13);
        // Grants are read from the session's database, and the session needs the home that they confine.
        CompletableFuture<Grants> granted = new CompletableFuture<>();
        this.home = options.home().confined(key -> granted.join().permit(key));
        this.registry = new WorkspaceRegistry(options.root(), home);
        this.session = keep(parts, Session.ofServer(home, node, LOG::info));
        this.database = new ServerDatabase(session.sql(), session.isShared());
        this.vault = new Vault(database, home, options.secretKey());
        this.grants = new Grants(database, vault, home);
        granted.complete(grants);
        this.users = new Users(database, home.clock());
        if (options.adminToken() != null) {
            users.ensureAdmin(true, false);
        }
        this.tokens = new AccessTokens(database, home.clock(), options.adminToken());
        this.members = new Members(database, users);
        this.nodes = new Nodes(database, home, node, session.isShared(), settings.lease());
        parts.push(nodes::leave);
        if (session.isShared()) {
            keep(parts, new Repeater("heartbeat", settings.lease().dividedBy(5), nodes::beat));
        }
        // Servers that start together must not each give a new workspace a key.
        database.holding(ServerDatabase.Lock.FILES, registry::all);
        vault.bindUnbound(registry::byKey);
        this.engine = keep(
                parts,
                new ComputeEngine(new EngineSettings(
                        EngineChoice.AUTO,
                        session.scratchFolder().resolve("engine"),
                        List.of(home.workspacesFolder(), session.scratchFolder()),
                        settings.limits().cacheBytes())));
        Notifier notifier = keep(parts, new Notifier(settings, session, registry, members, options.meters()));
        WarmCache warm = keep(parts, new WarmCache(registry, engine));
        Runner runner = new Runner(
                session,
                options.home(),
                registry,
                engine,
                options.meters(),
                settings.limits().refreshTime());
        this.queue = keep(
                parts,
                new RunQueue(
                        database,
                        nodes,
                        runner,
                        session,
                        new DownstreamRuns(registry, home),
                        List.of(warm, notifier),
                        settings));
        this.runs = new Runs(queue, session.history(), registry, home);
        this.schedules = keep(parts, new Schedules(session, nodes, registry, queue, settings.lease()));
        this.files = new WorkspaceFiles(database, registry, settings.limits().uploadBytes(), schedules::sync);
        this.gauges = new Gauges(options.meters(), registry, queue, engine, session);
        this.housekeeping = new Housekeeping(session, registry, queue, nodes, tokens, settings.historyRetention());
        this.streams = keep(parts, new StreamRegistry(this, engine));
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
        schedules.syncAll();
        housekeeping.closeAbandonedRuns();
        queue.start();
        streams.start();
        parts.push(new Repeater("watch on the files", Duration.ofSeconds(2), schedules::syncChanged));
        parts.push(new Repeater("housekeeping", Duration.ofMinutes(1), this::tidy));
        new ServerAddress(url, tokens.ofCommands()).announce(home, nodes.self());
        ComputeEngine.warmUp();
    }

    /** Clears what nothing needs any more. A started server does so every minute. */
    public synchronized void tidy() {
        schedules.syncAll();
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

    public ServerDatabase database() {
        return database;
    }

    public Nodes nodes() {
        return nodes;
    }

    public Users users() {
        return users;
    }

    public AccessTokens tokens() {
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

    public WorkspaceRegistry registry() {
        return registry;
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

    public StreamRegistry streams() {
        return streams;
    }

    public RunQueue queue() {
        return queue;
    }

    public Runs runs() {
        return runs;
    }

    public Schedules schedules() {
        return schedules;
    }

    /** Whether it takes runs, and can reach its root and its database. */
    public boolean isWell() {
        try {
            return queue.isTaking()
                    && Files.isDirectory(registry.root())
                    && database.first("SELECT 1", row -> true).isPresent();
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
