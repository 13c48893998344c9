/** Dataflows, queries, entities and links, as they are once a definition has been read. */
package io.millrace.workspaces.model;
