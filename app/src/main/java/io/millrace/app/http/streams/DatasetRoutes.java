package io.millrace.app.http.streams;

import io.millrace.app.http.Access;
import io.millrace.app.http.EventStreams;
import io.millrace.app.http.Needs;
import io.millrace.app.http.streams.LiveAnswers.ShownField;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.partitions.live.LiveTable;
import io.millrace.server.Server;
import io.millrace.server.accounts.Admission;
import io.millrace.server.registry.HostedWorkspace;
import io.millrace.server.streams.StreamRegistry;
import io.millrace.streaming.push.PushDataset;
import io.millrace.workspaces.format.LiveFile;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import org.springframework.web.util.UriComponentsBuilder;

/** The keyed push URL, and what Millrace adds to Power BI's dataset routes. */
@RestController
final class DatasetRoutes {
    private static final String DATASETS = "/api/workspaces/{workspace}/datasets";

    record PushTable(String name, long rows, List<ShownField> fields) {}

    /** @param name as SQL and links know it */
    record DatasetState(String id, String name, String mode, String retentionPolicy, List<PushTable> tables) {}

    record PushUrl(String url, String key) {}

    private final Server server;
    private final StreamRegistry streams;
    private final EventStreams events;

    DatasetRoutes(Server server, EventStreams events) {
        this.server = server;
        this.streams = server.streams();
        this.events = events;
    }

    @Needs(value = Access.VIEWER, to = "list the push datasets with their tables")
    @GetMapping(DATASETS)
    List<DatasetState> datasets(HostedWorkspace hosted) {
        return GroupDatasetRoutes.PushedDataset.all(hosted).stream()
                .map(listed -> {
                    PushDataset dataset = streams.dataset(hosted, listed.id());
                    Map<String, LiveTable> stored = dataset.store().newest().tables();
                    List<PushTable> tables = dataset.spec().tables().entrySet().stream()
                            .map(table -> new PushTable(
                                    table.getKey(),
                                    Optional.ofNullable(stored.get(table.getKey()))
                                            .map(LiveTable::rows)
                                            .orElse(0L),
                                    ShownField.of(table.getValue())))
                            .toList();
                    return new DatasetState(
                            listed.id(),
                            StreamRegistry.file(hosted, LiveFile.Sort.PUSH, listed.id())
                                    .name(),
                            listed.defaultMode(),
                            listed.defaultRetentionPolicy(),
                            tables);
                })
                .toList();
    }

    @Needs(value = Access.VIEWER, to = "follow a push table's new rows as server-sent events")
    @GetMapping(DATASETS + "/{dataset}/tables/{table}/events")
    SseEmitter tableEvents(
            Admission admission,
            HostedWorkspace hosted,
            @PathVariable String dataset,
            @PathVariable String table,
            @RequestHeader(name = "Last-Event-ID") @Nullable Long lastEvent,
            @RequestParam(defaultValue = "0") int last) {
        PushDataset rows = streams.dataset(hosted, dataset);
        return LiveAnswers.rows(events, admission, rows.store(), rows.spec().tableNamed(table), lastEvent, last);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "issue a dataset's push URL, in place of any other")
    @PostMapping(DATASETS + "/{dataset}/key")
    PushUrl issuePushUrl(HostedWorkspace hosted, @PathVariable String dataset, HttpServletRequest request) {
        String key = streams.dataset(hosted, dataset).issueKey();
        return new PushUrl(
                ServletUriComponentsBuilder.fromContextPath(request)
                        .pathSegment(
                                "beta",
                                hosted.id(),
                                "datasets",
                                StreamRegistry.idOf(hosted, StreamRegistry.file(hosted, LiveFile.Sort.PUSH, dataset)),
                                "rows")
                        .queryParam("key", key)
                        .toUriString(),
                key);
    }

    @Needs(value = Access.ANYONE, to = "add rows to a push dataset, with its key in the query")
    @PostMapping("/beta/{tenant}/datasets/{dataset}/rows")
    void postRowsWithKey(@PathVariable String dataset, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        // Asking the request for a parameter would consume a body that is sent as a form, as curl's is by default.
        Map<String, String> query = UriComponentsBuilder.newInstance()
                .query(request.getQueryString())
                .build()
                .getQueryParams()
                .toSingleValueMap();
        PushDataset target = server.registry().lastSeen().stream()
                .filter(hosted ->
                        StreamRegistry.find(hosted, LiveFile.Sort.PUSH, dataset).isPresent())
                .map(hosted -> streams.dataset(server.registry().latest(hosted), dataset))
                .filter(candidate -> candidate.accepts(Objects.requireNonNullElse(query.get("key"), "")))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNAUTHENTICATED.because(
                        "This is not the push URL of any dataset. Ask for the dataset's key again."));
        String table = Optional.ofNullable(query.get("table"))
                .map(name -> java.net.URLDecoder.decode(name, StandardCharsets.UTF_8))
                .orElseGet(() -> target.spec().tables().keySet().iterator().next());
        byte[] body = LiveAnswers.body(request);
        LiveAnswers.storing(response, () -> target.add(table, body));
    }
}
