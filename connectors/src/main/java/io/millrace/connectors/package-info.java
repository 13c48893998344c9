/** The plug-in that lists the connectors which come with Millrace. */
package io.millrace.connectors;
