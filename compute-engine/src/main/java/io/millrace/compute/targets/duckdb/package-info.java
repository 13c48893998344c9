/** DuckDB, which reads Parquet and CSV in place. */
package io.millrace.compute.targets.duckdb;
