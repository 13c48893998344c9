package io.millrace.server.accounts;

import java.util.Optional;

/** The terms on which a request was let into a workspace. An answer that lasts must ask whether they still hold. */
public final class Admission {
    private final AccessTokens tokens;
    private final Members members;
    private final Caller caller;
    private final String workspace;
    private final Role role;

    public Admission(AccessTokens tokens, Members members, Caller caller, String workspace, Role role) {
        this.tokens = tokens;
        this.members = members;
        this.caller = caller;
        this.workspace = workspace;
        this.role = role;
    }

    public Disclosure disclosure() {
        return Disclosure.to(role);
    }

    /** False once the token or session has ended, or the caller's role has changed. */
    public boolean stillHolds() {
        return tokens.again(caller)
                .flatMap(now -> members.roleOf(now, workspace))
                .equals(Optional.of(role));
    }
}
