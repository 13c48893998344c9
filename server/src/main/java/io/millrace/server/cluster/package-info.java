/** What the servers of one home share: the tables, and the knowledge of which of them are alive. */
package io.millrace.server.cluster;
