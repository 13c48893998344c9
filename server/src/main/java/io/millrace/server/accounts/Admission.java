package io.millrace.server.accounts;

import io.millrace.server.registry.HostedWorkspace;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The role with which a request was let into a workspace. An answer that lasts must ask whether it still holds.
 *
 * @param roleNow looks the role up again
 */
public record Admission(HostedWorkspace workspace, Role role, Supplier<Optional<Role>> roleNow) {
    public Disclosure disclosure() {
        return Disclosure.to(role);
    }

    /** False once the token or session has ended, or the caller's role has changed. */
    public boolean stillHolds() {
        return roleNow.get().equals(Optional.of(role));
    }
}
