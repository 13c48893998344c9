/** The target that is a Spark cluster, and the link to its add-on. */
package io.millrace.compute.spark;
