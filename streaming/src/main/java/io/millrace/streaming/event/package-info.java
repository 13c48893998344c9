/** Events as typed rows: their fields, and how they are read from JSON. */
package io.millrace.streaming.event;
