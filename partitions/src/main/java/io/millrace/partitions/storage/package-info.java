/** Stores bytes and files under keys, and checks that they still hold what was written. */
package io.millrace.partitions.storage;
