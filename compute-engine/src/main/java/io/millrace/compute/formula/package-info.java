/** Reads an M function as an expression, with captured values worked out and calls inlined. */
package io.millrace.compute.formula;
