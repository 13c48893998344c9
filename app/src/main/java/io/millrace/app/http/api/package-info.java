/** Millrace's own routes, under /api. */
package io.millrace.app.http.api;
