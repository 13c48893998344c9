/** Builds the parts of a server, starts them and closes them. */
package io.millrace.server;
