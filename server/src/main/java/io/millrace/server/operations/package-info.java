/** What keeps a server healthy: housekeeping, gauges and the health check. */
package io.millrace.server.operations;
