/** The entry point. */
package io.millrace.app;
