package io.millrace.app.http.page;

import io.millrace.app.http.Access;
import io.millrace.app.http.ETags;
import io.millrace.app.http.Needs;
import io.millrace.app.http.Required;
import io.millrace.server.editing.Dashboards;
import io.millrace.server.registry.HostedWorkspace;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A workspace's saved tiles. */
@RestController
@RequestMapping("/api/workspaces/{workspace}/dashboard")
record DashboardRoutes(Dashboards dashboards) {
    record NewTiles(@Required List<Dashboards.Tile> tiles) {}

    @Needs(value = Access.VIEWER, to = "see the dashboard")
    @GetMapping
    ResponseEntity<Dashboards.Dashboard> dashboard(HostedWorkspace hosted) {
        Dashboards.Dashboard dashboard = dashboards.of(hosted);
        return ETags.answer(dashboard.version(), dashboard);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "save the dashboard")
    @PutMapping
    ResponseEntity<Dashboards.Dashboard> saveDashboard(
            HostedWorkspace hosted,
            @RequestBody NewTiles body,
            @RequestHeader(HttpHeaders.IF_MATCH) @Nullable String version) {
        Dashboards.Dashboard saved = dashboards.save(hosted, body.tiles(), ETags.required(version));
        return ETags.answer(saved.version(), saved);
    }
}
