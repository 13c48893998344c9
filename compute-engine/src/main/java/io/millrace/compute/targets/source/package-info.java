/** A source database, with a dialect for each kind. */
package io.millrace.compute.targets.source;
