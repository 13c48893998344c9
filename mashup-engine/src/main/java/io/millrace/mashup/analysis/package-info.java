/** Reads M without running it: walks its syntax, and tells what each name refers to. */
package io.millrace.mashup.analysis;
