/** Reads any kind of database over JDBC: its listing, its tables and native queries. */
package io.millrace.connectors.database;
