package io.millrace.workspaces.settings;

import io.millrace.workspaces.DefinitionException;
import java.util.List;

/** A mistake in a YAML file. Its parts are kept apart, so that an editor can show it at its place. */
public final class SettingException extends DefinitionException {
    private static final long serialVersionUID = 1L;

    private final transient List<String> keys;
    private final int line;
    private final String problem;

    SettingException(String place, List<String> keys, int line, String problem) {
        super(place + ": " + problem);
        this.keys = keys;
        this.line = line;
        this.problem = problem;
    }

    /** The keys that lead from the top of the file to the wrong value. */
    public List<String> keys() {
        return keys;
    }

    /** Counts from 1. */
    public int line() {
        return line;
    }

    /** The message without its place. */
    public String problem() {
        return problem;
    }
}
