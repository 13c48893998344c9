/** Reads and writes the files of a workspace: exports, section documents, Fabric folders and templates. */
package io.millrace.workspaces.format;
