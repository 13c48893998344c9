/** Users, their tokens and sessions, and their roles in workspaces. */
package io.millrace.server.accounts;
