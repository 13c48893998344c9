/** Validates readers' SQL against a list of operators, and writes it anew for an engine. */
package io.millrace.compute.readers;
