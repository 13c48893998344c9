/** The table functions that make plan nodes, which can fold to SQL. */
package io.millrace.mashup.library.relational;
