/** PostgreSQL, MySQL and SQL Server as sources, over JDBC. */
package io.millrace.connectors.database;
