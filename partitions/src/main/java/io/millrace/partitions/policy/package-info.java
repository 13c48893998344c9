/** Ranges of days, and the partitions that an incremental policy asks for. */
package io.millrace.partitions.policy;
