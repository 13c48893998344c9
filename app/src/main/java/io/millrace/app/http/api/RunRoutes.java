package io.millrace.app.http.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.millrace.app.http.Access;
import io.millrace.app.http.EventStreams;
import io.millrace.app.http.Needs;
import io.millrace.app.http.Required;
import io.millrace.app.output.Rows;
import io.millrace.history.Figures;
import io.millrace.history.Folding;
import io.millrace.history.History;
import io.millrace.history.HistoryCsv;
import io.millrace.history.Outcome;
import io.millrace.history.Run;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.orchestrator.Rollback;
import io.millrace.orchestrator.plan.Effect;
import io.millrace.orchestrator.plan.RefreshRequest;
import io.millrace.orchestrator.plan.RunOptions;
import io.millrace.server.Server;
import io.millrace.server.accounts.Admission;
import io.millrace.server.accounts.Caller;
import io.millrace.server.accounts.Disclosure;
import io.millrace.server.queue.QueuedRun;
import io.millrace.server.queue.Runs;
import io.millrace.server.reading.Overview;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.workspaces.format.LiveFile;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** Starting runs, following them, and their history. */
@RestController
@RequestMapping("/api/workspaces/{workspace}")
final class RunRoutes {
    private static final int LONGEST_WAIT_SECONDS = 600;
    private static final int MOST_RUNS = 10_000;

    /** @param dataflow null for the whole workspace */
    record NewRun(
            @Nullable String dataflow,
            boolean full,
            boolean allowExpiry,
            @Nullable String partition,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable Map<String, String> parameters) {}

    record NewRollback(@Required String to, @Nullable String dataflow) {}

    /** A row of the history CSV. */
    record Work(
            String dataflow,
            String entity,
            String kind,
            String partition,
            String status,
            @Nullable OffsetDateTime start,
            @Nullable OffsetDateTime end,
            @Nullable Long durationMs,
            @Nullable Long waitMs,
            @Nullable Long processorMs,
            @Nullable Long rows,
            @Nullable Long bytes,
            @Nullable Long peakKilobytes,
            String computeEngine,
            String ranOn,
            List<Folding.Step> steps,
            List<String> sql,
            String error,
            String note) {
        static Work of(Outcome outcome) {
            Figures figures = outcome.figures();
            Folding folding = outcome.folding();
            return new Work(
                    outcome.dataflow(),
                    outcome.entity(),
                    outcome.kind(),
                    outcome.partition(),
                    outcome.status().label(),
                    figures.start(),
                    figures.end(),
                    HistoryCsv.millis(figures.duration()),
                    HistoryCsv.millis(figures.waitTime()),
                    HistoryCsv.millis(figures.processorTime()),
                    figures.rows(),
                    figures.bytes(),
                    figures.peakKilobytes(),
                    folding.computeEngine(),
                    folding.ranOn(),
                    folding.steps(),
                    folding.sql(),
                    outcome.error(),
                    outcome.fullNote());
        }
    }

    /** @param working what it is working on, with the rows written so far */
    record RunDetail(
            Overview.RunSummary run,
            List<Work> outcomes,
            Map<String, Long> working,
            Map<String, Instant> workingSince) {}

    private final Server server;
    private final Runs runs;
    private final EventStreams streams;

    RunRoutes(Server server, EventStreams streams) {
        this.server = server;
        this.runs = server.runs();
        this.streams = streams;
    }

    private static @Nullable String nameOf(HostedWorkspace hosted, @Nullable String dataflow) {
        return dataflow == null
                ? null
                : hosted.folder()
                        .live(dataflow)
                        .map(LiveFile::name)
                        .orElseGet(() -> hosted.dataflow(dataflow).name());
    }

    @Needs(value = Access.CONTRIBUTOR, to = "refresh")
    @PostMapping("/runs")
    ResponseEntity<RunDetail> refresh(
            Caller caller,
            Admission admission,
            HostedWorkspace hosted,
            @RequestBody(required = false) @Nullable NewRun given,
            @RequestParam(defaultValue = "0") int wait) {
        NewRun run = Objects.requireNonNullElse(given, new NewRun(null, false, false, null, null));
        RunOptions options = RunOptions.USUAL.with(asked -> {
            asked.full = run.full();
            asked.allowExpiry = run.allowExpiry();
            asked.partition = run.partition();
            asked.parameters = Objects.requireNonNullElse(run.parameters(), Map.of());
        });
        return started(
                admission,
                hosted,
                runs.request(
                        hosted,
                        nameOf(hosted, run.dataflow()),
                        caller.session() ? RefreshRequest.ON_DEMAND : QueuedRun.VIA_API,
                        options,
                        false),
                wait);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "publish an earlier run's data again")
    @PostMapping("/rollback")
    ResponseEntity<RunDetail> rollback(
            Admission admission,
            HostedWorkspace hosted,
            @RequestBody NewRollback rollback,
            @RequestParam(defaultValue = "0") int wait) {
        return started(
                admission,
                hosted,
                runs.request(
                        hosted,
                        nameOf(hosted, rollback.dataflow()),
                        Rollback.TRIGGER,
                        RunOptions.rollback(rollback.to()),
                        false),
                wait);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "see what a rollback would change")
    @GetMapping("/rollback")
    List<Effect> rollbackEffects(
            HostedWorkspace hosted, @RequestParam String to, @RequestParam @Nullable String dataflow) {
        return Rollback.preview(
                hosted.store(), hosted.folder().selecting(nameOf(hosted, dataflow)), to, server.history());
    }

    @Needs(value = Access.CONTRIBUTOR, to = "see what stored history a full refresh would discard")
    @GetMapping("/full-refresh")
    List<Effect> fullRefreshEffects(HostedWorkspace hosted, @RequestParam @Nullable String dataflow) {
        return Effect.ofFullRefresh(
                hosted.folder().selecting(nameOf(hosted, dataflow)),
                hosted.store().current());
    }

    private ResponseEntity<RunDetail> started(Admission admission, HostedWorkspace hosted, Runs.Seen queued, int wait) {
        RunDetail detail = run(admission, hosted, queued.run().id(), wait);
        return ResponseEntity.status(detail.run().endedOn() == null ? HttpStatus.ACCEPTED : HttpStatus.OK)
                .header(
                        HttpHeaders.LOCATION,
                        "/api/workspaces/" + hosted.id() + "/runs/"
                                + queued.run().id())
                .body(detail);
    }

    @Needs(value = Access.VIEWER, to = "see a run, after waiting some seconds for it to end")
    @GetMapping("/runs/{run}")
    RunDetail run(
            Admission admission,
            HostedWorkspace hosted,
            @PathVariable String run,
            @RequestParam(defaultValue = "0") int wait) {
        Runs.Seen seen = runs.await(hosted, run, Duration.ofSeconds(Math.min(wait, LONGEST_WAIT_SECONDS)));
        if (!admission.stillHolds()) {
            throw ErrorCode.UNAUTHENTICATED.because("The token or the role ended during the wait. Ask again.");
        }
        Disclosure disclosure = admission.disclosure();
        String id = seen.run().id();
        return new RunDetail(
                Overview.RunSummary.of(seen, null, disclosure),
                server.history().outcomes(id).stream()
                        .map(disclosure::of)
                        .map(Work::of)
                        .toList(),
                server.queue().events().working(id),
                server.queue().events().workingSince(id));
    }

    @Needs(value = Access.CONTRIBUTOR, to = "cancel a run")
    @PostMapping("/runs/{run}/cancel")
    RunDetail cancel(
            Admission admission,
            HostedWorkspace hosted,
            @PathVariable String run,
            @RequestParam(defaultValue = "0") int wait) {
        Runs.Seen seen = runs.get(hosted, run);
        runs.cancel(seen);
        return run(admission, hosted, seen.run().id(), wait);
    }

    @Needs(value = Access.VIEWER, to = "list runs, newest first")
    @GetMapping("/runs")
    List<Overview.RunSummary> runs(
            Disclosure disclosure,
            HostedWorkspace hosted,
            @RequestParam @Nullable String dataflow,
            @RequestParam @Nullable String from,
            @RequestParam @Nullable String to,
            @RequestParam(defaultValue = "100") int limit) {
        History.Filter filter = filter(hosted, dataflow, from, to, Math.max(0, Math.min(limit, MOST_RUNS)));
        return runs.list(hosted, filter).stream()
                .map(seen -> Overview.RunSummary.of(seen, filter.dataflow(), disclosure))
                .toList();
    }

    private static History.Filter filter(
            HostedWorkspace hosted, @Nullable String dataflow, @Nullable String from, @Nullable String to, int most) {
        ZoneId zone = hosted.folder().settings().timeZone();
        return new History.Filter(nameOf(hosted, dataflow), moment(from, zone, 0), moment(to, zone, 1), most);
    }

    /** A date is one of the workspace's days, and a range includes its last. */
    private static @Nullable OffsetDateTime moment(@Nullable String text, ZoneId zone, int daysLater) {
        if (text == null) {
            return null;
        }
        try {
            // A plus sign that was not escaped arrives as a space.
            return text.contains("T")
                    ? OffsetDateTime.parse(text.replace(' ', '+'))
                    : LocalDate.parse(text)
                            .plusDays(daysLater)
                            .atStartOfDay(zone)
                            .toOffsetDateTime();
        } catch (DateTimeException e) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "'from' and 'to' are dates such as 2024-06-30, or moments such as 2024-06-30T06:00:00Z, not '"
                            + text + "'.");
        }
    }

    @Needs(value = Access.VIEWER, to = "download a run's history")
    @GetMapping("/runs/{run}/history")
    void runHistory(
            Disclosure disclosure,
            HostedWorkspace hosted,
            @PathVariable String run,
            @RequestParam @Nullable String dataflow,
            @RequestParam(defaultValue = "csv") String format,
            HttpServletResponse response)
            throws IOException {
        Run found = runs.get(hosted, run).run();
        download(disclosure, List.of(found), nameOf(hosted, dataflow), "history-" + found.id(), format, response);
    }

    @Needs(value = Access.VIEWER, to = "download the history of a range of dates")
    @GetMapping("/history")
    void history(
            Disclosure disclosure,
            HostedWorkspace hosted,
            @RequestParam @Nullable String dataflow,
            @RequestParam @Nullable String from,
            @RequestParam @Nullable String to,
            @RequestParam(defaultValue = "csv") String format,
            HttpServletResponse response)
            throws IOException {
        History.Filter filter = filter(hosted, dataflow, from, to, Integer.MAX_VALUE);
        download(
                disclosure,
                server.history().runs(hosted.key(), filter),
                filter.dataflow(),
                "history-" + hosted.name(),
                format,
                response);
    }

    private void download(
            Disclosure disclosure,
            List<Run> found,
            @Nullable String dataflow,
            String name,
            String format,
            HttpServletResponse response)
            throws IOException {
        int dataflowColumn = HistoryCsv.columns().indexOf("Dataflow name");
        Stream<List<String>> rows = found.stream()
                .flatMap(run -> HistoryCsv.rows(
                        disclosure.of(run),
                        server.history().outcomes(run.id()).stream()
                                .map(disclosure::of)
                                .toList())
                        .stream())
                .filter(row -> dataflow == null || row.get(dataflowColumn).equals(dataflow));
        PrintWriter out;
        if (Downloads.isCsv(format)) {
            out = Downloads.csv(response, name, false);
            out.print(HistoryCsv.line(HistoryCsv.columns()));
            rows.forEach(row -> out.print(HistoryCsv.inertLine(row)));
        } else {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            out = new PrintWriter(response.getOutputStream(), false, StandardCharsets.UTF_8);
            Rows.printJson(
                    HistoryCsv.columns(),
                    Cursor.of(rows.toList())
                            .map(row -> row.stream().map(TextValue::of).toArray(Value[]::new)),
                    out);
        }
        out.flush();
    }

    @Needs(value = Access.VIEWER, to = "follow the workspace's runs, by server-sent events")
    @GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    SseEmitter events(Admission admission, HostedWorkspace hosted) {
        return streams.open(
                admission,
                send -> server.queue()
                        .events()
                        .listen(
                                hosted.key(),
                                event -> send.accept(SseEmitter.event()
                                        .data(event.shown(admission.disclosure()), MediaType.APPLICATION_JSON))));
    }
}
