/** What callers read of a workspace: its overview, its lineage and its published data. */
package io.millrace.server.reading;
