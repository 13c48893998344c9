/** Azure blobs and data lakes as sources. */
package io.millrace.connectors.azure;
