/** The library's constants, and the functions for types, values, functions and expressions. */
package io.millrace.mashup.library.type;
