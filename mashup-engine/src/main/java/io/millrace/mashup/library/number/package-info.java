/** The Number functions, and the precision of arithmetic. */
package io.millrace.mashup.library.number;
