/** The web page, and the routes for editing that it is the first to need. */
package io.millrace.app.http.page;
