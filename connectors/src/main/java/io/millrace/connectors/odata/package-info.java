/** OData services as sources. */
package io.millrace.connectors.odata;
