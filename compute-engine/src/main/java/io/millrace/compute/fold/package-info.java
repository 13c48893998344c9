/** Translates the steps of a plan to SQL, by one rule for each kind of step. */
package io.millrace.compute.fold;
