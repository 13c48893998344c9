/** The folders that a server serves, and changes to the files in them. */
package io.millrace.server.hosting;
