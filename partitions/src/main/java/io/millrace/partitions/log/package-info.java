/** The numbered commit log, the lease and the clean-up that batches and streams share. */
package io.millrace.partitions.log;
