package io.millrace.server.schedule;

import io.millrace.orchestrator.home.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** Makes a Quartz scheduler that keeps its state in the metadata database, in a cluster if that is shared. */
final class QuartzSetup {
    private static final String NAME = "millrace";

    private QuartzSetup() {}

    static synchronized Scheduler scheduler(Session session, String node, Duration lease) throws SchedulerException {
        DBConnectionManager.getInstance().addConnectionProvider(node, new Connections(session.dataSource()));
        Properties settings = new Properties();
        Map.ofEntries(
                        Map.entry("scheduler.instanceName", NAME),
                        Map.entry("scheduler.instanceId", node),
                        Map.entry("scheduler.makeSchedulerThreadDaemon", "true"),
                        // A server learns of triggers that others stored only when it looks again.
                        Map.entry("scheduler.idleWaitTime", session.isShared() ? "1000" : "30000"),
                        Map.entry("threadPool.threadCount", "2"),
                        Map.entry("threadPool.makeThreadsDaemons", "true"),
                        Map.entry("jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX"),
                        // This delegate reads binary columns as bytes, which SQLite's driver needs too.
                        Map.entry("jobStore.driverDelegateClass", "org.quartz.impl.jdbcjobstore.PostgreSQLDelegate"),
                        // Holding SQLite's one writing connection is the lock. A second lock could deadlock with it.
                        Map.entry("jobStore.useDBLocks", "true"),
                        Map.entry(
                                "jobStore.selectWithLockSQL",
                                "SELECT * FROM {0}LOCKS WHERE SCHED_NAME = {1} AND LOCK_NAME = ?"
                                        + (session.isShared() ? " FOR UPDATE" : "")),
                        Map.entry("jobStore.misfireThreshold", "10000"),
                        Map.entry("jobStore.dataSource", node),
                        Map.entry("jobStore.useProperties", "true"),
                        Map.entry("jobStore.makeThreadsDaemons", "true"),
                        Map.entry("jobStore.isClustered", String.valueOf(session.isShared())),
                        Map.entry("jobStore.acquireTriggersWithinLock", "true"),
                        Map.entry("jobStore.dbRetryInterval", "2000"),
                        Map.entry("jobStore.clusterCheckinInterval", String.valueOf(lease.toMillis() / 3)))
                .forEach((name, value) -> settings.put("org.quartz." + name, value));
        Scheduler scheduler = new StdSchedulerFactory(settings).getScheduler();
        // Quartz would hand this scheduler to the next server that starts in the same process.
        SchedulerRepository.getInstance().remove(NAME);
        return scheduler;
    }

    private record Connections(DataSource database) implements ConnectionProvider {
        @Override
        public Connection getConnection() throws SQLException {
            return database.getConnection();
        }

        @Override
        public void initialize() {
            // The session owns the pool.
        }

        @Override
        public void shutdown() {
            // The session owns the pool.
        }
    }
}
