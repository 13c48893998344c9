/** The HTTP server: sign-in, access rules and errors. Spring finds the routes in the packages below it. */
package io.millrace.app.http;
