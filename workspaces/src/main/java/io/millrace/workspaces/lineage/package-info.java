/** Finds which entities and sources each entity reads, without reading any data. */
package io.millrace.workspaces.lineage;
