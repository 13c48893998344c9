/** The compute engine's entry point. It chooses targets, runs plans on them, and writes entities. */
package io.millrace.compute.engine;
