/** The queue of runs: asking for one, carrying it out, and queueing those that follow it. */
package io.millrace.server.queue;
