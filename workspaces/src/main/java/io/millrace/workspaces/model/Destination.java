package io.millrace.workspaces.model;

/**
 * Where a Gen2 dataflow sends the rows of one query.
 *
 * @param target the table or file and what holds it, in words
 * @param appends whether each refresh adds to the rows that are there
 */
public record Destination(String query, String target, boolean appends) {
    /** Tells the user what becomes of the rows, since Millrace does not deliver them. */
    public String notice(Dataflow dataflow) {
        String start = new EntityName(dataflow.name(), query) + ": Its destination, " + target + ", is not written. ";
        if (!dataflow.query(query).isLoaded()) {
            return start + "The query is not loaded.";
        }
        return start + "The rows are stored in the home"
                + (appends ? ", where each refresh replaces them. Fabric appends them." : ".");
    }
}
