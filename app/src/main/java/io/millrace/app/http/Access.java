package io.millrace.app.http;

import io.millrace.server.accounts.Role;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who may use a route. The roles are those in the workspace that the path's {@code {workspace}} names. */
public enum Access {
    ANYONE(null),
    SIGNED_IN(null),
    VIEWER(Role.VIEWER),
    CONTRIBUTOR(Role.CONTRIBUTOR),
    MEMBER(Role.MEMBER),
    ADMIN(Role.ADMIN),
    /** An admin of the server, also with a read-only token. */
    MONITOR(null),
    SERVER_ADMIN(null),
    COMMAND_LINE(null);

    private final @Nullable Role role;

    Access(@Nullable Role role) {
        this.role = role;
    }

    Optional<Role> role() {
        return Optional.ofNullable(role);
    }

    /** Completes "It takes ...". */
    String description() {
        return switch (this) {
            case ANYONE -> "no sign-in";
            case SIGNED_IN -> "a sign-in";
            case MONITOR, SERVER_ADMIN -> "an admin of the server";
            case COMMAND_LINE -> "the command line";
            case VIEWER, CONTRIBUTOR, MEMBER, ADMIN ->
                "the role " + role().orElseThrow().label();
        };
    }
}
