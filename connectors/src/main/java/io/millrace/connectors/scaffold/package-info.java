/** Looks at a data file and writes the M that reads it. Each guess is stated in a note; what is ambiguous is refused. */
package io.millrace.connectors.scaffold;
