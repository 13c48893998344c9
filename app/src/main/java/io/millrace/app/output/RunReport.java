package io.millrace.app.output;

import io.millrace.history.Figures;
import io.millrace.history.Outcome;
import io.millrace.history.Run;
import io.millrace.history.Status;
import io.millrace.orchestrator.job.RunResult;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run as a table for people. */
public final class RunReport {
    private RunReport() {}

    /** Prints the table, and why the run did not complete. */
    public static void printEnd(RunResult result, PrintWriter out, PrintWriter err) {
        Run run = result.run();
        print(result, out);
        out.flush();
        if (run.status() != Status.COMPLETED && result.published()) {
            err.println(run.error());
            err.flush();
        } else if (run.status() != Status.COMPLETED) {
            err.println(run.error().isEmpty() ? "The refresh was cancelled." : run.error());
            err.println(
                    run.status() == Status.IN_PROGRESS
                            ? "The storage did not say whether this run was published. 'millrace history' tells once it answers."
                            : "Nothing was published, so the stored data is as it was.");
            err.flush();
        }
    }

    /** One line for each entity, with its partitions added up. */
    public static void print(RunResult result, PrintWriter out) {
        Map<String, List<Outcome>> entities = result.outcomes().stream()
                .collect(Collectors.groupingBy(
                        outcome -> outcome.dataflow() + "/" + outcome.entity()
                                + (outcome.isDelivery()
                                        ? ", " + outcome.partition().toLowerCase(Locale.ROOT)
                                        : ""),
                        LinkedHashMap::new,
                        Collectors.toList()));
        TextTable table =
                new TextTable("Entity", "Status", "Rows", "Time", "Compute engine", "Ran on").alignRight(2, 3);
        entities.forEach((name, outcomes) -> table.add(line(name, outcomes)));
        table.print(out);
        Run run = result.run();
        out.println("Run " + run.id() + ": " + run.status().label()
                + (run.endedOn() == null ? "" : " in " + duration(run)));
    }

    private static List<String> line(String name, List<Outcome> outcomes) {
        Outcome main = Stream.of(Status.FAILED, Status.CANCELLED, Status.COMPLETED)
                .flatMap(status -> outcomes.stream().filter(outcome -> outcome.status() == status))
                .findFirst()
                .orElse(outcomes.get(0));
        List<Figures> figures = outcomes.stream().map(Outcome::figures).toList();
        Optional<Long> rows =
                figures.stream().flatMap(each -> Stream.ofNullable(each.rows())).reduce(Long::sum);
        Optional<OffsetDateTime> start = figures.stream()
                .flatMap(each -> Stream.ofNullable(each.start()))
                .min(Comparator.naturalOrder());
        Optional<OffsetDateTime> end =
                figures.stream().flatMap(each -> Stream.ofNullable(each.end())).max(Comparator.naturalOrder());
        boolean skipped = main.status() == Status.SKIPPED;
        // Only an evaluation has a wait time. An incremental entity may need one to find that nothing changed.
        boolean idle = skipped && figures.stream().allMatch(each -> each.waitTime() == null);
        return List.of(
                name,
                skipped && main.kind().equals("linked")
                        ? "Linked"
                        : main.status().label(),
                rows.map(RunReport::grouped).orElse(""),
                idle || start.isEmpty() || end.isEmpty() ? "" : seconds(Duration.between(start.get(), end.get())),
                skipped ? "" : main.folding().computeEngine(),
                main.folding().ranOn());
    }

    public static String duration(Run run) {
        return run.endedOn() == null ? "" : seconds(Duration.between(run.requestedOn(), run.endedOn()));
    }

    private static String seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).setScale(2, RoundingMode.HALF_UP) + " s";
    }

    static String grouped(long count) {
        return Long.toString(count).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
    }
}
