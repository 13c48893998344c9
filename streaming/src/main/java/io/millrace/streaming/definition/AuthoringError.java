package io.millrace.streaming.definition;

import io.millrace.workspaces.settings.SettingException;
import java.util.List;
import java.util.Set;

/**
 * A mistake in a definition.
 *
 * @param section {@code inputs}, {@code steps}, {@code outputs}, or empty for the file as a whole
 * @param name the input, step or output
 * @param line counts from 1
 */
public record AuthoringError(String section, String name, int line, String message) {
    private static final Set<String> SECTIONS = Set.of("inputs", "steps", "outputs");

    static AuthoringError of(SettingException mistake) {
        List<String> keys = mistake.keys();
        boolean inPart = keys.size() > 1 && SECTIONS.contains(keys.get(0));
        return new AuthoringError(
                inPart ? keys.get(0) : "", inPart ? keys.get(1) : "", mistake.line(), mistake.problem());
    }

    public String describe(String file) {
        String part = section.isEmpty() ? "" : section.substring(0, section.length() - 1) + " '" + name + "': ";
        return file + ":" + line + ": " + part + message;
    }
}
