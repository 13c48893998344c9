/** Translates expressions, through a twin for each function. */
package io.millrace.compute.scalar;
