/** The add-on that holds Spark's client, in a class loader of its own. */
package io.millrace.spark;
