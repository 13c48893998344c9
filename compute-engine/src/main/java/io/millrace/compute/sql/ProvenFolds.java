package io.millrace.compute.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The steps, functions and operations that each dialect may be sent, from folds.txt. Whatever is not listed does not fold
 * there, and a test holds each entry to SQL that the target has accepted.
 */
public final class ProvenFolds {
    private static final Map<String, Set<String>> BY_DIALECT = read();

    private ProvenFolds() {}

    public static Set<String> of(Dialect dialect) {
        return BY_DIALECT.getOrDefault(dialect.title(), Set.of());
    }

    private static Map<String, Set<String>> read() {
        Map<String, Set<String>> folds = new HashMap<>();
        try (InputStream in = requireNonNull(ProvenFolds.class.getResourceAsStream("folds.txt"))) {
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                String[] parts = line.split(":", 2);
                for (String dialect :
                        line.startsWith("//") || line.isEmpty() ? new String[0] : parts[1].split(",", -1)) {
                    folds.computeIfAbsent(dialect.strip(), key -> new HashSet<>())
                            .add(parts[0]);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return folds;
    }
}
