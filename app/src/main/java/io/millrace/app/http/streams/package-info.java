/** The routes of streaming dataflows and push datasets. */
package io.millrace.app.http.streams;
