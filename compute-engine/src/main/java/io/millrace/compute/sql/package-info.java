/** Calcite's relational algebra, and the operations that a dialect spells. */
package io.millrace.compute.sql;
