/** Who may do what on a server, and what each workspace's M may reach. */
package io.millrace.server.access;
