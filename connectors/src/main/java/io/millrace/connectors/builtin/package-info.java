/** The functions of M that go through the door to sources. */
package io.millrace.connectors.builtin;
