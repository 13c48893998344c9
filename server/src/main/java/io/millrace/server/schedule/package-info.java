/** Queues runs at the times that schedules give, through Quartz. */
package io.millrace.server.schedule;
