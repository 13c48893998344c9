/** The nodes of a table's lazy plan. Each defines its own rows. */
package io.millrace.mashup.plan;
