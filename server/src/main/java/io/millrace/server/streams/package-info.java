/** Runs and edits the streams and push datasets of a server's workspaces. */
package io.millrace.server.streams;
