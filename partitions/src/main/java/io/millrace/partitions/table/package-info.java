/** The tables that refreshes publish: manifests, transactions and their retention. */
package io.millrace.partitions.table;
