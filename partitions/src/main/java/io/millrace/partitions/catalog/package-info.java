/** Lists the batch and live tables of a workspace together, for readers and links. */
package io.millrace.partitions.catalog;
