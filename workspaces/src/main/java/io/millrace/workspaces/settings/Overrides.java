package io.millrace.workspaces.settings;

import io.millrace.mashup.culture.Culture;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one command sets in place of the files' settings. */
public record Overrides(
        Map<String, String> parameters,
        @Nullable Culture culture,
        @Nullable ComputeMode computeMode,
        @Nullable String spark) {
    public static final Overrides NONE = new Overrides(Map.of(), null, null);

    public Overrides(Map<String, String> parameters, @Nullable Culture culture, @Nullable ComputeMode computeMode) {
        this(parameters, culture, computeMode, null);
    }
}
