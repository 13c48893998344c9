package io.millrace.app.http;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.server.registry.WorkspaceFiles;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;

/** Versions of files as {@code ETag} and {@code If-Match} carry them. */
public final class ETags {
    private ETags() {}

    public static <T> ResponseEntity<T> answer(String version, T body) {
        return ResponseEntity.ok().eTag(version).body(body);
    }

    /** Refuses a save that does not say what it replaces. */
    public static String required(@Nullable String ifMatch) {
        if (ifMatch == null) {
            throw ErrorCode.UNVERSIONED.because(
                    "Send the ETag that you read as If-Match, or * to replace whatever is there.");
        }
        return optional(ifMatch);
    }

    public static String optional(@Nullable String ifMatch) {
        return ifMatch == null ? WorkspaceFiles.ANY : ifMatch.strip().replaceAll("^(W/)?\"|\"$", "");
    }
}
