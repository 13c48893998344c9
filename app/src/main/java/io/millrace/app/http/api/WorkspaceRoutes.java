package io.millrace.app.http.api;

import io.millrace.app.http.Access;
import io.millrace.app.http.ETags;
import io.millrace.app.http.Needs;
import io.millrace.app.http.Required;
import io.millrace.server.accounts.Admission;
import io.millrace.server.accounts.Admissions;
import io.millrace.server.accounts.Caller;
import io.millrace.server.accounts.Role;
import io.millrace.server.editing.WorkspaceEdits;
import io.millrace.server.reading.Overview.WorkspaceSummary;
import io.millrace.server.registry.HostedWorkspace;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Workspaces and their settings. */
@RestController
@RequestMapping("/api/workspaces")
record WorkspaceRoutes(Admissions admissions, WorkspaceEdits edits) {
    record Naming(@Required String name) {}

    @Needs(value = Access.SIGNED_IN, to = "list your workspaces")
    @GetMapping
    List<WorkspaceSummary> workspaces(Caller caller) {
        return admissions.of(caller).stream().map(this::workspace).toList();
    }

    @Needs(value = Access.SIGNED_IN, to = "create a workspace")
    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    WorkspaceSummary createWorkspace(Caller caller, @RequestBody Naming naming) {
        return WorkspaceSummary.of(edits.create(naming.name(), caller), Role.ADMIN);
    }

    @Needs(value = Access.VIEWER, to = "see a workspace")
    @GetMapping("/{workspace}")
    WorkspaceSummary workspace(Admission admission) {
        return WorkspaceSummary.of(admission.workspace(), admission.role());
    }

    @Needs(value = Access.ADMIN, to = "rename a workspace")
    @PatchMapping("/{workspace}")
    WorkspaceSummary renameWorkspace(Caller caller, HostedWorkspace hosted, @RequestBody Naming naming) {
        edits.rename(hosted, naming.name());
        return workspace(admissions.to(caller, hosted.id()));
    }

    @Needs(value = Access.ADMIN, to = "delete a workspace")
    @DeleteMapping("/{workspace}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteWorkspace(HostedWorkspace hosted) {
        edits.delete(hosted);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "read a workspace's settings")
    @GetMapping("/{workspace}/settings")
    ResponseEntity<WorkspaceEdits.Settings> workspaceSettings(HostedWorkspace hosted) {
        WorkspaceEdits.Settings settings = edits.settings(hosted);
        return ETags.answer(settings.version(), settings);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "change a workspace's settings")
    @PatchMapping("/{workspace}/settings")
    ResponseEntity<WorkspaceEdits.Settings> changeWorkspaceSettings(
            Caller caller,
            HostedWorkspace hosted,
            @RequestBody Map<String, @Nullable Object> patch,
            @RequestHeader(HttpHeaders.IF_MATCH) @Nullable String version) {
        WorkspaceEdits.Settings settings = edits.change(caller, hosted, patch, ETags.optional(version));
        return ETags.answer(settings.version(), settings);
    }
}
