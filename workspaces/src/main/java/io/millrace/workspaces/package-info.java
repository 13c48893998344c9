/** The definitions in a workspace. This package has the error that all its parts throw. */
package io.millrace.workspaces;
