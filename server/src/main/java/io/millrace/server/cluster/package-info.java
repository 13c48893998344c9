/** What the servers of one home share: its database, its locks, and the list of those that are alive. */
package io.millrace.server.cluster;
