/** The tables, checkpoints and inboxes of streams and push datasets. */
package io.millrace.partitions.live;
