package io.millrace.app.http.api;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.millrace.app.http.Access;
import io.millrace.app.http.CommandHandler;
import io.millrace.app.http.Needs;
import io.millrace.mashup.value.Cancellation;
import io.millrace.orchestrator.Commands;
import io.millrace.orchestrator.support.Version;
import io.millrace.server.cluster.Nodes;
import io.millrace.server.operations.Gauges;
import io.millrace.server.operations.Health;
import io.millrace.workspaces.settings.HomeSettings;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** What operators, their monitors and the command line use. */
@RestController
final class OperationRoutes {
    record HealthStatus(String status) {}

    record About(
            String version,
            int servers,
            long uploadBytes,
            long querySeconds,
            int queryRows,
            long previewSeconds,
            long refreshSeconds) {}

    private final Health health;
    private final Gauges gauges;
    private final PrometheusMeterRegistry meters;
    private final Nodes nodes;
    private final HomeSettings settings;
    private final Commands served;
    private final CommandHandler handler;
    private final Map<String, Cancellation> commands = new ConcurrentHashMap<>();

    OperationRoutes(
            Health health,
            Gauges gauges,
            PrometheusMeterRegistry meters,
            Nodes nodes,
            HomeSettings settings,
            Commands served,
            CommandHandler handler) {
        this.health = health;
        this.gauges = gauges;
        this.meters = meters;
        this.nodes = nodes;
        this.settings = settings;
        this.served = served;
        this.handler = handler;
    }

    @Needs(value = Access.ANYONE, to = "see whether the server is well")
    @GetMapping("/actuator/health")
    ResponseEntity<HealthStatus> health() {
        return health.isWell()
                ? ResponseEntity.ok(new HealthStatus("UP"))
                : ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE).body(new HealthStatus("DOWN"));
    }

    @Needs(value = Access.MONITOR, to = "read the metrics")
    @GetMapping("/actuator/prometheus")
    ResponseEntity<String> metrics() {
        gauges.update();
        return ResponseEntity.ok()
                .header(HttpHeaders.CONTENT_TYPE, "text/plain;version=0.0.4;charset=utf-8")
                .body(meters.scrape());
    }

    @Needs(value = Access.SIGNED_IN, to = "see the server's version and limits")
    @GetMapping("/api/server")
    About about() {
        HomeSettings.Limits limits = settings.limits();
        return new About(
                Version.CURRENT,
                nodes.alive().size(),
                limits.uploadBytes(),
                limits.queryTime().toSeconds(),
                limits.queryRows(),
                limits.previewTime().toSeconds(),
                limits.refreshTime().toSeconds());
    }

    @Hidden
    @Needs(value = Access.COMMAND_LINE, to = "run a command")
    @PostMapping("/api/commands/{id}")
    void command(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Cancellation cancellation = new Cancellation();
        commands.put(id, cancellation);
        try {
            response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
            handler.answer(request.getInputStream(), response.getOutputStream(), served, cancellation);
        } finally {
            commands.remove(id);
        }
    }

    @Hidden
    @Needs(value = Access.COMMAND_LINE, to = "interrupt a command")
    @DeleteMapping("/api/commands/{id}")
    void interrupt(@PathVariable String id) {
        Optional.ofNullable(commands.get(id)).ifPresent(Cancellation::cancel);
    }
}
