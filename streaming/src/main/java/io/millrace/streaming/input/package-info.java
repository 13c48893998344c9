/**
 * The sources of events. Each can resume at any position that it has given, so that every event counts exactly once.
 */
package io.millrace.streaming.input;
