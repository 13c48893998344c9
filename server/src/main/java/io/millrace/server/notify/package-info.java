/** Tells people of failed runs, by webhook and by e-mail. */
package io.millrace.server.notify;
