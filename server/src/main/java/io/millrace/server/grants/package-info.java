/** What each workspace's M may reach, and the credentials that it may use. */
package io.millrace.server.grants;
