/** How a function of the library is declared, and what it is given. The functions are in the packages below. */
package io.millrace.mashup.library;
