/** The commands, and how they reach a server that holds the home. */
package io.millrace.app.cli;
