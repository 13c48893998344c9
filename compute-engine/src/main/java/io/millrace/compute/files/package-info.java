/** Checks that DuckDB reads a source file as M does. */
package io.millrace.compute.files;
