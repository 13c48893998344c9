/** Creating, changing, importing and deleting workspaces, dataflows and dashboards. */
package io.millrace.server.editing;
