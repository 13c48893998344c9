package io.millrace.app.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.history.Figures;
import io.millrace.history.Folding;
import io.millrace.history.Outcome;
import io.millrace.history.Run;
import io.millrace.history.Status;
import io.millrace.orchestrator.job.RunResult;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunReportTest {
    private static final OffsetDateTime START = OffsetDateTime.parse("2024-03-10T12:00:00Z");

    private static Outcome skipped(String entity, Duration waited) {
        Figures figures =
                new Figures(START, START.plusSeconds(3), Duration.ofSeconds(3), null, null, null, null, waited);
        return new Outcome("D", entity, "staging", "NA", Status.SKIPPED, figures, Folding.NONE, "", "");
    }

    @Test
    void aSkippedEntityHasATimeOnlyIfItLookedForChanges() {
        Run run = new Run("1", "shop", "OnDemand", null, START, null, Status.COMPLETED, "", null);
        List<Outcome> rows = List.of(skipped("Looked", Duration.ZERO), skipped("Looked", null), skipped("Idle", null));
        StringWriter out = new StringWriter();
        RunReport.print(new RunResult(run, rows), new PrintWriter(out));
        assertThat(out.toString())
                .containsPattern("D/Looked +Skipped +3.00 s")
                .containsPattern("(?m)D/Idle +Skipped *$");
    }
}
