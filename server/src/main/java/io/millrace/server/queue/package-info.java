/** The runs of a server: their queue, their schedules, what follows them, and who is told. */
package io.millrace.server.queue;
