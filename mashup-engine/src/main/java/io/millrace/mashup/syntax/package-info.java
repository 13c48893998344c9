/** Parses M source into syntax trees. */
package io.millrace.mashup.syntax;
