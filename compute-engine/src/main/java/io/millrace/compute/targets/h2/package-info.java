/** H2, the in-memory SQL cache. */
package io.millrace.compute.targets.h2;
