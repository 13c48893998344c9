package io.millrace.app.server;

import io.millrace.server.Server;
import io.millrace.server.access.Caller;
import io.millrace.server.access.Disclosure;
import io.millrace.server.access.Role;
import java.util.Optional;

/** The terms on which a request was let into a workspace. An answer that lasts must ask whether they still hold. */
public final class Admission {
    private final Server server;
    private final Caller caller;
    private final String workspace;
    private final Role role;

    Admission(Server server, Caller caller, String workspace, Role role) {
        this.server = server;
        this.caller = caller;
        this.workspace = workspace;
        this.role = role;
    }

    public Disclosure disclosure() {
        return Disclosure.to(role);
    }

    /** False once the token or session has ended, or the caller's role has changed. */
    public boolean stillHolds() {
        return server.tokens()
                .again(caller)
                .flatMap(now -> server.members().roleOf(now, workspace))
                .equals(Optional.of(role));
    }
}
