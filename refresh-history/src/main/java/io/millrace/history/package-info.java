/** The records of runs, their CSV, and the meters that measure them. */
package io.millrace.history;
