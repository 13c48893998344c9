package io.millrace.server.accounts;

import io.millrace.mashup.error.ErrorCode;
import java.util.Locale;
import java.util.stream.Stream;

/** Power BI's roles in a workspace. Each may do all that the one before it may. */
public enum Role {
    VIEWER,
    CONTRIBUTOR,
    MEMBER,
    ADMIN;

    public static Role named(String label) {
        return Stream.of(values())
                .filter(role -> role.name().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_REQUEST.because(
                        "There is no role '" + label + "'. Choose Admin, Member, Contributor or Viewer."));
    }

    public String label() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
