/** The workspace folders that a server serves, and safe reads and writes of their files. */
package io.millrace.server.registry;
