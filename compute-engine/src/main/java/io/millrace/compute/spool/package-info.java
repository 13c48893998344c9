/** Holds rows in temporary files, on their way between the mashup engine and SQL. */
package io.millrace.compute.spool;
