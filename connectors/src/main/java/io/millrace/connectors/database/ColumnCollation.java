package io.millrace.connectors.database;

/**
 * How a server compares the text of a column.
 *
 * @param name as the server's SQL spells it
 * @param exact whether two texts are equal only if they are the same, as in M. It says nothing of their order
 */
public record ColumnCollation(String name, boolean exact) {}
