/** The YAML reader, and the settings of workspaces, dataflows and servers. */
package io.millrace.workspaces.settings;
