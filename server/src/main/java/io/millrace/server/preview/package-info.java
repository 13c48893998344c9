/** What an editor shows of a dataflow that is not saved yet: its mistakes, the rows of a step, and where steps run. */
package io.millrace.server.preview;
