package io.millrace.app.http;

import java.util.Locale;
import java.util.Map;

/** Tests that have a new workspace on the shared server. */
public abstract class OnServer {
    protected final TestServer server = TestServer.shared();
    protected final Client admin = server.admin();
    protected final ServedWorkspace workspace = new ServedWorkspace(server);
    protected final String api = workspace.api;

    /** A new user with a role in the workspace. Its name is the role in lower case, at the workspace's name. */
    protected Client member(String role) {
        String name = role.toLowerCase(Locale.ROOT) + "@" + workspace.name;
        Client user = server.newUser(name);
        admin.put(api + "/members/" + name, Map.of("role", role)).is(204);
        return user;
    }
}
