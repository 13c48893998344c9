package io.millrace.mashup.source;

import org.jspecify.annotations.Nullable;

/** A database server's address after {@code map}, and its credential if the workspace has one. */
public record ResolvedServer(String address, @Nullable Credential credential) {}
