/** Rows, runs and progress as text, CSV and JSON. */
package io.millrace.app.output;
