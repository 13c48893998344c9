package io.millrace.orchestrator.home;

import io.millrace.history.Sql;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ReflectionUtils;

/** Spring Batch's state in the metadata database, wired by hand because Spring Boot starts too slowly. */
final class BatchTables {
    /** When the job of a server that died is no longer taken to be under way. */
    private static final Duration GIVEN_UP_AFTER = Duration.ofDays(30);

    private BatchTables() {}

    /** Touches no table, so it can be made while the schema still is. */
    static JobRepository repository(DataSource database, boolean postgreSql) {
        JdbcTransactionManager transactions = new JdbcTransactionManager(database);
        JobRepository bare = new Factory().bare(database, postgreSql, transactions);
        // Spring's own proxy does the same, but is slow to load.
        return (JobRepository) Proxy.newProxyInstance(
                JobRepository.class.getClassLoader(),
                new Class<?>[] {JobRepository.class},
                new InTransaction(bare, new TransactionTemplate(transactions)));
    }

    private record InTransaction(JobRepository bare, TransactionTemplate transaction) implements InvocationHandler {
        @Override
        @SuppressWarnings("NullAway") // A method that gives nothing gives null here.
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            return transaction.execute(status -> ReflectionUtils.invokeMethod(method, bare, arguments));
        }
    }

    private static final class Factory extends JdbcJobRepositoryFactoryBean {
        JobRepository bare(DataSource database, boolean postgreSql, JdbcTransactionManager transactions) {
            try {
                setDataSource(database);
                setDatabaseType(postgreSql ? "POSTGRES" : "SQLITE");
                setTransactionManager(transactions);
                afterPropertiesSet();
                return (JobRepository) getTarget();
            } catch (Exception e) {
                throw new IllegalStateException("Spring Batch did not start", e);
            }
        }
    }

    /** Marks the executions of dead processes. A refresh is planned anew from the manifest, so none is restarted. */
    static void abandonUnfinished(Sql sql) {
        for (String table : List.of("BATCH_JOB_EXECUTION", "BATCH_STEP_EXECUTION")) {
            sql.update("UPDATE " + table + " SET STATUS = 'ABANDONED' WHERE STATUS IN ('STARTING', 'STARTED')");
        }
    }

    /** Deletes the records of jobs that began before a moment, and are not under way. */
    static void forget(Sql sql, Instant before) {
        List<Object[]> jobs = sql.query(
                "SELECT JOB_EXECUTION_ID, JOB_INSTANCE_ID FROM BATCH_JOB_EXECUTION"
                        + " WHERE CREATE_TIME < ? AND (END_TIME IS NOT NULL OR STATUS = 'ABANDONED' OR CREATE_TIME < ?)",
                row -> new Object[] {row.getLong(1), row.getLong(2)},
                Timestamp.from(before),
                Timestamp.from(before.minus(GIVEN_UP_AFTER)));
        for (Object[] job : jobs) {
            sql.transact(() -> {
                sql.update(
                        "DELETE FROM BATCH_STEP_EXECUTION_CONTEXT WHERE STEP_EXECUTION_ID IN"
                                + " (SELECT STEP_EXECUTION_ID FROM BATCH_STEP_EXECUTION WHERE JOB_EXECUTION_ID = ?)",
                        job[0]);
                for (String table :
                        List.of("STEP_EXECUTION", "JOB_EXECUTION_CONTEXT", "JOB_EXECUTION_PARAMS", "JOB_EXECUTION")) {
                    sql.update("DELETE FROM BATCH_" + table + " WHERE JOB_EXECUTION_ID = ?", job[0]);
                }
                return sql.update("DELETE FROM BATCH_JOB_INSTANCE WHERE JOB_INSTANCE_ID = ?", job[1]);
            });
        }
    }
}
