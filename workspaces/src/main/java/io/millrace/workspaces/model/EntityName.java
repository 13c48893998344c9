package io.millrace.workspaces.model;

/** Names an entity within its workspace. */
public record EntityName(String dataflow, String entity) {
    @Override
    public String toString() {
        return dataflow + "/" + entity;
    }
}
