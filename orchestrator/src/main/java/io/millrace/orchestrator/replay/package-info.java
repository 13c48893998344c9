/** Runs a streaming dataflow over files, without a server. */
package io.millrace.orchestrator.replay;
