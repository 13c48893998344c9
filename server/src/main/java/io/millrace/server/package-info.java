/** A running server, put together from its parts, and what its routes ask of it. */
package io.millrace.server;
