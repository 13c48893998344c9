package io.millrace.app.http.api;

import io.millrace.app.http.Access;
import io.millrace.app.http.Needs;
import io.millrace.app.http.Required;
import io.millrace.mashup.error.ErrorCode;
import io.millrace.server.Server;
import io.millrace.server.accounts.Caller;
import io.millrace.server.accounts.Role;
import io.millrace.server.grants.Grant;
import io.millrace.server.registry.HostedWorkspace;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** A workspace's members, credentials and grants. */
@RestController
@RequestMapping("/api/workspaces/{workspace}")
final class AccessRoutes {
    record Membership(String name, String role) {}

    record Assignment(@Required String role) {}

    /** @param stored false for one that workspace.yaml gives */
    record KnownCredential(String source, List<String> fields, boolean stored) {}

    record NewCredential(@Required String source, @Required Map<String, String> fields) {}

    private final Server server;

    AccessRoutes(Server server) {
        this.server = server;
    }

    @Needs(value = Access.VIEWER, to = "list the members")
    @GetMapping("/members")
    List<Membership> members(HostedWorkspace hosted) {
        return server.members().of(hosted.key()).stream()
                .map(member -> new Membership(member.name(), member.role().label()))
                .toList();
    }

    @Needs(value = Access.MEMBER, to = "add a member")
    @PutMapping("/members/{user}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void assign(Caller caller, HostedWorkspace hosted, @PathVariable String user, @RequestBody Assignment assignment) {
        server.members().assign(caller, hosted.key(), user, Role.named(assignment.role()));
    }

    @Needs(value = Access.ADMIN, to = "remove a member")
    @DeleteMapping("/members/{user}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void removeMember(Caller caller, HostedWorkspace hosted, @PathVariable String user) {
        server.members().remove(caller, hosted.key(), user);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "list the sources that have credentials")
    @GetMapping("/credentials")
    List<KnownCredential> credentials(HostedWorkspace hosted) {
        Map<String, KnownCredential> known = new TreeMap<>();
        hosted.folder()
                .settings()
                .credentials()
                .forEach((source, secret) ->
                        known.put(source, new KnownCredential(source, List.copyOf(secret.fieldNames()), false)));
        server.vault()
                .list(hosted.key())
                .forEach(stored ->
                        known.put(stored.source(), new KnownCredential(stored.source(), stored.fields(), true)));
        return List.copyOf(known.values());
    }

    @Needs(value = Access.CONTRIBUTOR, to = "store a credential")
    @PutMapping("/credentials")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void storeCredential(HostedWorkspace hosted, @RequestBody NewCredential credential) {
        server.vault().put(hosted, credential.source(), credential.fields());
    }

    @Needs(value = Access.CONTRIBUTOR, to = "remove a credential")
    @DeleteMapping("/credentials")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void removeCredential(HostedWorkspace hosted, @RequestParam String source) {
        server.vault().remove(hosted.key(), source);
    }

    @Needs(value = Access.CONTRIBUTOR, to = "see what a workspace may reach")
    @GetMapping("/grants")
    Grant grants(HostedWorkspace hosted) {
        return server.grants()
                .of(hosted.key())
                .withWorkspaces(keys -> keys.stream()
                        .flatMap(key -> server.registry().byKey(key).stream())
                        .map(HostedWorkspace::name)
                        .toList());
    }

    @Needs(value = Access.SERVER_ADMIN, to = "set what a workspace may reach")
    @PutMapping("/grants")
    Grant grant(HostedWorkspace hosted, @RequestBody Grant grant) {
        server.grants()
                .put(
                        hosted.key(),
                        grant.withWorkspaces(
                                names -> names.stream().map(this::keyOf).toList()));
        // Its storage is then opened anew, under the new grant.
        server.registry().invalidate(hosted);
        return grants(hosted);
    }

    private String keyOf(String name) {
        return server.registry()
                .find(name)
                .orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("There is no workspace '" + name + "'."))
                .key();
    }
}
