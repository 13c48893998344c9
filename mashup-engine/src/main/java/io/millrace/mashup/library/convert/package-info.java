/** Converts values between kinds, as the From functions and a column's type do. */
package io.millrace.mashup.library.convert;
