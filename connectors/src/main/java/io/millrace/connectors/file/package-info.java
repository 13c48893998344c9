/** Files and folders as sources. */
package io.millrace.connectors.file;
