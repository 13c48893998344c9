package io.millrace.app.http.streams;

import io.millrace.app.http.Access;
import io.millrace.app.http.EventStreams;
import io.millrace.app.http.Needs;
import io.millrace.app.http.api.Downloads;
import io.millrace.app.http.streams.LiveAnswers.ShownField;
import io.millrace.app.output.Rows;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import io.millrace.server.Server;
import io.millrace.server.accounts.Admission;
import io.millrace.server.accounts.Disclosure;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.server.streams.StreamRegistry;
import io.millrace.streaming.definition.InputSpec;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.run.LiveStream;
import io.millrace.streaming.run.RuntimeError;
import io.millrace.streaming.run.StreamFailures;
import io.millrace.streaming.run.StreamStatus;
import io.millrace.workspaces.format.LiveFile;
import io.millrace.workspaces.model.EntityName;
import io.millrace.workspaces.settings.Setting;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** Running streams: their life cycle, their HTTP inputs, their errors and their new rows. */
@RestController
@RequestMapping("/api/workspaces/{workspace}/streams")
final class StreamRoutes {
    /** An input that feeds an output. One that reads a table of the workspace names it. */
    record Feeder(String input, String type, @Nullable EntityName table) {
        static List<Feeder> of(StreamPlan plan, String output) {
            Set<String> feeding = Optional.ofNullable(plan.outputs().get(output))
                    .map(node -> plan.inputsOf(node.name()))
                    .orElse(Set.of());
            return plan.inputs().values().stream()
                    .filter(input -> feeding.contains(input.name()))
                    .map(input -> new Feeder(input.name(), input.kind().label(), tableOf(input)))
                    .toList();
        }

        private static @Nullable EntityName tableOf(InputSpec input) {
            Setting settings = input.settings();
            return switch (input.kind()) {
                case ENTITY ->
                    new EntityName(
                            settings.get("dataflow").text(),
                            settings.get("entity").text());
                case PUSH ->
                    new EntityName(
                            settings.get("dataset").text(),
                            settings.get("table").text());
                default -> null;
            };
        }
    }

    record StreamOutput(String name, long rows, List<ShownField> fields, List<Feeder> feeders) {}

    record StreamState(
            String name,
            String state,
            @Nullable String node,
            @Nullable Instant since,
            String error,
            List<StreamStatus.Input> inputs,
            List<StreamOutput> outputs,
            long runtimeErrors) {
        static StreamState of(LiveStream stream, Disclosure disclosure) {
            StreamStatus status = stream.status();
            return new StreamState(
                    status.name(),
                    status.state(),
                    status.node(),
                    status.since(),
                    disclosure.problem(status.error()),
                    status.inputs().stream()
                            .map(input -> input.withProblem(disclosure.problem(input.problem())))
                            .toList(),
                    status.outputs().stream()
                            .map(output -> new StreamOutput(
                                    output.name(),
                                    output.rows(),
                                    ShownField.of(output.fields()),
                                    Feeder.of(stream.plan(), output.name())))
                            .toList(),
                    status.runtimeErrors());
        }
    }

    private final StreamRegistry streams;
    private final EventStreams events;

    StreamRoutes(Server server, EventStreams events) {
        this.streams = server.streams();
        this.events = events;
    }

    @Needs(value = Access.VIEWER, to = "list the streams")
    @GetMapping
    List<StreamState> streams(HostedWorkspace hosted, Disclosure disclosure) {
        return StreamRegistry.files(hosted, LiveFile.Sort.STREAM).stream()
                .map(file -> stream(hosted, disclosure, file.name()))
                .toList();
    }

    @Needs(value = Access.VIEWER, to = "see how a stream is doing")
    @GetMapping("/{stream}")
    StreamState stream(HostedWorkspace hosted, Disclosure disclosure, @PathVariable String stream) {
        return StreamState.of(streams.stream(hosted, stream), disclosure);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "start a stream")
    @PostMapping("/{stream}/start")
    StreamState startStream(
            HostedWorkspace hosted,
            @PathVariable String stream,
            @RequestParam(defaultValue = "false") boolean discard) {
        streams.stream(hosted, stream).start(discard);
        return stream(hosted, Disclosure.FULL, stream);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "stop a stream")
    @PostMapping("/{stream}/stop")
    StreamState stopStream(HostedWorkspace hosted, @PathVariable String stream) throws InterruptedException {
        streams.stream(hosted, stream).stop();
        return stream(hosted, Disclosure.FULL, stream);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "send events, as a JSON array or JSON Lines")
    @PostMapping("/{stream}/inputs/{input}")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void sendEvents(
            HostedWorkspace hosted,
            @PathVariable String stream,
            @PathVariable String input,
            @RequestHeader(name = "Idempotency-Key", defaultValue = "") String key,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        byte[] body = LiveAnswers.body(request);
        LiveAnswers.storing(response, () -> streams.stream(hosted, stream).push(input, key, body));
    }

    @Needs(value = Access.CONTRIBUTOR, to = "list a stream's runtime errors, newest first")
    @GetMapping("/{stream}/errors")
    List<RuntimeError> runtimeErrors(
            HostedWorkspace hosted,
            @PathVariable String stream,
            @RequestParam @Nullable Instant from,
            @RequestParam @Nullable Instant to,
            @RequestParam(defaultValue = "1000") int limit) {
        return RuntimeError.read(
                streams.stream(hosted, stream).store(),
                from == null ? Instant.MIN : from,
                to == null ? Instant.MAX : to,
                Math.max(0, limit));
    }

    @Needs(value = Access.CONTRIBUTOR, to = "download a stream's runtime errors")
    @GetMapping(path = "/{stream}/errors", params = "format=csv")
    void runtimeErrorsCsv(
            HostedWorkspace hosted,
            @PathVariable String stream,
            @RequestParam @Nullable Instant from,
            @RequestParam @Nullable Instant to,
            @RequestParam(defaultValue = "1000000") int limit,
            HttpServletResponse response)
            throws IOException {
        List<RuntimeError> errors = runtimeErrors(hosted, stream, from, to, limit);
        PrintWriter out = Downloads.csv(response, stream + " errors", true);
        Rows.printCsv(
                List.of("time", "step", "message", "data"),
                Cursor.<RuntimeError>of(errors)
                        .map(error -> Stream.of(error.time().toString(), error.step(), error.message(), error.data())
                                .map(TextValue::of)
                                .toArray(Value[]::new)),
                true,
                out);
        out.flush();
    }

    @Needs(value = Access.VIEWER, to = "follow an output's new rows as server-sent events")
    @GetMapping("/{stream}/outputs/{output}/events")
    SseEmitter outputEvents(
            Admission admission,
            HostedWorkspace hosted,
            @PathVariable String stream,
            @PathVariable String output,
            @RequestHeader(name = "Last-Event-ID") @Nullable Long lastEvent,
            @RequestParam(defaultValue = "0") int last) {
        LiveStream live = streams.stream(hosted, stream);
        Set<String> outputs = new TreeSet<>(live.plan().outputs().keySet());
        outputs.addAll(live.store().newest().entities().keySet());
        if (!outputs.contains(output)) {
            throw StreamFailures.missing("output", output, outputs);
        }
        return LiveAnswers.rows(events, admission, live.store(), output, lastEvent, last);
    }
}
