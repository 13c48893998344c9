/** What the launcher runs once to prepare an installation. */
package io.millrace.app.launcher;
