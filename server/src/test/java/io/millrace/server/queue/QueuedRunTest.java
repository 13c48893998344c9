package io.millrace.server.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.orchestrator.plan.RunOptions;
import io.millrace.server.cluster.StoredJson;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueuedRunTest {
    /** As the first release stored it, with neither allowExpiry nor resume. */
    private static final String STORED = """
        {"id": "20240615-060000-00a1b2", "requestedOn": "2024-06-15T06:00:00Z", "workspace": "shop",
         "guestFolder": null, "dataflow": "Staging", "trigger": "ViaApi",
         "options": {"full": true, "partition": null, "parameters": {"Edition": "2"}, "map": {}, "culture": null,
                     "computeMode": null, "engine": "AUTO", "now": null, "atOnce": 30, "rollbackTo": null,
                     "mailOnFailure": null},
         "following": null, "footprint": {"everything": false, "writes": ["Staging"], "reads": []},
         "passed": [], "attempt": 1}""";

    private final QueuedRun run = StoredJson.fromJson(STORED, QueuedRun.class);

    @Test
    void aRunThatTheFirstReleaseQueuedKeepsItsOptions() {
        assertThat(run.options()).isEqualTo(RunOptions.USUAL.with(options -> {
            options.full = true;
            options.parameters = Map.of("Edition", "2");
        }));
    }

    @Test
    void aRetryResumesAndOnlyACrashCountsAsAnAttempt() {
        QueuedRun retry = run.retry(Clock.systemUTC(), true);
        assertThat(retry.id()).isNotEqualTo(run.id());
        assertThat(retry.options()).isEqualTo(run.options().with(options -> options.resume = true));
        assertThat(retry.attempt()).isEqualTo(2);
        assertThat(run.retry(Clock.systemUTC(), false).attempt()).isOne();
        assertThat(StoredJson.fromJson(StoredJson.toJson(retry), QueuedRun.class))
                .isEqualTo(retry);
    }
}
