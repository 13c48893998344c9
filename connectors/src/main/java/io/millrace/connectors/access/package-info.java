/** Applies map, credentials and grants to whatever is read, and records what was seen. */
package io.millrace.connectors.access;
