/** M's values and errors, and the thread on which they are evaluated. */
package io.millrace.mashup.value;
