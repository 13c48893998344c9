package io.millrace.workspaces.settings;

/** What a dataflow's compute engine does. */
public enum ComputeMode {
    /** Nothing is cached, and nothing folds to the embedded SQL engines. */
    OFF,
    /** Entities that another entity references are cached. */
    OPTIMIZED,
    /** Every entity is cached. */
    ON
}
