/** Joins streams and push datasets to their workspaces, and to a server. */
package io.millrace.server.streams;
