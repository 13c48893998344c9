/** One class for each kind of database server that comes with Millrace. */
package io.millrace.connectors.database.kinds;
